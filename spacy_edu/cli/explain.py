"""Show why the model cuts a text where it does, and where it nearly did."""

import io
from argparse import ArgumentParser, Namespace

from ..data.document import Document
from ..io.decoding import text_source
from ..io.streams import standard_input, standard_output
from ..pipeline.documents import doc_to_segment, segmenter_in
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
    standard_output()
    text = args.text
    if text == "-":
        text = text_source(io.BytesIO(standard_input().read()), "standard input").text()
    nlp = options.pipeline(args)
    doc = nlp(doc_to_segment(nlp, Document("", text)))
    print(" ".join(f"[{' '.join(edu.text.split())}]" for edu in doc.spans["edu"]))
    explanations = segmenter_in(nlp).explain(doc)
    if not explanations:
        print("\nNo boundary or near miss inside a sentence.")
    for found in explanations:
        i = found["token"]
        context = f"{doc[max(0, i - CONTEXT_WORDS) : i].text} | {doc[i : i + CONTEXT_WORDS].text}"
        print(
            f"\n{'Boundary' if found['is_boundary'] else 'Near miss'}: {' '.join(context.split())}"
        )
        second = "" if found["second_pass"] is None else f", {found['second_pass']:.2f} in pass 2"
        print(f"  probability: {found['first_pass']:.2f} in pass 1{second}")
        print(f"  tree: {found['tree']}")
        print("  weighed most (+ for a boundary, - against):")
        for description, weight in found["features"]:
            print(f"    {weight:+6.2f}  {description}")
