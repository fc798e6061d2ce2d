"""What readers are given, and what they yield."""

import bz2
import codecs
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple, Self, TypeAlias

from core.errors import Mistake
from core.text.dates import Order

# The most that one record may take, in bytes or characters.
LARGEST_RECORD = 100_000_000

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh91AY": bz2.open,
}


@dataclass(frozen=True)
class Options:
    """What the user says about the files, where they cannot say it themselves."""

    encoding: str = "utf-8"
    date_order: Order | None = None
    columns: dict[str, str] = field(default_factory=dict)  # id, date, title or text → column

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
    row: dict[str, Any] | None = None  # its row in a metadata sheet

    @property
    def stem(self) -> str:
        """The name without its file endings: the id of a file that is one document."""
        return re.sub(r"(\.[a-zA-Z]\w{0,4})?(\.(gz|xz|bz2))?$", "", self.name, count=1)

    def open(self) -> IO[bytes]:
        """The file's bytes, uncompressed."""
        with Path(self.path).open("rb") as file:
            head = file.read(8)
        opener = next((o for magic, o in _COMPRESSIONS.items() if head.startswith(magic)), open)
        stream: IO[bytes] = opener(self.path, "rb")
        return stream

    def open_text(self, options: Options, errors: str = "strict") -> IO[str]:
        encoding = "utf-8-sig" if options.encoding == "utf-8" else options.encoding
        return io.TextIOWrapper(self.open(), encoding=encoding, errors=errors, newline="")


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


Records: TypeAlias = Iterator[Record | Refusal]
