"""Unique words with which to fill a generated file, to check which of them are read."""

import random
import re


class UniqueWords:
    """Hands out words, and remembers those that a person would see."""

    def __init__(self, seed):
        self.chance, self._count, self._visible = random.Random(seed), 0, []

    def hidden(self):
        self._count += 1
        return f" w{self._count}w "

    def visible(self):
        self._visible.append(word := self.hidden())
        return word

    def some(self, depth, places, containers=()):
        """Join a few of the places and containers, which are functions that write markup."""
        makers = [*places, *(lambda c=c: c(depth - 1) for c in containers if depth)]
        return "".join(make() for make in self.chance.choices(makers, k=3))

    def check(self, document):
        assert sorted(re.findall(r"w\d+w", document.text)) == sorted(map(str.strip, self._visible))
        assert not re.search("[\ufdd0-\ufdef]", document.text)
