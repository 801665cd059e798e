"""A plain greedy shift-reduce RST parser: only an instrument, to see what segmentation costs it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from spacy_edu.segmenter import bucket

from .linear import fitted
from .rst_trees import Unit, edus_between, joined

SHIFT = "shift"
_COST = 0.02
Features = dict[str, float]


@dataclass(frozen=True)
class Text:
    words: Sequence[str]  # in lower case
    tags: Sequence[str]
    sentence_starts: Sequence[int]
    paragraph_starts: Sequence[int]


class _Chooser:
    """A linear SVM over named features."""

    def __init__(self, examples: Sequence[tuple[Features, str]]) -> None:
        vectoriser = DictVectorizer()
        matrix = vectoriser.fit_transform(features for features, _ in examples)
        model = LinearSVC(C=_COST, random_state=0)
        self._model = fitted(model, matrix, [label for _, label in examples])
        self._columns = vectoriser.vocabulary_

    def __call__(self, features: Features, *, barred: str | None = None) -> str:
        columns = [self._columns[name] for name in features if name in self._columns]
        scores = self._model.coef_[:, columns].sum(1) + self._model.intercept_
        scores = [-scores[0], scores[0]] if len(scores) == 1 else scores
        return max(p for p in zip(scores, self._model.classes_, strict=True) if p[1] != barred)[1]


class RstParser:
    """One classifier picks shift or a nuclearity to reduce with, and another the relation."""

    def __init__(self, examples: Iterable[tuple[Text, Sequence[int], Unit]]) -> None:
        self._actions: list[tuple[Features, str]] = []
        self._relations: list[tuple[Features, str]] = []
        for example in examples:
            self._follow(*example)
        self._action, self._relation = _Chooser(self._actions), _Chooser(self._relations)

    def _follow(self, text: Text, edges: Sequence[int], tree: Unit) -> None:
        gold = {(unit.start, unit.end): unit for unit in tree.inner_units()}

        def record(features: Features, left: Unit, right: Unit, can_shift: bool) -> Unit | None:
            unit = gold.get((left.start, right.end))
            self._actions.append((features, unit.nuclearity if unit else SHIFT))
            if unit:
                self._relations.append((_given(features, unit.nuclearity), unit.relation))
            return unit

        _build(text, edges, record)

    def __call__(self, text: Text, edges: Sequence[int]) -> Unit:
        def choose(features: Features, left: Unit, right: Unit, can_shift: bool) -> Unit | None:
            action = self._action(features, barred=None if can_shift else SHIFT)
            if action == SHIFT:
                return None
            return joined(left, right, action, self._relation(_given(features, action)))

        return _build(text, edges, choose)


def _build(
    text: Text, edges: Sequence[int], reduce: Callable[[Features, Unit, Unit, bool], Unit | None]
) -> Unit:
    """`reduce` joins the top two units of the stack, or gives None to shift."""
    queue, stack = edus_between(edges)[::-1], []
    while queue or len(stack) > 1:
        unit = None
        if len(stack) > 1:
            features = _features(text, *stack[-2:], queue[-1] if queue else None)
            unit = reduce(features, *stack[-2:], bool(queue))
        if unit:
            stack[-2:] = [unit]
        else:
            stack.append(queue.pop())
    return stack[0]


def _given(features: Features, nuclearity: str) -> Features:
    return {f"{nuclearity} {name}": 1.0 for name in features}


def _features(text: Text, left: Unit, right: Unit, following: Unit | None) -> Features:
    def gap(word: int) -> str:
        if word == len(text.words) or word in text.paragraph_starts:
            return "paragraph"
        return "sentence" if word in text.sentence_starts else "none"

    def sentences(unit: Unit) -> str:
        first, last = (bisect_right(text.sentence_starts, w) for w in (unit.start, unit.end - 1))
        return bucket(last - first)

    gaps = " ".join(map(gap, (left.start, right.start, right.end)))
    names = [f"gaps={gaps}", f"gaps&sizes={gaps} {sentences(left)} {sentences(right)}"]
    for role, unit in (("left", left), ("right", right), ("next", following)):
        if unit is None:
            names.append("no next")
            continue
        head = unit
        while head.children:
            head = head.children[head.nuclearity.index("N")]
        words, tags = text.words[head.start : head.end], text.tags[head.start : head.end]
        own = [
            f"first={text.words[unit.start]}",
            f"first tag={text.tags[unit.start]}",
            f"last={text.words[unit.end - 1]}",
            f"last tag={text.tags[unit.end - 1]}",
            f"head starts={' '.join(words[:2])}",
            f"head tags={' '.join(tags[:3])}",
            f"verb={next((w for w, t in zip(words, tags, strict=True) if t[:2] == 'VB'), '')}",
            f"verb tag={next((tag for tag in tags if tag[:2] == 'VB'), '')}",
            f"length={bucket((unit.end - unit.start) // 4)}",
            f"top={unit.nuclearity} {unit.relation}",
        ]
        names += [f"{role} {name}" for name in own]
        names += [f"{role} {name} at {gap(right.start)} {gap(right.end)}" for name in own]
    names.append(
        f"tags={text.tags[left.start]} {text.tags[right.start - 1]} {text.tags[right.start]}"
    )
    return dict.fromkeys(names, 1.0)
