"""`spacy-edu segment - --stream`: prints each unit of standard input as soon as it is final."""

import codecs
import json
from argparse import Namespace
from functools import partial

from ..data.chunk import Chunk
from ..errors import EduError, require_choice
from ..formats.files.decoding import require_known_encoding
from ..formats.files.streams import standard_input, standard_output
from ..streaming.stream import EduStream

_OPTIONS = {"inputs", "stream", "model", "lang", "commercial_only", "encoding", "to"}


def run(args: Namespace) -> None:
    if args.inputs != ["-"]:
        raise EduError("--stream reads standard input. Pass - as the only input.")
    switches = {name for name, value in vars(args).items() if value is True}
    if (switches | vars(args).get("given", {}).keys()) - _OPTIONS:
        raise EduError(
            "--stream goes only with --model, --lang, --commercial-only, --encoding and --to. "
            "Leave the other options out."
        )
    output_format = require_choice("With --stream, --to", args.to or "edus", ("edus", "jsonl"))
    encoding, output = args.encoding or "utf-8-sig", standard_output()
    require_known_encoding(encoding, "Standard input")
    stream = EduStream(args.model or None, lang=args.lang, commercial_only=args.commercial_only)

    def show(chunks: list[Chunk]) -> None:
        for text, start, end, *_ in chunks:
            record = {"start_char": start, "end_char": end, "text": text}
            is_json = output_format == "jsonl"
            line = json.dumps(record, ensure_ascii=False) if is_json else " ".join(text.split())
            output.write(f"{line}\n".encode(errors="backslashreplace"))
            output.flush()

    # Byte by byte, so that no read waits for more, and all the text before a bad byte is kept.
    reads = iter(partial(standard_input().read, 1), b"")
    try:
        for piece in codecs.iterdecode(reads, encoding):
            show(stream.feed(piece))
    except UnicodeError as error:
        show(stream.flush())
        raise EduError(
            f"Standard input is not {args.encoding or 'UTF-8'} after the last unit that was "
            "printed. Name its encoding with --encoding."
        ) from error
    show(stream.flush())
