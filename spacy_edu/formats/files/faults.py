"""Decides what a command does with a bad record or file: stop, or report it and go on."""

from collections.abc import Callable

from ...errors import EduError, raise_fault
from ...terminal import say
from .finding import InputFile


class FaultLog:
    """Prints and counts the faults that a command goes on after.

    on_fault: the callback for readers and writers. It raises the fault, unless `keeps_going`.
    """

    def __init__(self, *, keeps_going: bool = False) -> None:
        self.count = 0
        self.on_fault: Callable[[EduError], None] = self.report if keeps_going else raise_fault

    def report(self, error: EduError) -> None:
        self.count += 1
        say(f"error: {error}")

    def handle(self, error: EduError, file: InputFile | None) -> None:
        """Pass a fault to `on_fault`. One in a file of a searched folder never stops the run."""
        (self.report if file and file.root else self.on_fault)(error)

    def raise_if_any(self, fate: str) -> None:
        """Fail the command if it left anything out. `fate` says what became of the rest."""
        if self.count:
            raise EduError(f"Left out what {self.count} error(s) above name. The rest is {fate}.")
