"""Fuzzes our file readers with atheris. Any failure but an EduError stops it: make that a test.

python tests/fuzz/fuzz.py TARGET [CORPUS_FOLDER] [-max_total_time=60]

TARGET is a format's extension, such as dis, or a model's file, such as pass1.crfsuite.
CORPUS_FOLDER keeps the inputs that reach new code, so that the next run starts from them.
"""

import io
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
import spacy

from spacy_edu.errors import result_of
from spacy_edu.spacy_doc.inputs import document_to_segment
from spacy_edu.storage.folders import read_folder
from spacy_edu.storage.model_files import MANIFEST, ModelFiles

with atheris.instrument_imports(include=["spacy_edu"]):
    from spacy_edu import EduError, api
    from spacy_edu.formats.catalogue import FORMATS, WRITABLE
    from spacy_edu.formats.sink import Sink
    from spacy_edu.formats.source import Source
    from spacy_edu.models.model import Model
    from spacy_edu.models.settings import Settings
    from spacy_edu.models.stages import load_finder

ROOT = Path(__file__).parents[2]
SAMPLE, NAME = ROOT / "assets" / "sample", "SAMPLE_story_market"
STORED = ROOT / "tests" / "format1" / "pipeline" / "edu_segmenter"
FILES = read_folder(STORED).files
TREE_FILES = "rs3", "dis", "rsd", "jsonl"
DOC = spacy.blank("en")("We left because it rained.")


def format_target(extension, folder):
    """Give a seed file, and a function that reads any bytes as this format.

    What is read must be sound and fit every writer, and its discourse tree must survive.
    """
    path = folder / f"input.{extension}"
    if extension in TREE_FILES:
        api.write(api.read(SAMPLE / "rst" / "lisp_nary" / f"{NAME}.dis"), path)
    elif extension == "dep":  # we neither write it nor have a sample
        path.write_text('{"root": [{"id": 1, "parent": 0, "text": "Go. <S>", "relation": "ROOT"}]}')
    elif extension in WRITABLE:
        api.write(api.read(SAMPLE / "dep" / f"{NAME}.conllu"), path)
    seed = (path if path.exists() else next(SAMPLE.rglob(f"{NAME}.{extension}"))).read_bytes()

    def run(data):
        path.write_bytes(data)
        for document in api.read(path):
            edges = [edge for edu in document.edus or () for edge in edu[:2]]
            assert edges == sorted(edges) and all(e <= len(document.text) for e in edges)
            for name in set(WRITABLE) - {"spacy"} if document.edus is not None else ():
                FORMATS[name].write([document], Sink(io.BytesIO()))
            for name in TREE_FILES if document.rst_tree else ():
                check_tree_survives(document, name)

    return seed, run


def check_tree_survives(document, format_name):
    """Write the document and read it back. Its discourse tree may change only with a warning."""

    def shape(tree):
        # A file cannot hold a lone surrogate, nor XML a control character.
        return tree and [
            (
                node.start,
                node.end,
                node.nuclearity,
                str(node.relation).isprintable() and node.relation,
            )
            for node in tree.nodes
        ]

    file = io.BytesIO()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        FORMATS[format_name].write([document], Sink(file))
        try:
            (copy,) = FORMATS[format_name].read(Source(file, "copy", "copy"))
        except EduError as error:
            raise AssertionError(f"our {format_name} cannot be read") from error
    if not warned:
        for ours, copied in zip(shape(document.rst_tree), shape(copy.rst_tree), strict=True):
            assert ours[:3] == copied[:3] and ours[3] in (False, copied[3]), (format_name, ours)


def model_target(name, folder):
    """Give a model's file, and a function that loads any bytes as that file, with no hash check."""

    def run(data):
        if name == MANIFEST:
            (folder / name).write_bytes(data)
            read_folder(folder, STORED)
        else:
            model = Model.from_files(ModelFiles(FILES | {name: data}, "model", 1))
            result_of(*load_finder(model, Settings())([document_to_segment(DOC)]))
            for crf in (model.segmenter.first, model.segmenter.second):
                if crf and name.endswith(".crfsuite"):  # CRFsuite's own reader, too
                    crf.label([dict.fromkeys([*crf.weights, "unknown"], 0.01)] * 2, {})

    return FILES.get(name) or (STORED / name).read_bytes(), run


def main(target, *options):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        seeds = Path(name, "seeds")
        seeds.mkdir()
        seed, run = (model_target if "." in target else format_target)(target, Path(name))
        (seeds / "seed").write_bytes(seed)

        def allowing_our_error(data):
            with suppress(EduError):
                run(data)

        atheris.Setup([sys.argv[0], "-timeout=20", *options, str(seeds)], allowing_our_error)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
