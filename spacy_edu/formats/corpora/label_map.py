"""Reading the file of `evaluate --labels`, which maps discourse relations to labels."""

import csv
import json
from collections.abc import Iterator

from ...errors import EduError
from ...evaluation.parseval import comparable
from ..source import Source

_SHAPE = "Put a relation and its label on each line, such as: volitional-cause, cause"
_JSON_SHAPE = 'Map each relation to its label, such as: {"volitional-cause": "cause"}'


def read_label_map(source: Source) -> dict[str, str]:
    """Read a relation and its label from each line, or else from a JSON object."""
    is_json = source.head_text().startswith(("{", "["))
    labels: dict[str, str] = {}
    for line, relation, label in _json_entries(source) if is_json else _line_entries(source):
        earlier = labels.setdefault(comparable(relation), label)
        if comparable(earlier) != comparable(label):
            cause = f"{relation!r} has two labels, {earlier!r} and {label!r}. Remove one."
            raise source.fault(line, cause)
    if not labels:
        raise EduError(f"{source.place} maps no relations. {_SHAPE}")
    return labels


def _line_entries(source: Source) -> Iterator[tuple[int, str, str]]:
    """Split each line at a tab, a comma or a semicolon, or at spaces if it has none of those."""
    for number, line in source.numbered_lines():
        if line.lstrip().startswith("#"):
            continue
        delimiter = next((mark for mark in "\t,;" if mark in line), " ")
        try:
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise source.fault(number, f"{error}. {_SHAPE}") from error
        cells = [cell.strip() for cell in row if cell.strip()]
        if len(cells) == 2:
            yield number, cells[0], cells[1]
        elif cells:
            raise source.fault(number, f"expected two names, found {line[:60]!r}. {_SHAPE}")


def _json_entries(source: Source) -> Iterator[tuple[int, str, str]]:
    try:
        content = json.loads(source.text())
    except (ValueError, RecursionError) as error:
        raise source.fault(getattr(error, "lineno", 1), f"broken JSON. {_JSON_SHAPE}") from error
    if not isinstance(content, dict) or not all(type(v) is str and v for v in content.values()):
        raise EduError(f"{source.place} is no JSON object of names. {_JSON_SHAPE}")
    return ((1, relation, label) for relation, label in content.items())
