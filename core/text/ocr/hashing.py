"""Words as 64-bit hashes, which mean the same in every vocabulary and can be joined unspelled."""

import numpy as np

from core.arrays import Array, blocks, ranges
from core.storage import Strings

POWERS = np.cumprod(np.full(512, 0x9E3779B97F4A7C15, np.uint64))


def hash_words(words: Strings) -> Array:
    """A polynomial in each word's bytes. The empty word is 0."""
    hashes = np.empty(len(words), np.uint64)
    for block in blocks(0, len(words), 1 << 15):
        starts = words.starts[block.start : block.stop + 1]
        places = ranges(np.zeros(len(starts) - 1, np.int64), np.diff(starts))
        terms = POWERS.take(places + 1, mode="clip") * words.data[starts[0] : starts[-1]]
        terms[starts[1:] - starts[0] - 1] = 0
        hashes[block] = np.add.reduceat(terms, starts[:-1] - starts[0])
    return hashes


def hash_joined(first: Array, first_bytes: Array, second: Array) -> Array:
    """The hash of two words written as one."""
    return first + second * POWERS.take(first_bytes - 1, mode="clip")


def hash_pair(first: Array, second: Array) -> Array:
    """The hash of one word followed by another."""
    return first * np.uint64(0xBF58476D1CE4E5B9) + second


class Index:
    """Sorted hashes with a directory of their first bits: several times quicker than bisection."""

    def __init__(self, ordered: Array) -> None:
        bits = len(ordered).bit_length() + 1
        self.ordered = ordered
        self.shift = np.uint64(64 - bits)
        runs = np.diff(self._slots(ordered), prepend=-1, append=1 << bits)
        self.starts = np.repeat(np.arange(len(runs), dtype=np.int32), runs)

    def _slots(self, hashes: Array) -> Array:
        return (hashes >> self.shift).view(np.int64)

    def matches(self, hashes: Array) -> tuple[Array, Array]:
        """Every place in ``hashes`` and row of the index that are equal."""
        slots = self._slots(hashes)
        starts, stops = self.starts.take(slots), self.starts.take(slots + 1)
        asked = np.flatnonzero(stops > starts)
        starts, stops = starts.take(asked), stops.take(asked)
        asked, rows = np.repeat(asked, stops - starts), ranges(starts, stops)
        equal = np.flatnonzero(self.ordered.take(rows) == hashes.take(asked))
        return asked.take(equal), rows.take(equal)

    def get(self, values: Array, hashes: Array, default: float = 0) -> Array:
        """The value in each hash's row."""
        found = np.full(len(hashes), default, values.dtype)
        asked, rows = self.matches(hashes)
        found[asked] = values.take(rows)
        return found
