"""Reads the command line, and turns a user's mistake into a message and an exit code."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from ..terminal import run_reporting_errors


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and give its exit code."""
    return run_reporting_errors(lambda: _run(arguments))


def _run(arguments: Sequence[str] | None) -> None:
    args = command_line().parse_args(arguments)
    args.run(args)


def command_line() -> argparse.ArgumentParser:
    """Declare every command with its options."""
    # These import spaCy, which takes long enough for a Ctrl-C to fall into it.
    from . import chunk, convert, evaluate, explain, parse, segment, train, train_parser

    program = argparse.ArgumentParser(
        prog="spacy-edu",
        description="Cut text into elementary discourse units (EDUs), and build their trees.",
        epilog="For examples, run: spacy-edu COMMAND --help",
        allow_abbrev=False,
    )
    program.add_argument("--version", action="version", version=version("spacy-edu"))
    commands = program.add_subparsers(
        title="commands", dest="command", metavar="COMMAND", required=True
    )
    for module in (segment, chunk, parse, convert, evaluate, train, train_parser, explain):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2].replace("_", "-"),
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"examples:{module.EXAMPLES}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.register("action", None, _StoreOnce)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return program


class _StoreOnce(argparse.Action):
    """Stores an option's value. It refuses a second value, which argparse would let win."""

    def __call__(self, parser: Any, args: Any, value: Any, option: str | None = None) -> None:
        first = vars(args).setdefault("given", {}).setdefault(self.dest, value)
        if repr(first) != repr(value):
            parser.error(f"{option} takes one value, and got {first} and {value}. Give only one.")
        setattr(args, self.dest, value)
