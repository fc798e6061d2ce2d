"""A text file: one document."""

from core.errors import Mistake
from core.readers.record import LARGEST_RECORD, Options, Record, Records, Source, too_long


def read(source: Source, options: Options) -> Records:
    with source.open_text(options) as file:
        text = file.read(LARGEST_RECORD + 1)
    if len(text) > LARGEST_RECORD:
        raise Mistake(too_long("It"))
    if text.count("\0", 0, 200) > 1:
        raise Mistake(options.wrong_encoding())
    yield Record(text.removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n"))
