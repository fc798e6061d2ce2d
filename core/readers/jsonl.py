"""JSON Lines: one object to a line."""

from functools import partial

import orjson

from core.errors import Mistake
from core.readers import trove
from core.readers.record import LARGEST_RECORD, Options, Refusal, Row, Rows, Source, too_long


def rows(source: Source, options: Options) -> Rows:
    # Bytes that are not of the encoding are let through here, so that they cost one line only.
    with source.open_text(options, errors="surrogateescape") as file:
        for number, line in enumerate(iter(partial(file.readline, LARGEST_RECORD), ""), 1):
            if len(line) == LARGEST_RECORD:
                raise Mistake(too_long(f"Line {number}"))
            if line.isspace() or line == "\x1a":
                continue
            try:
                fields = orjson.loads(line.lstrip("\ufeff"))
            except orjson.JSONDecodeError as error:
                yield Refusal(_cause(error, line, options), number)
                continue
            if isinstance(fields, dict):
                yield Row(trove.flattened(fields), number)
            else:
                yield Refusal("This is not a JSON object.", number)


def _cause(error: orjson.JSONDecodeError, line: str, options: Options) -> str:
    if "surrogates not allowed" in error.msg or "\0" in line[:4]:
        return options.wrong_encoding()
    if "end of data" in error.msg and not line.endswith(("\n", "\r")):
        return "The file is cut short."
    return f"This is not valid JSON: {error.msg} at column {error.colno}."
