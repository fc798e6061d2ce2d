"""Unpack zip and tar files, within limits.

Members are written under numbers, never under their own names, and links are not made. So nothing
can be written outside the scratch folder.
"""

import shutil
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from core.errors import Mistake
from core.readers import streams

DEEPEST_NESTING = 4
MOST_MEMBERS = 2_000_000
_SPARE_DISK = 100_000_000


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None  # None for a link or device


class TooLarge(Mistake):
    """An archive is past a limit, and is refused whole."""


@dataclass
class Allowance:
    """What is left to an archive and all those inside it."""

    bytes: int
    members: int = MOST_MEMBERS

    def spend(self, size: int, count: int = 1) -> None:
        self.bytes -= size
        self.members -= count
        if self.bytes < 0:
            raise TooLarge(str(streams.swollen()))
        if self.members < 0:
            raise TooLarge(f"It holds over {MOST_MEMBERS:,} files.")


def members(path: str, format: str, allowance: Allowance) -> Iterator[Member]:
    """The files in an archive. Each must be opened before the next is asked for."""
    if format == "zip":
        with zipfile.ZipFile(path) as package:
            entries = [entry for entry in package.infolist() if not entry.is_dir()]
            allowance.spend(sum(entry.file_size for entry in entries), len(entries))
            for entry in entries:
                link = stat.S_ISLNK(entry.external_attr >> 16)
                unzip = None if link else partial(_open_zipped, package, entry)
                yield Member(_zipped_name(entry), entry.file_size, unzip)
        return
    with streams.uncompressed(path) as file, tarfile.open(fileobj=file, mode="r|") as tar:
        for info in tar:
            allowance.spend(info.size)
            if not info.isdir():
                opener = partial(tar.extractfile, info) if info.isreg() else None
                yield Member(info.name, info.size, opener)
            tar.members.clear()  # type: ignore[attr-defined]
        # A tar ends with empty blocks; ``tarfile`` stops as quietly where they are missing.
        if tar.fileobj.tell() < tar.offset + tarfile.BLOCKSIZE:
            raise EOFError


def write(member: Member, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if member.size + _SPARE_DISK > shutil.disk_usage(target.parent).free:
        raise TooLarge("The disk has no room to unpack it.")
    stream = member.open() if member.open else None
    if stream is None:
        raise Mistake("This is a link or a device. Only files are taken from an archive.")
    with stream, target.open("wb") as file:
        shutil.copyfileobj(stream, file)


def _open_zipped(package: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise Mistake("It needs a password. Unpack the archive yourself and ingest the result.")
    try:
        return package.open(entry)
    except NotImplementedError:
        raise Mistake("Its kind of compression is not read. Unpack the archive first.") from None


def _zipped_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Info-ZIP write names in UTF-8 without setting the flag that says so."""
    if not entry.flag_bits & 0x800:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
