import io
import json
import re
import runpy
import subprocess
import sys
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pycrfsuite
import spacy

import spacy_edu
from spacy_edu.models.resolve import load_encoder
from spacy_edu.pipeline.corpus import Corpus

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
HARD_INPUTS = [
    json.loads(line)
    for line in (ROOT / "tests" / "hard_inputs.jsonl").read_text("utf-8").splitlines()
]
TEXT = "She stayed home because the trains weren't running. Her sister walked to work."
EDUS = ["She stayed home", "because the trains weren't running.", "Her sister walked to work."]
# Makes a new process behave as if these three libraries were not installed.
SLIM = """
import sys
from importlib.machinery import PathFinder
find = PathFinder.find_spec
absent = ("torch", "transformers", "benepar")
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)
"""
# Run in a new process, this makes any use of the network an error.
OFFLINE = """
import socket
def refuse(*args): raise SystemExit("the network was used")
socket.socket.connect = socket.getaddrinfo = refuse
"""


def build(nlp=None, **config):
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config=config)
    return nlp


def edus(doc, key="edu"):
    return [edu.text for edu in doc.spans[key]]


def units(document):
    return [document.one_line(edu) for edu in document.edus]


def read_one(path, **options):
    (document,) = spacy_edu.read(path, **options)
    return document


def sample_examples(nlp):
    return list(Corpus(SAMPLE / "dep")(nlp))


def sample_text():
    return "\n\n".join(document.text for document in spacy_edu.read(SAMPLE / "dep"))


def python(*arguments, **options):
    """Run a new interpreter, and give what it printed."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def run_project(project, name, **variables):
    """Run a workflow of project.yml, and give what it printed.

    spaCy reads the file and skips finished steps as usual. But each line runs in this process, as a
    new one would spend most of its time on imports.
    """
    from weasel.cli import run

    def in_this_process(command, capture):
        _, option, module, *arguments = command
        assert option == "-m"
        with patch.object(sys, "argv", [module, *arguments]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*found in sys.modules", RuntimeWarning)
            try:
                runpy.run_module(module, run_name="__main__")
            except SystemExit as stop:
                assert not stop.code, f"{command} failed: {output.getvalue()}"

    overrides = {f"vars.{key}": value for key, value in variables.items()}
    with (
        redirect_stdout(io.StringIO()) as output,
        patch.object(run, "run_command", in_this_process),
    ):
        run.project_run(project, name, overrides=overrides)
    return output.getvalue()


def parsed_sentences(nlp, text_or_doc):
    doc = nlp.make_doc(text_or_doc) if isinstance(text_or_doc, str) else text_or_doc
    return [sentence.parsed for sentence in nlp.get_pipe("edu_segmenter")._analysis(doc).sentences]


def crfsuite_probability(crf, vectors, labels):
    """What CRFsuite itself gives a sequence of the labels B and C."""
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(crf.data)
    tagger.set(vectors)
    return tagger.probability(labels)


def assert_guarantees(doc, key="edu"):
    spans = doc.spans[key]
    words = [token.i for token in doc if not token.is_space]
    assert [token.i for span in spans for token in span if not token.is_space] == words
    for span, kind in zip(spans, spans.attrs["blocks"], strict=True):
        assert span.label_ == "EDU"
        assert not span[0].is_space and not span[-1].is_space
        gaps = "".join(t.text if t.is_space else "x" for t in span)
        assert kind == "code" or not re.search(r"\n\s*\n", gaps)
    scores = spans.attrs["scores"]
    assert len(scores) == len(spans)
    assert all(type(score) is float and 0 <= score <= 1 for score in scores)
    assert scores[:1] == [1.0][: len(spans)]


def tiny_recipe(folder, layers=1):
    """A recipe on a small untrained encoder."""
    import torch
    from safetensors.torch import save_file
    from transformers import BertConfig, BertModel

    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=32, num_hidden_layers=layers, num_attention_heads=2, intermediate_size=32
    )
    config.save_pretrained(folder / "tiny")
    save_file(BertModel(config).state_dict(), folder / "tiny" / "model.safetensors")
    (folder / "tiny/tokenizer.json").write_bytes(
        load_encoder("compact").stored.files["tokenizer.json"]
    )
    (folder / "configs" / "encoder_tiny.cfg").write_text(
        f"[encoder]\npretrained = {json.dumps(str(folder / 'tiny'))}\nlayers = {layers}\n"
        "epochs = 12\nlearning_rate = 0.003\nhead_learning_rate = 0.003\n"
        "batch_pieces = 150\ndropout = 0.0\n"
    )
    return folder / "configs" / "encoder_tiny.cfg"


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def conllu_text(*words, name="d"):
    rows = (f"{i}\t{word}" + "\t_" * 7 + f"\t{misc}" for i, (word, misc) in enumerate(words, 1))
    return "\n".join([f"# newdoc id = {name}", *rows, "", ""])
