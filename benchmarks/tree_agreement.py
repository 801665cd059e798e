"""Checks that GUM's discourse trees survive every format, and that our dependencies are rst2dep's.

python -m benchmarks.tree_agreement GUM/rst
"""

import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from rst2dep import make_rsd

from spacy_edu import Document, EduWarning, read, write
from spacy_edu.rst.dependencies import links_of


def through(document: Document, path: Path) -> Document:
    """Write the document to this path, and read it back."""
    write(document, path)
    return next(read(path))


def signals_in(path: Path) -> Counter:
    """List an rs4 file's signals and secondary edges, without using our reader.

    Ids differ between files, so a node is named by its relation and the segments that make it up.
    """
    root = ElementTree.parse(path).getroot()
    nodes = {e.get("id"): e for e in root.iter() if e.tag in ("segment", "group")}
    multinuclear = {e.get("name") for e in root.iter("rel") if e.get("type") == "multinuc"}
    names = {id_: (node.get("relname"),) for id_, node in nodes.items()}
    for number, node in enumerate(root.iter("segment")):
        while node is not None:
            names[node.get("id")] += (number,)
            is_nucleus = node.get("relname") in {"span", *multinuclear}
            node = nodes.get(node.get("parent")) if is_nucleus else None
    found = Counter()
    for edge in root.iter("secedge"):
        name = names[edge.get("source")], names[edge.get("target")], edge.get("relname")
        names[edge.get("id")] = name
        found[name] += 1
    for signal in root.iter("signal"):
        details = map(signal.get, ("type", "subtype", "tokens", "status"))
        found[(names[signal.get("source")], *details)] += 1
    return found


def checks(path: Path, scratch: Path) -> dict[str, bool]:
    """Run every check on one of GUM's rs4 files, and say which hold."""
    (document,) = read(path)
    tree = document.rst_tree
    results = {"is one tree": tree is not None and len(tree.roots) == 1}
    for name in ("rs3", "dis", "rsd", "jsonl"):
        copy = through(through(document, scratch / f"a.{name}"), scratch / "b.rs3")
        results[f"through {name}"] = (copy.rst_tree, copy.text) == (tree, document.text)
    for name in ("rs4", "jsonl", "spacy"):
        through(through(document, scratch / f"c.{name}"), scratch / "d.rs4")
        results[f"keeps signals through {name}"] = signals_in(scratch / "d.rs4") == signals_in(path)
    for folder, name in (("lisp_nary", "dis"), ("dependencies", "rsd")):
        if (gum_file := path.parent.parent / folder / f"{path.stem}.{name}").is_file():
            results[f"is GUM's {name}"] = next(read(gum_file)).rst_tree == tree
    ours = [(link.head, link.relation) for link in links_of(tree)]
    for name, file in (("rs4", path), ("our rs3", scratch / "b.rs3")):
        rows = [line.split("\t") for line in make_rsd(str(file)).splitlines() if line]
        found = [(int(r[6]) - 1, r[7][:-2]) if r[6] != "0" else (None, None) for r in rows]
        results[f"has rst2dep's dependencies of {name}"] = found == ours
    return results


def main(folder: str) -> int:
    """Print how many documents pass each check, and give the exit code."""
    warnings.filterwarnings("ignore", ".*(not carried over|no place for its signals)", EduWarning)
    passed, tried = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(Path(folder).glob("rstweb/GUM_*.rs4")):
            if "reddit" in path.name:  # its words are masked
                continue
            for name, holds in checks(path, Path(scratch)).items():
                tried[name] += 1
                passed[name] += holds
                if not holds:
                    print(f"{path.stem} fails: {name}")
    for name, count in tried.items():
        print(f"{passed[name]} of {count}: {name}")
    return int(not tried or passed != tried)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
