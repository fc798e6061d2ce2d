"""A text file: one document."""

from core.errors import Mistake
from core.readers.record import LARGEST_RECORD, Options, Record, Records, Source


def read(source: Source, options: Options) -> Records:
    with source.open_text(options) as file:
        text = file.read(LARGEST_RECORD + 1)
    if len(text) > LARGEST_RECORD:
        raise Mistake(f"It is over {LARGEST_RECORD:,} characters long. Split it into documents.")
    if "\0" in text[:200]:
        raise Mistake(options.wrong_encoding())
    yield Record(text.replace("\r\n", "\n").replace("\r", "\n"), id=source.stem)
