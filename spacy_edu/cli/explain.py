"""Show why the model cuts a text where it does, and where it nearly did."""

import io
from argparse import ArgumentParser, Namespace

from ..data.document import Document, Edu
from ..data.languages import ANY_LANGUAGE
from ..errors import result_of
from ..evaluation.explanation import explain_sentence
from ..formats.files.decoding import text_source
from ..formats.files.streams import standard_input, standard_output
from ..run.engine import Engine
from ..run.job import Job
from . import options

EXAMPLES = """
  spacy-edu explain "She stayed home because the trains weren't running."
  spacy-edu explain --model paper "The plan, announced on Friday, failed."
"""
CONTEXT_WORDS = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the text itself, or - for standard input")
    options.add_model_options(parser)


def run(args: Namespace) -> None:
    """Print the text's EDUs, and the main features at each boundary and each near miss."""
    standard_output()
    text = args.text
    if text == "-":
        text = text_source(io.BytesIO(standard_input().read()), "standard input").text()
    engine = Engine(Job(options.settings(args), args.lang or ANY_LANGUAGE))
    finder = engine.finder
    finder.require_syntax("explain", engine.model.name)
    engine.watch(text)
    (found,) = finder([Document("", text, tokens=engine.tokenise(text))])
    analysis = result_of(found)
    document = analysis.segmented()
    print(" ".join(f"[{document.one_line(edu)}]" for edu in document.require_edus()))
    explanations = [
        (sentence.opening(position), explanation)
        for sentence in analysis.sentences
        for position, explanation in explain_sentence(
            finder.segmenter, sentence.parsed, args.threshold
        )
    ]
    if not explanations:
        print("\nNo boundary or near miss inside a sentence.")
    for word, explanation in explanations:
        edges = (
            max(0, word - CONTEXT_WORDS),
            word,
            min(len(analysis.passage.words), word + CONTEXT_WORDS),
        )
        context = " | ".join(document.one_line(Edu(*side)) for side in analysis.offsets(edges))
        print(f"\n{'Boundary' if explanation['is_boundary'] else 'Near miss'}: {context}")
        second = (
            ""
            if explanation["second_pass"] is None
            else f", {explanation['second_pass']:.2f} in pass 2"
        )
        print(f"  probability: {explanation['first_pass']:.2f} in pass 1{second}")
        print(f"  tree: {explanation['tree']}")
        print("  weighed most (+ for a boundary, - against):")
        for description, weight in explanation["features"]:
            print(f"    {weight:+6.2f}  {description}")
