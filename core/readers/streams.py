"""Open a file's bytes, and say in plain words what went wrong in reading them."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.errors import Mistake

# Text packs to a third of its size and ALTO to a twentieth. What swells far more is no archive.
GREATEST_SWELLING = 200
ALWAYS_UNPACKED = 200_000_000

DAMAGE = (
    Mistake,
    UnicodeError,
    EOFError,
    OSError,
    lzma.LZMAError,
    zlib.error,
    zipfile.error,
    tarfile.TarError,
)

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9]1AY": bz2.open,
}


def cause_of(error: Exception) -> str:
    if isinstance(error, Mistake):
        return str(error)
    if isinstance(error, EOFError) or "unexpected end of data" in str(error):
        return "The file is cut short."
    return f"The file cannot be read: {getattr(error, 'strerror', None) or error}."


def inflation(path: str) -> int:
    """How many bytes a compressed file gains when it is read."""
    size = 0
    with uncompressed(path) as file, suppress(EOFError):
        while isinstance(file.raw, _Bounded) and (block := file.read1(1 << 20)):
            size += len(block)
    return size


def room_for(packed: int) -> int:
    """The most bytes that a file of this size may unpack to."""
    return max(ALWAYS_UNPACKED, packed * GREATEST_SWELLING)


def swollen() -> Mistake:
    return Mistake(
        f"It unpacks to over {GREATEST_SWELLING} times its size and over "
        f"{ALWAYS_UNPACKED // 10**6} MB. If it is sound, unpack it yourself and ingest the result."
    )


def uncompressed(path: str) -> io.BufferedReader:
    file = Path(path).open("rb")  # noqa: SIM115
    head = file.peek(8)
    for magic, opener in _COMPRESSIONS.items():
        if re.match(magic, head):
            file.close()
            bounded = _Bounded(opener(path, "rb"), room_for(Path(path).stat().st_size))
            return io.BufferedReader(bounded, 1 << 16)
    return file


class _Bounded(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, room: int) -> None:
        self.stream, self.room = stream, room

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.stream.tell()

    def readinto(self, buffer: Any) -> int:
        count = self.stream.readinto1(buffer)
        self.room -= count
        if self.room < 0:
            raise swollen()
        return count

    def close(self) -> None:
        self.stream.close()
        super().close()


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte-order mark declares."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if head.startswith(codecs.BOM_UTF8) else None


def encoding_of(path: str, chosen: str) -> str:
    """The file's own declaration, or UTF-8, else the user's choice.

    The choice holds for a whole run, and must not garble the UTF-8 files among the others.
    """
    with uncompressed(path) as file:
        block = file.read(4)
        if (marked := marked_encoding(block)) or chosen == "utf-8":
            return marked or chosen
        while block.isascii() and b"\0" not in block and (more := file.read(1 << 20)):
            block = more
        block += file.read(1 << 20)
        try:
            codecs.getincrementaldecoder("utf-8")().decode(block, final=not file.read(1))
        except UnicodeError:
            return chosen
    return chosen if b"\0" in block or block.isascii() else "utf-8"
