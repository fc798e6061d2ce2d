"""What readers are given, and what they yield."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple, Self, TypeAlias

from core.errors import Mistake
from core.readers import streams
from core.text.dates import Order

# The most that one record may take, in bytes or characters.
LARGEST_RECORD = 100_000_000


@dataclass(frozen=True)
class Options:
    """What the user says about the files, where they cannot say it themselves."""

    encoding: str = "utf-8"
    date_order: Order | None = None
    columns: dict[str, str] = field(default_factory=dict)  # a part of a record → its column
    follow_links: bool = False  # even those that lead out of the named folder

    @classmethod
    def checked(cls, encoding: str, date_order: Order | None, columns: dict[str, str]) -> Self:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except (LookupError, ValueError):
            raise Mistake(f"“{encoding}” is not a text encoding. Try cp1252 or utf-16.") from None
        return cls(codecs.lookup(encoding).name, date_order, columns)

    def wrong_encoding(self) -> str:
        return (
            f"This is not {self.encoding} text. Save it as UTF-8, or name its encoding "
            "(such as cp1252 or utf-16) with --encoding or in the form."
        )


@dataclass(frozen=True)
class Source:
    """A file to read."""

    path: str
    name: str  # as the user knows it: from the folder or archive they named
    origin: str  # tells it from every other source, and stays the same between runs
    format: str = ""
    size: int = 0
    id: str = ""  # for a file that is one document and names no id itself
    date: str | None = None  # the date in its path
    row: dict[str, Any] | None = None  # its row in a metadata sheet
    parts: dict[str, list[str]] | None = None  # path, name and format of each file that it lists

    def open(self) -> IO[bytes]:
        """The file's bytes, uncompressed."""
        return streams.uncompressed(self.path)

    def open_text(self, options: Options, errors: str = "strict") -> IO[str]:
        encoding = streams.encoding_of(self.path, options.encoding)
        return io.TextIOWrapper(self.open(), encoding=encoding, errors=errors, newline="")

    def whole(self) -> bytes:
        """The bytes of a file that is one record."""
        with self.open() as file:
            return at_most_a_record(file)


@dataclass
class Record:
    text: str
    id: str | None = None
    date: str | None = None
    title: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    line: int | None = None


class Refusal(NamedTuple):
    cause: str
    line: int | None = None


class Skip(NamedTuple):
    """Something in a file that is no document, and no mistake either."""

    what: str


class Row(NamedTuple):
    """Named fields: a JSON object, or a row of a table."""

    fields: dict[str, Any]
    line: int | None
    place: str = ""  # where it is, if the line alone does not say


Records: TypeAlias = Iterator[Record | Refusal | Skip]
Rows: TypeAlias = Iterator[Row | Refusal | Skip]


def at_most_a_record(file: IO[bytes]) -> bytes:
    data = file.read(LARGEST_RECORD + 1)
    if len(data) > LARGEST_RECORD:
        raise Mistake(too_long("It"))
    return data


def too_long(what: str) -> str:
    return f"{what} is over {LARGEST_RECORD:,} characters long. Split it into documents."


def known(**fields: Any) -> dict[str, Any]:
    """Metadata, without the fields that are empty."""
    return {name: value for name, value in fields.items() if value}
