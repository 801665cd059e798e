"""Fuzzes our parsers with atheris. Any failure but an EduError stops it, and becomes a test.

python tests/fuzz/fuzz.py TARGET [-max_total_time=60]

TARGET is a format's extension, such as dis, or a model's file, such as pass1.crfsuite.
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
from spacy_edu.storage.folders import read_folder
from spacy_edu.storage.model_files import MANIFEST, ModelFiles

with atheris.instrument_imports(include=["spacy_edu"]):
    from spacy_edu import EduError, api
    from spacy_edu.formats.catalogue import FORMATS, WRITABLE
    from spacy_edu.formats.sink import Sink
    from spacy_edu.models.model import Model
    from spacy_edu.pipeline.runtime import Runtime
    from spacy_edu.pipeline.settings import Settings

ROOT = Path(__file__).parents[2]
SAMPLE, NAME = ROOT / "assets" / "sample", "SAMPLE_story_market"
STORED = ROOT / "tests" / "format1" / "pipeline" / "edu_segmenter"
FILES = read_folder(STORED).files
DOC = spacy.blank("en")("We left because it rained.")


def format_target(extension, folder):
    """What is read must also be sound, and fit every writer."""
    path = folder / f"input.{extension}"
    if extension in WRITABLE:
        api.write(api.read(SAMPLE / "dep" / f"{NAME}.conllu"), path)
    seed = (path if path.exists() else next(SAMPLE.rglob(f"{NAME}.{extension}"))).read_bytes()

    def run(data):
        path.write_bytes(data)
        for document in api.read(path):
            edges = [edge for edu in document.edus or () for edge in edu[:2]]
            assert edges == sorted(edges) and all(e <= len(document.text) for e in edges)
            for name in set(WRITABLE) - {"spacy"} if document.edus is not None else ():
                FORMATS[name].write([document], Sink(io.BytesIO()))

    return seed, run


def model_target(name, folder):
    """The hash is taken as right, so that the bytes reach the parser behind it."""

    def run(data):
        if name == MANIFEST:
            (folder / name).write_bytes(data)
            read_folder(folder, STORED)
        else:
            model = Model.from_files(ModelFiles(FILES | {name: data}, "model", 1))
            result_of(*Runtime(Settings(), "xx", model).analyse([DOC]))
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

        atheris.Setup([sys.argv[0], str(seeds), "-timeout=20", *options], allowing_our_error)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
