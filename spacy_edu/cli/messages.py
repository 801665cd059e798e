"""Errors and warnings, as the command prints them."""

import sys


def say(message: str) -> None:
    print(f"spacy-edu: {message}", file=sys.stderr)
