"""Decides what a command does with a bad record: stop, or report it and go on."""

from collections.abc import Callable

from ..errors import EduError, raise_fault
from ..terminal import say


class Faults:
    """With `keeps_going`, says each fault and counts it. Otherwise the first one is raised."""

    def __init__(self, *, keeps_going: bool) -> None:
        self.count = 0
        self.on_fault: Callable[[EduError], None] = self._report if keeps_going else raise_fault

    def _report(self, error: EduError) -> None:
        self.count += 1
        say(f"error: {error}")

    def raise_if_any(self, fate: str) -> None:
        if self.count:
            raise EduError(f"Left out what {self.count} error(s) above name. The rest is {fate}.")
