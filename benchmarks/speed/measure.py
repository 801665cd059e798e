"""One measurement: python -m benchmarks.speed.measure CORPUS MODULE.FUNCTION [ARGUMENT]"""

import json
import sys
from importlib import import_module

from spacy_edu import read

if __name__ == "__main__":
    corpus, name, *arguments = sys.argv[1:]
    module, function = name.split(".")
    measure = getattr(import_module(f".{module}", __package__), function)
    print(json.dumps(measure(list(read(corpus)), *arguments)))
