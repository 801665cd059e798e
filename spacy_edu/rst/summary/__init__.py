"""Summarises a text by some of its sentences, without changing what they claim.

sentences.py finds the sentences, and context.py the others that each one needs. shortening.py
removes the satellites that can go. ranking.py values the sentences, and choice.py picks what fits.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from numbers import Real

from ...data.discourse import SATELLITE, DiscourseTree
from ...data.document import Document
from ...errors import EduError
from ...layout.structure import AUTO, with_earlier_structure
from .choice import chosen_wordings
from .context import needs_in_tree, needs_of
from .ranking import Candidate, Ranking
from .sentences import is_in_english, sentences_of
from .shortening import Satellite, Wording, shortened


def summarise(
    document: Document,
    tree: DiscourseTree,
    first_edu: int,
    max_length: float,
    length: Callable[[str], float],
) -> list[Wording]:
    """Summarise the part of a document that `tree` covers, which starts at the EDU `first_edu`.

    The rest of the document shows where sentences end, and what they depend on.
    """
    if not isinstance(max_length, Real) or not max_length >= 0:
        raise EduError(f"max_length must be a number, 0 or more, got {max_length!r}.")
    candidates, texts = candidates_in(document, tree, first_edu)
    return chosen_wordings(candidates, Ranking(candidates, texts), max_length, length)


def candidates_in(
    document: Document, tree: DiscourseTree, first_edu: int
) -> tuple[dict[int, Candidate], list[str]]:
    """Give the complete sentences that lie wholly under a tree, by their indices.

    Also give the text of every sentence that the tree touches.
    """
    if not document.blocks:
        document = with_earlier_structure(document, AUTO)
    satellites = [
        Satellite(range(first_edu + start, first_edu + end), str(relation), tree.score(index))
        for index, (start, end, nuclearity, relation) in enumerate(tree.nodes)
        if nuclearity == SATELLITE
    ]
    titles = {satellite.edus[-1] for satellite in satellites if "heading" in satellite.relation}
    is_english = is_in_english(document)
    sentences = sentences_of(document, titles, is_english=is_english)
    starts, covered = (
        [s.edus.start for s in sentences],
        range(first_edu, first_edu + tree.edu_count),
    )
    sentence_of = [bisect_right(starts, edu) - 1 for edu in covered]

    needs = defaultdict[int, set[int]](set)
    by_tree = needs_in_tree(tree, sentences, sentence_of)
    for index, needed in chain(needs_of(sentences, is_english=is_english), by_tree):
        if index != needed:
            needs[index].add(needed)
    all_needed = set(chain.from_iterable(needs.values()))
    inner_satellites = defaultdict[int, list[Satellite]](list)
    for satellite in satellites if is_english else ():
        index = sentence_of[satellite.edus[0] - first_edu]
        if satellite.edus[-1] in sentences[index].edus:
            inner_satellites[index].append(satellite)

    candidates, depths = {}, satellite_depths(tree)
    for index in dict.fromkeys(sentence_of):
        sentence = sentences[index]
        if sentence.is_full and sentence.edus[0] in covered and sentence.edus[-1] in covered:
            candidates[index] = Candidate(
                Wording(sentence.text, tuple(sentence.edus)),
                shortened(
                    document, sentence, inner_satellites[index], is_needed=index in all_needed
                ),
                min(depths[edu - first_edu] for edu in sentence.edus),
                frozenset(needs[index]),
            )
    return candidates, [sentences[index].text for index in dict.fromkeys(sentence_of)]


def satellite_depths(tree: DiscourseTree) -> list[int]:
    """Count for each EDU the satellites that hold it (Ono et al. 1994)."""
    depths: list[int] = []
    for node, parent in zip(tree.nodes, tree.parents, strict=True):
        depths.append((0 if parent is None else depths[parent]) + (node.nuclearity == SATELLITE))
    return [depth for depth, children in zip(depths, tree.children, strict=True) if not children]
