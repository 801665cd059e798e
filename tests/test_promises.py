"""The public interface. A change other than an addition needs a step in docs/changelog.md."""

import argparse
import inspect
from dataclasses import fields
from pathlib import Path

import spacy
import srsly
from helpers import ROOT, TEXT
from spacy.tokens import Doc, Span, Token

import spacy_edu
from spacy_edu.cli.main import command_line
from spacy_edu.formats.catalogue import READABLE, WRITABLE

INPUT = "--from --column --encoding --trees"
OUTPUT = "--to --output -o --relations --force"
MODEL = "--model --threshold --parser --encoder-path --layout --lang --guidelines"
CONNECTIVES = "--connectives --connectives-model"
MODEL += " --commercial-only"


def signature(function):
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values()]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def test_the_python_names():
    assert {
        n: signature(f) for n in spacy_edu.__all__ if inspect.isfunction(f := getattr(spacy_edu, n))
    } == {
        "chunks": "(doc, max_length, *, length=<built-in function len>, overlap=0, "
        "join_sections=True, context=False)",
        "split": "(text_or_document, max_length, *, length=<built-in function len>, overlap=0, "
        "join_sections=True, context=False, model=None, lang=None, layout=None, "
        "commercial_only=False)",
        "to_doc": "(document)",
        "load": "(model=None, *, lang='en', commercial_only=False, **settings)",
        "read": "(path, *, format=None, column=None, encoding=None, trees=None)",
        "render": "(documents, *, spans_key='edu')",
        "segment": "(nlp, documents)",
        "segment_bag": "(bag, *, model=None, parser='auto', threshold=None, "
        "encoder_path=None, layout=None, lang=None, guidelines=None, commercial_only=False)",
        "write": "(documents, path, *, format=None, relations=None, spans_key='edu', force=False)",
    }
    classes = {name for name in spacy_edu.__all__ if inspect.isclass(getattr(spacy_edu, name))}
    assert classes == {
        "BlockStart",
        "Chunk",
        "Connective",
        "ConnectiveFinder",
        "Corpus",
        "DiscourseTree",
        "Document",
        "Edu",
        "EduError",
        "EduSegmenter",
        "EduStream",
        "EduWarning",
        "GuardedTokenizer",
        "Node",
        "RstNode",
        "RstParser",
    }
    assert signature(spacy_edu.EduStream) == (
        "(model=None, *, lang='en', min_length=0, max_length=None, commercial_only=False)"
    )
    assert signature(spacy_edu.Edu) == "(start, end, score=None)"
    positional = [field.name for field in fields(spacy_edu.Document) if not field.kw_only]
    assert positional == ["name", "text", "edus", "tokens", "sentence_starts"]
    assert spacy_edu.Document("", "", fields={"a": 1}).fields == {"a": 1}
    assert issubclass(spacy_edu.EduError, ValueError)
    assert issubclass(spacy_edu.EduWarning, UserWarning)


def test_the_components_settings_and_methods(nlp):
    assert nlp.get_factory_meta("edu_segmenter").default_config == {
        "model": None,
        "commercial_only": False,
        "parser": "auto",
        "sentences": "auto",
        "spans_key": "edu",
        "threshold": None,
        "keep_together": [],
        "encoder_path": None,
        "layout": None,
        "guidelines": None,
        "scorer": {"@scorers": "spacy_edu.Scorer.v1"},
    }
    component = nlp.get_pipe("edu_segmenter")
    ours = (cls for cls in type(component).__mro__ if cls.__module__.startswith("spacy_edu"))
    public = {name for cls in ours for name in vars(cls) if not name.startswith("_")}
    public.remove("commercial_use")
    assert {name: signature(getattr(component, name)) for name in public} == {
        "pipe": "(stream, *, batch_size=128)",
        "predict": "(docs)",
        "set_annotations": "(docs, predictions)",
        "parse": "(doc)",
        "nbest": "(sentence, n)",
        "explain": "(doc)",
        "initialize": "(get_examples, *, nlp=None, adapt=True, encoder=None, "
        "feature_set='extended.v1', pairing=True, global_features=True, evidence=True, c1=0.1, "
        "c2=1.0, max_iterations=100, first_pass='out-of-fold', backend=None, syntax=None, "
        "value_beside_evidence=0.4, tune_encoder=True)",
        "to_disk": "(path, *, exclude=())",
        "from_disk": "(path, *, exclude=())",
        "to_bytes": "(*, exclude=())",
        "from_bytes": "(data, *, exclude=())",
    }
    assert Token.has_extension("edu") and Token.has_extension("is_edu_start")
    assert Doc.has_extension("edus") and all(map(Span.has_extension, ["edu_score", "headings"]))
    assert (
        signature(spacy.registry.tokenizers.get("spacy_edu.Tokenizer.v1"))
        == "(splits_glued_words=True)"
    )
    assert signature(spacy.registry.readers.get("spacy_edu.Corpus.v1")) == "(path, raw_text=False)"


def test_the_parsers_settings_and_its_trees_methods(nlp):
    settings = {"model": None, "spans_key": "edu", "encoder_path": None, "layout": "auto"}
    settings |= {"keep_tree": False, "scorer": {"@scorers": "spacy_edu.RstScorer.v1"}}
    settings |= {"guidelines": None, "commercial_only": False}
    assert nlp.get_factory_meta("rst_parser").default_config == settings
    public = {name for name in vars(spacy_edu.RstNode) if not name.startswith("_")}
    assert public == set(
        "span children nuclearity relation dependencies joined_units summary "
        "parent depth head score signals walk".split()
    )
    assert signature(spacy_edu.RstNode.summary).startswith("(self, max_length, length=")


def test_the_connective_finders_settings(nlp):
    settings = {"model": None, "spans_key": "connectives", "edus_key": "edu"}
    settings |= {"commercial_only": False, "scorer": {"@scorers": "spacy_edu.ConnectiveScorer.v1"}}
    assert nlp.get_factory_meta("connective_finder").default_config == settings
    assert all(map(Span.has_extension, ["sense", "arguments", "edus"]))
    assert signature(spacy_edu.Connective) == "(start, end, senses=(), arguments=(), score=None)"


def test_the_commands_flags_and_formats():
    (commands,) = (a for a in command_line()._actions if isinstance(a, argparse._SubParsersAction))
    expected = {
        "segment": f"{CONNECTIVES} "
        f"{INPUT} {OUTPUT} {MODEL} --nbest --stream --keep-going --jobs --scheduler "
        "--lang-column",
        "chunk": f"{INPUT} {MODEL} --to --output -o --force --keep-going "
        "--jobs --scheduler --max-length --overlap --unit --tokenizer "
        "--context --no-join-sections --lang-column",
        "parse": f"{CONNECTIVES} "
        f"{INPUT} {OUTPUT} {MODEL} --keep-going --jobs --scheduler --rst-model "
        "--resegment --keep-tree --lang-column",
        "train-parser": f"{INPUT} --output -o --base --dev --epochs --encoder-path --lang "
        "--guidelines --commercial-only",
        "convert": f"{INPUT} {OUTPUT}",
        "evaluate": f"{CONNECTIVES} "
        f"{INPUT} {MODEL} --predicted --json --to --output -o --differences "
        "--keep-going --rst-model --labels --force",
        "train": f"{INPUT} --output -o --base --dev --lang --parser --encoder-path --guidelines "
        "--commercial-only",
        "explain": MODEL,
    }
    assert {name: set(c._option_string_actions) for name, c in commands.choices.items()} == {
        name: {"-h", "--help", *flags.split()} for name, flags in expected.items()
    }
    both = "conllu tok spacy rs3 rs4 jsonl edus csv tsv dis rsd"
    office = "docx doc rtf pptx ppt xlsx xls odt odp ods epub"
    assert set(READABLE) == set(f"{both} {office} txt ptb dep html pdf eml vtt srt".split())
    assert set(WRITABLE) == set(f"{both} merge html svg".split())


def test_the_keys_of_what_is_printed(cli, nlp):
    explanation = nlp.get_pipe("edu_segmenter").explain(nlp(TEXT))[0]
    assert list(explanation) == "token is_boundary first_pass second_pass tree features".split()
    Path("a.txt").write_text(TEXT)
    cli("segment", "a.txt", "--nbest", 1, "--output", "a.jsonl")
    (record,) = srsly.read_jsonl("a.jsonl")
    assert record.keys() == {"id", "text", "edus", "nbest", "source", "model"}
    assert (
        list(record["edus"][0]) == "start_char end_char text score sentence paragraph block".split()
    )
    assert record["nbest"][0][0].keys() == {"probability", "edus"}
    measures = "edu edu_c edu_macro edu_all edu_raw spans_edu".split()
    assert srsly.json_loads(cli("evaluate", "a.jsonl", "--json")[1]).keys() == {
        *(f"{measure}_{letter}" for measure in measures for letter in "prf"),
        *("documents", "edu_kappa", "edu_all_kappa", "by_document"),
    }


def test_the_projects_workflows_and_variables():
    project = srsly.read_yaml(ROOT / "project.yml")
    names = {*project["workflows"], *(command["name"] for command in project["commands"])}
    assert names >= set("train package adapt rst-dt rst-dt-parser export-parser weights".split())
    assert project["vars"].keys() >= set(
        "gum model licences split version corpus base lang parser rst_dt rst_model".split()
    )
