"""Runs a command for a person at a terminal: turns errors and warnings into messages."""

import atexit
import errno
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable

from .errors import EduError, EduWarning

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141
IS_WINDOWS = os.name == "nt"


def say(message: str) -> None:
    """Print a message on standard error."""
    print(f"spacy-edu: {message}", file=sys.stderr)


def run_reporting_errors(action: Callable[[], object]) -> int:
    """Run a command, and give its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would use its code page
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.stderr is None:  # `print` would send messages to standard output instead
        sys.stderr = io.StringIO()
    if IS_WINDOWS:
        sys.argv = list(map(unquoted, sys.argv))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", EduWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            action()
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))  # a second one, in a hurry
        # Python drops that handler as it shuts down.
        atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)
        return INTERRUPTED
    except EduError as error:
        say(f"error: {error}")
        return FAILED
    except OSError as error:
        _drop_unwritable_output()
        is_windows_pipe = IS_WINDOWS and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or is_windows_pipe:
            return PIPE_CLOSED
        place = f"{error.filename}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}. Check the path, its rights and the disk.")
        return FAILED
    return 0


def unquoted(argument: str) -> str:
    """Remove the quotation marks that `spacy project` leaves around an argument on Windows."""
    return found[1] if (found := re.fullmatch('"([^"]*)"', argument)) else argument


def _drop_unwritable_output() -> None:
    """Discard what standard output cannot take, or Python would fail again as it exits."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
