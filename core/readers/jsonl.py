"""JSON Lines: one object to a line."""

from functools import partial

import orjson

from core.errors import Mistake
from core.readers.fields import record_of
from core.readers.record import LARGEST_RECORD, Options, Records, Refusal, Source


def read(source: Source, options: Options) -> Records:
    # Bytes that are not of the encoding are let through here, so that they cost one line only.
    with source.open_text(options, errors="surrogateescape") as file:
        for number, line in enumerate(iter(partial(file.readline, LARGEST_RECORD), ""), 1):
            if len(line) == LARGEST_RECORD:
                raise Mistake(f"Line {number} is over {LARGEST_RECORD:,} characters long.")
            if line.isspace():
                continue
            try:
                yield record_of(orjson.loads(line.lstrip("\ufeff")), options, number)
            except orjson.JSONDecodeError as error:
                wrong_bytes = "surrogates not allowed" in error.msg
                cause = f"This is not valid JSON: {error.msg} at column {error.colno}."
                yield Refusal(options.wrong_encoding() if wrong_bytes else cause, number)
