"""Derived data on disk: folders of memory-mapped arrays, written whole or not at all."""

import dataclasses
import mmap
import os
import shutil
import uuid
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Array, offsets, ranges


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Fill a scratch folder and give it its name at the end. The first to finish wins."""
    scratch = path.with_name(f".{path.name}-{uuid.uuid4().hex}")
    scratch.mkdir(parents=True)
    try:
        yield scratch
        try:
            scratch.rename(path)
        except OSError:
            if not path.is_dir():
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def link_folder(source: Path, target: Path) -> None:
    """Give a finished folder a second name. Its files are copied only where links cannot be."""

    def link(file: str, name: str) -> None:
        try:
            os.link(file, name)
        except OSError:
            shutil.copyfile(file, name)

    with whole_folder(target) as scratch:
        shutil.copytree(source, scratch, copy_function=link, dirs_exist_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}-{uuid.uuid4().hex}")
    try:
        scratch.write_bytes(content)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def mapped(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))


def release(*arrays: Array) -> None:
    """Give back the pages of mapped arrays, which count as a process's memory once it read them."""
    for array in arrays:
        owner: object = array
        while isinstance(owner, np.ndarray):
            owner = owner.base
        if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            owner.madvise(mmap.MADV_DONTNEED)


class Strings:
    """A list of strings as one block of UTF-8, each followed by a line feed.

    Opening it costs nothing however long it is. Sorted lists can be searched.
    """

    def __init__(self, data: Array, starts: Array) -> None:
        self.data = data
        self.starts = starts
        self._bytes = data.data

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode() + b"\n" for string in strings]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self.starts[index] : self.starts[index + 1] - 1], "utf-8")

    def take(self, indices: Array) -> list[str]:
        data = self._bytes
        starts, stops = self.starts[:-1][indices].tolist(), self.starts[1:][indices].tolist()
        return [str(data[a : b - 1], "utf-8") for a, b in zip(starts, stops, strict=True)]

    def only(self, indices: Array) -> Self:
        starts, stops = self.starts[:-1][indices], self.starts[1:][indices]
        return type(self)(self.data[ranges(starts, stops)], offsets(stops - starts))

    def parted(self) -> Array:
        """The block with a zero after each string, which few hold, to be split all at once."""
        parted = self.data.copy()
        parted[self.starts[1:] - 1] = 0
        return parted

    def tolist(self) -> list[str]:
        lines = str(self.parted().data, "utf-8").split("\0")[:-1]
        return lines if len(lines) == len(self) else self.take(np.arange(len(self)))

    def find(self, string: str) -> int | None:
        at = bisect_left(self, string)
        return at if at < len(self) and self[at] == string else None

    def starting_with(self, prefix: str) -> range:
        return range(bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff"))


@dataclasses.dataclass(frozen=True, eq=False)
class Table:
    """A dataclass whose fields are arrays or ``Strings``, saved one to a file."""

    def save(self, folder: Path) -> None:
        with whole_folder(folder) as scratch:
            for field in dataclasses.fields(self):
                value = getattr(self, field.name)
                if isinstance(value, Strings):
                    np.save(scratch / f"{field.name}.starts.npy", value.starts)
                    value = value.data
                np.save(scratch / f"{field.name}.npy", value, allow_pickle=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        def column(field: dataclasses.Field[object]) -> Array | Strings:
            data = mapped(folder / f"{field.name}.npy")
            if field.type is Strings:
                return Strings(data, mapped(folder / f"{field.name}.starts.npy"))
            return data

        return cls(**{field.name: column(field) for field in dataclasses.fields(cls)})
