"""Decides what a command does with a bad record: stop, or report it and go on."""

from collections.abc import Callable

from ..errors import EduError, raise_fault
from ..formats.files.faults import FaultLog
from ..terminal import say


class Faults:
    """Has the `on_fault` callback that a command gives to its readers and writers.

    With `keeps_going`, the callback prints each fault and counts it. Otherwise it raises the fault.
    """

    def __init__(self, *, keeps_going: bool) -> None:
        self._log = FaultLog(lambda error: say(f"error: {error}"))
        self.on_fault: Callable[[EduError], None] = self._log if keeps_going else raise_fault

    @property
    def count(self) -> int:
        return self._log.count

    def raise_if_any(self, fate: str) -> None:
        """Fail the command if it left anything out. `fate` says what became of the rest."""
        if self.count:
            raise EduError(f"Left out what {self.count} error(s) above name. The rest is {fate}.")
