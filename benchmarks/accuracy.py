"""The figures in docs/accuracy.md: intervals, genres, calibration, thresholds and ablations.

python -m benchmarks.accuracy corpus/test.spacy --model default
python -m benchmarks.accuracy corpus/dev.spacy --after en_core_web_sm --errors
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import spacy
from spacy.language import Language

from benchmarks.corpus_syntax import CorpusSyntaxAnalyser
from spacy_edu import Document, read, segment
from spacy_edu.edu import Constituents, probability
from spacy_edu.evaluation.measures import Annotation, Confusion
from spacy_edu.project.gum import NON_COMMERCIAL_GENRES
from spacy_edu.training.reserve import genre

from .resampling import f1_interval, lead_interval

LEAST_SCORE_THAT_MATTERS = 0.05
THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


@dataclass(frozen=True)
class Candidate:
    """A gap between two words of a gold sentence, and what each part of the model made of it."""

    document: int
    is_gold: bool
    is_found: bool
    is_found_in_pass_1: bool
    is_found_without_evidence: bool
    score: float
    encoder_score: float
    kind: str


def candidates(documents: Sequence[Document], model: str, syntax_source: str) -> list[Candidate]:
    """Run the model on the gold sentences, and describe every gap between two words."""
    analyser, found = CorpusSyntaxAnalyser(model, syntax_source), []
    for number, examples in enumerate(analyser.sentences(documents)[0]):
        for example in examples:
            sentence = example.sentence
            result, syntax = analyser.segmenter.in_full(sentence), Constituents(sentence.tree)
            bare = replace(sentence, evidence=None)
            alone = analyser.segmenter(bare) if sentence.evidence else result.final
            found += [
                Candidate(
                    number,
                    i in example.boundaries,
                    result.final.is_boundary[i - 1],
                    result.initial.is_boundary[i - 1],
                    alone.is_boundary[i - 1],
                    result.final.probabilities[i - 1],
                    probability(sentence.evidence[i]) if sentence.evidence else 0.0,
                    f"{syntax.largest_starting_with(i).label}/{sentence.tree.tags[i]}",
                )
                for i in range(1, len(sentence.words))
            ]
    return found


def by_document(found: Sequence[Candidate], decisions: Iterable[bool]) -> list[Confusion]:
    """Count the right, spurious and missed boundaries in each document."""
    counts = Counter((c.document, c.is_gold, d) for c, d in zip(found, decisions, strict=True))
    return [
        Confusion(counts[n, True, True], counts[n, False, True], counts[n, True, False])
        for n in range(found[-1].document + 1)
    ]


def on_raw_text(nlp: Language, documents: Sequence[Document]) -> list[Confusion]:
    """Segment each document from its text alone, and count the errors against its gold EDUs."""
    predicted = segment(nlp, (Document(document.name, document.text) for document in documents))
    return [
        Confusion.of(Annotation.of(gold).edus, Annotation.of(found).edus)
        for gold, found in zip(documents, predicted, strict=True)
    ]


def summary(confusions: Sequence[Confusion]) -> str:
    """Format precision, recall, and F1 with a 95% bootstrap interval over documents."""
    low, high = f1_interval(confusions)
    precision, recall, f1 = (100 * x for x in sum(confusions, Confusion()).prf())
    return f"P {precision:.1f}  R {recall:.1f}  F1 {f1:.2f} ({low:.1f} to {high:.1f})"


def calibration_error(found: Sequence[Candidate]) -> float:
    """Give the expected calibration error, over ten bins of equal width."""
    kept = [c for c in found if c.score > LEAST_SCORE_THAT_MATTERS]
    gaps: dict[int, float] = defaultdict(float)
    for candidate in kept:
        gaps[min(int(10 * candidate.score), 9)] += candidate.score - candidate.is_gold
    return sum(map(abs, gaps.values())) / len(kept)


def pipeline(model: str, before: str | None = None, sentences: str = "auto") -> Language:
    nlp = spacy.load(before) if before else spacy.blank("en")
    nlp.add_pipe("edu_segmenter", config={"model": model, "sentences": sentences})
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="default")
    parser.add_argument("--parser", default="auto", help="doc uses the corpus's constituency trees")
    parser.add_argument("--after", help="also score raw text after this pipeline")
    parser.add_argument("--no-raw-text", action="store_true")
    parser.add_argument("--errors", action="store_true", help="count errors by what follows them")
    args = parser.parse_args()

    documents = list(read(args.corpus))
    found = candidates(documents, args.model, args.parser)
    measures = {"in-sentence": by_document(found, (c.is_found for c in found))}
    print("in-sentence     ", summary(measures["in-sentence"]))
    print("  pass 1 alone  ", summary(by_document(found, (c.is_found_in_pass_1 for c in found))))
    if any(c.encoder_score for c in found):
        alone = by_document(found, (c.encoder_score > 0.5 for c in found))
        print("  encoder alone ", summary(alone))
        low, high = lead_interval(measures["in-sentence"], alone)
        print(f"  the CRFs' lead over it: {low:.2f} to {high:.2f}")
        decisions = (c.is_found_without_evidence for c in found)
        print("  CRFs alone    ", summary(by_document(found, decisions)))
    for threshold in THRESHOLDS:
        decisions = (c.score >= threshold for c in found)
        print(f"  threshold {threshold} ", summary(by_document(found, decisions)))
    print(f"calibration error {calibration_error(found):.3f}", flush=True)
    if not args.no_raw_text:
        measures["raw text"] = on_raw_text(pipeline(args.model), documents)
        print("raw text        ", summary(measures["raw text"]), flush=True)
    for sentences in ("auto", "model") if args.after else ():
        confusions = on_raw_text(pipeline(args.model, args.after, sentences), documents)
        print(f"  after the pipeline, sentences={sentences}", summary(confusions), flush=True)
    genres = [genre(document.name) for document in documents]
    groups = {name: {name} for name in sorted(set(genres) - {"all"})}
    if non_commercial := groups.keys() & NON_COMMERCIAL_GENRES:
        groups |= {"non-commercial": non_commercial, "the others": groups.keys() - non_commercial}
    for name, members in groups.items():
        cells = []
        for measure, confusions in measures.items():
            in_genre = (c for c, other in zip(confusions, genres, strict=True) if other in members)
            cells.append(f"{measure} {100 * sum(in_genre, Confusion()).prf()[2]:.1f}")
        print(f"{name:14}", *cells)
    if args.errors:
        errors = Counter((c.kind, c.is_gold) for c in found if c.is_gold != c.is_found)
        for (kind, is_gold), count in errors.most_common(12):
            print(f"{count:4} {'missed' if is_gold else 'spurious'} before {kind}")


if __name__ == "__main__":
    main()
