"""Refuses a PDF with a stream that unpacks to a huge size. PDFium would unpack it all at once."""

import re
import zlib

from ....errors import EduError

MOST_BYTES_IN_A_STREAM = 100_000_000
# The keyword that opens a stream, before the first byte of zlib's format.
_PACKED_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_PICTURE = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_LONGEST_DICTIONARY, _STEP = 2000, 1 << 16


def refuse_huge_streams(data: bytes, place: str) -> None:
    """Raise an error if a stream unpacks past the limit. Pictures and attachments don't count.

    This sees only streams that are packed with zlib, as nearly all are, and not encrypted.
    """
    position = 0
    while stream := _PACKED_STREAM.search(data, position):
        position = stream.end()
        before = data[max(0, stream.start() - _LONGEST_DICTIONARY) : stream.start()]
        if _PICTURE.search(before.rpartition(b" obj")[2]):
            continue
        unpacker, size = zlib.decompressobj(), 0
        try:
            while not unpacker.eof and position < len(data) and size <= MOST_BYTES_IN_A_STREAM:
                step = data[position : position + _STEP]
                size += len(unpacker.decompress(step))
                position += len(step) - len(unpacker.unused_data)
        except zlib.error:  # PDFium reports the damage, or reads around it
            continue
        if size > MOST_BYTES_IN_A_STREAM:
            raise EduError(
                f"{place} has a page or a font that unpacks to over "
                f"{MOST_BYTES_IN_A_STREAM // 10**6} MB, which is the limit. Leave that page out, "
                "or print the file to a new PDF."
            )
