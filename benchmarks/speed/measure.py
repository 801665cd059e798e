"""One measurement: python -m benchmarks.speed.measure CORPUS MODULE.FUNCTION [ARGUMENT]

The function gives either its figures, or a `System` that is then timed in turns. Each line of
standard input names the documents of one turn, and is answered with the seconds that they took.
"""

import json
import os
import sys
from importlib import import_module

BASELINE = "BENCHMARK_BASELINE"


def main(corpus: str, name: str, *arguments: str) -> None:
    # Whatever a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if BASELINE in os.environ:
        sys.path.insert(0, os.environ[BASELINE])
    from spacy_edu import read

    from ..timing import seconds
    from .systems import System

    module, function = name.split(".")
    documents = list(read(corpus))
    result = getattr(import_module(f".{module}", __package__), function)(documents, *arguments)
    if isinstance(result, System):
        print(json.dumps("ready"), file=replies)
        for line in sys.stdin:
            turn = [documents[index] for index in json.loads(line)]
            print(seconds(lambda turn=turn: result.run(turn)), file=replies)
        result = result.figures()
    print(json.dumps(result), file=replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
