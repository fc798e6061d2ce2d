"""Write a corpus to disk, a block at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from core.arrays import Array, blocks
from core.corpus.catalogue import Catalogue
from core.corpus.corpus import WORDS_HELD
from core.corpus.vocabulary import Separators, Vocabulary
from core.storage import release, whole_folder


class Column(NamedTuple):
    """An array on disk. It is not mapped: then a full disk would be a crash, not an error."""

    file: BinaryIO
    origin: int
    dtype: np.dtype[np.generic]

    def write(self, start: int, values: Array) -> None:
        self.file.seek(self.origin + start * self.dtype.itemsize)
        self.file.write(values.astype(self.dtype, copy=False).data)

    def copy(self, source: Array, numbers: Array, runs: Iterable[tuple[int, int, int]]) -> None:
        """For each run, write ``numbers[source[start:stop]]`` from the run's third position on."""
        numbers = numbers.astype(self.dtype)
        released = 0
        for start, stop, to in runs:
            for block in blocks(start, stop):
                self.write(to + block.start - start, numbers.take(source[block]))
                if block.stop > released + WORDS_HELD:
                    release(source)
                    released = block.stop
        release(source)


@contextmanager
def writing(
    folder: Path,
    starts: Array,
    vocabulary: Vocabulary,
    separators: Separators,
    catalogue: Catalogue,
) -> Iterator[tuple[Column, Column]]:
    """Save a corpus's tables, and give its columns of words and of gaps to be filled."""
    with (
        whole_folder(folder) as scratch,
        _column(scratch / "words.npy", starts[-1], len(vocabulary)) as words,
        _column(scratch / "gaps.npy", starts[-1], len(separators.kind)) as gaps,
    ):
        np.save(scratch / "starts.npy", starts)
        vocabulary.save(scratch / "vocabulary")
        separators.save(scratch / "separators")
        catalogue.save(scratch / "catalogue")
        yield words, gaps


@contextmanager
def _column(path: Path, size: int, values: int) -> Iterator[Column]:
    dtype = np.promote_types(np.min_scalar_type(values), np.uint16)
    header = {"descr": dtype.str, "fortran_order": False, "shape": (int(size),)}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        yield Column(file, file.tell(), dtype)
