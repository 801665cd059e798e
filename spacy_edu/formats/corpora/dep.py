"""dep, SciDTB's JSON format for discourse dependencies. Only the EDUs are read."""

import json
import re
from collections.abc import Iterator

from ...data.document import Document
from ...data.originals import Originals
from ...data.spelling import without_lone_surrogates
from ...errors import EduError
from ..source import Source
from .units import document_from_units

_SHAPE = 'A .dep file looks like {"root": [{"id": 1, "text": "..."}]}.'


def read(source: Source) -> Iterator[Document]:
    """Read the file's one document, with its units in the order of their ids."""
    try:
        content = json.loads(source.text(), strict=False)
    except (ValueError, RecursionError) as error:
        cause = f"broken JSON ({getattr(error, 'msg', 'it is nested too deeply')}). {_SHAPE}"
        raise source.fault(getattr(error, "lineno", 1), cause) from error
    units = content.get("root") if isinstance(content, dict) else None
    if not isinstance(units, list):
        raise EduError(f'{source.place} has no list named "root". {_SHAPE}')
    texts: dict[int, str] = {}
    for index, unit in enumerate(units):
        fields = unit if isinstance(unit, dict) else {}
        number = re.fullmatch(r"([0-9]{1,9})(\.0)?", str(fields.get("id")))
        if not number or int(number[1]) in texts or not isinstance(fields.get("text"), str):
            raise EduError(
                f'{source.place}: entry {index} of "root" needs a text, and an id of its own. '
                f"{_SHAPE}"
            )
        texts[int(number[1])] = without_lone_surrogates(fields["text"])
    # Unit 0 only stands for the root.
    document = document_from_units(source.name, (texts[n] for n in sorted(texts) if n))
    if any("relation" in unit for unit in units):
        document.originals = Originals(unread=["relations"])
    yield document
