"""Discourse trees that the tests of several folders use."""

import re
from random import Random

from helpers import SAMPLE

from spacy_edu import Document
from spacy_edu.data.discourse import NUCLEUS, SATELLITE, SPAN, TreeBuilder
from spacy_edu.data.document import edus_from_starts

FERRY = SAMPLE / "rst" / "lisp_nary" / "SAMPLE_news_ferry.dis"


def random_tree(seed, count, roots=1, multinuclear=("list", "both")):
    """Make a forest over `count` EDUs. The relation "both" is used for nuclei and satellites."""
    rng, builder = Random(seed), TreeBuilder(count)
    nodes = list(range(count))
    while len(nodes) > roots:
        size = min(rng.choice([2, 2, 3]), len(nodes) - roots + 1)
        first = rng.randrange(len(nodes) - size + 1)
        roles = [(NUCLEUS, rng.choice(multinuclear))] * size
        if rng.random() < 0.6:
            roles = [(SATELLITE, rng.choice(["cause", "both"])) for _ in roles]
            roles[rng.randrange(size)] = NUCLEUS, SPAN
        children = zip(nodes[first : first + size], roles, strict=True)
        nodes[first : first + size] = [builder.join((node, *role) for node, role in children)]
    return builder.tree(nodes)


def document_with(tree, texts=None):
    """Make a document with this discourse tree, and these or else numbered units."""
    texts = texts or [f"unit {edu}." for edu in range(tree.edu_count)]
    starts = [len(" ".join(texts[:edu])) for edu in range(len(texts))] if len(texts) < 99 else []
    text = " ".join(texts)
    starts = starts or [found.start() for found in re.finditer("unit", text)]
    return Document("a", text, edus_from_starts(text, starts), rst_tree=tree)


BRIDGE = SAMPLE / "rst" / "lisp_nary" / "SAMPLE_news_bridge.dis"


def random_forest(seed, count):
    """Join some of the EDUs at random, with the parser's relations and with others."""
    rng, builder, roots = Random(seed), TreeBuilder(count), list(range(count))
    for _ in range(rng.randint(1, count)):
        size = min(rng.choice([2, 2, 4]), len(roots))
        first = rng.randrange(len(roots) - size + 1)
        roles = [(NUCLEUS, rng.choice(["joint-list", "joint-other", "steps"]))] * size
        if rng.random() < 0.5:
            roles = [(SATELLITE, rng.choice(["causal-cause", "why"])) for _ in roles]
            roles[rng.randrange(size)] = NUCLEUS, SPAN
        children = zip(roots[first : first + size], roles, strict=True)
        roots[first : first + size] = [builder.join((root, *role) for root, role in children)]
    return builder.tree(roots)
