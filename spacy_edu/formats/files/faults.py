"""Counting the bad records and files that a run goes on after."""

from collections.abc import Callable

from ...errors import EduError


class FaultLog:
    """An `on_fault` callback that reports each fault, counts it, and lets the run go on."""

    def __init__(self, report: Callable[[EduError], None]) -> None:
        self._report = report
        self.count = 0

    def __call__(self, error: EduError) -> None:
        self.count += 1
        self._report(error)
