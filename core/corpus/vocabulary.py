"""The distinct words and gaps of a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Array, distinct, offsets, ranges
from core.storage import Strings, Table
from core.text.tokens import kind_of


@dataclass(frozen=True, eq=False)
class Vocabulary(Table):
    """An *entry* is a printed word with its reading; a *key* is a folded word.

    The two differ where OCR was repaired. A word printed over two lines is one entry, whose
    printed key has a space in it. Entries are sorted by the key of their reading, and entry 0
    and key 0 are the empty word.
    """

    printed: Strings
    reading: Strings
    key: Array
    printed_key: Array
    shape: Array
    length: Array
    count: Array
    keys: Strings

    @classmethod
    def of(
        cls, printed: Sequence[str], reading: Sequence[str], count: Array
    ) -> tuple["Vocabulary", Array]:
        """The vocabulary of some entries, and where each went."""
        from core.columns import series
        from core.corpus.entries import make_vocabulary

        return make_vocabulary(series(printed), series(reading), count)

    def __len__(self) -> int:
        return len(self.key)

    @cached_property
    def key_count(self) -> Array:
        """How often each key is read."""
        return np.bincount(self.key, self.count, len(self.keys)).astype(np.int64)

    @cached_property
    def count_before(self) -> Array:
        return offsets(self.count)

    @cached_property
    def repaired(self) -> Array:
        """The entries that are found under two keys."""
        return np.flatnonzero(self.key != self.printed_key)

    def known(self, keys: Iterable[str]) -> Array:
        """The numbers of those keys that occur."""
        numbers = (self.keys.find(key) for key in keys)
        return np.array([number for number in numbers if number], np.uint32)

    def read_as(self, keys: Array) -> Array:
        """The entries whose reading has one of these keys."""
        keys = distinct(keys).astype(self.key.dtype)
        return ranges(np.searchsorted(self.key, keys), np.searchsorted(self.key, keys, "right"))

    def found_under(self, keys: Array) -> Array:
        """The entries that have one of these keys in either reading."""
        as_printed = self.repaired[np.isin(self.printed_key[self.repaired], keys)]
        return distinct(np.concatenate([self.read_as(keys), as_printed]))

    def usual_form(self, key: int) -> str:
        """The commonest way to write a key."""
        entries = self.read_as(np.array([key]))
        if not len(entries):
            return self.keys[key]
        return self.reading[entries[self.count[entries].argmax()]]


@dataclass(frozen=True, eq=False)
class Separators(Table):
    """The distinct gaps, with the ``Gap`` kind of each."""

    text: Strings
    kind: Array
    length: Array

    @classmethod
    def of(cls, gaps: Sequence[str]) -> Self:
        return cls(
            Strings.of(gaps),
            np.array([kind_of(gap) for gap in gaps], np.uint8),
            np.array([len(gap) for gap in gaps], np.uint32),
        )
