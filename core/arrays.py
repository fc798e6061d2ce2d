"""Array operations that NumPy lacks."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

# Long arrays are walked in blocks of this size, so that temporaries stay in the cache.
BLOCK = 1 << 18


def blocks(start: int, stop: int, size: int = BLOCK) -> Iterator[slice]:
    for first in range(start, stop, size):
        yield slice(first, min(first + size, stop))


def ranges(starts: Array, stops: Array) -> Array:
    """``arange(start, stop)`` for each pair, end to end."""
    lengths = (stops - starts).astype(np.int64)
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def offsets(lengths: ArrayLike) -> Array:
    """Where each of some consecutive pieces starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def joined(parts: list[Array], dtype: type = np.int64) -> Array:
    """Concatenate any number of arrays, none included."""
    return np.concatenate(parts) if parts else np.empty(0, dtype)


def scramble(values: ArrayLike, seed: int = 0) -> Array:
    """A repeatable 64-bit hash of each integer (the SplitMix64 finaliser)."""
    x = np.asarray(values).astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def firsts(ordered: Array) -> Array:
    """True where a value differs from the one before it."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def distinct(values: Array) -> Array:
    """The sorted distinct values. Sorting beats the hashing of ``np.unique`` on integers."""
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def group_hashes(hashes: Array) -> tuple[Array, Array]:
    """Number the distinct values of some well-mixed 64-bit hashes, in order.

    Gives each hash's number, and where each number first stands. A hash's leading bits say nearly
    where it is among the distinct ones, which spares the indirect sort of ``np.unique``.
    """
    table = distinct(hashes)
    bits = len(table).bit_length() + 1
    shift = np.uint64(64 - bits)
    directory = offsets(np.bincount((table >> shift).view(np.int64), minlength=1 << bits))
    directory = directory.astype(np.int32)
    numbers, first = np.empty(len(hashes), np.int32), np.empty(len(table), np.int64)
    for block in reversed(list(blocks(0, len(hashes)))):
        values = hashes[block]
        at = directory.take((values >> shift).view(np.int64))
        missed = np.flatnonzero(table.take(at) != values)
        while len(missed):
            at[missed] += 1
            missed = missed[table.take(at[missed]) != values[missed]]
        numbers[block] = at
        first[at[::-1]] = np.arange(block.stop - 1, block.start - 1, -1)
    return numbers, first


def stable_order(values: Array) -> Array:
    """The stable ``argsort`` of numbers below 2³², several times as fast."""
    packed = values.astype(np.uint64)
    packed <<= np.uint64(32)
    for block in blocks(0, len(packed)):
        packed[block] |= np.arange(block.start, block.stop, dtype=np.uint64)
    packed.sort()
    packed &= np.uint64(2**32 - 1)
    return packed.view(np.int64)


def rank_within(groups: Array, priority: Array) -> Array:
    """Each element's place in its group, from 0, lowest priority first."""
    order = np.lexsort((priority, groups))
    places = np.arange(len(order))
    rank = np.empty(len(order), np.int64)
    rank[order] = places - np.maximum.accumulate(np.where(firsts(groups[order]), places, 0))
    return rank


def find(ordered: Array, values: Array) -> Array:
    """The index of each value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(np.shape(values), -1)
    at = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[at] == values, at, -1)


def look_up(ordered: Array, table: Array, values: Array, default: float = 0) -> Array:
    """``table``'s entry for each value, by the value's place in ``ordered``."""
    if not len(ordered):
        return np.full(np.shape(values), default, table.dtype)
    at = find(ordered, values)
    return np.where(at >= 0, table[at], default)


def mask_of(indices: ArrayLike, size: int) -> Array:
    mask = np.zeros(size, bool)
    indices = np.asarray(indices)
    mask[indices if indices.dtype.kind in "iu" else indices.astype(np.int64)] = True
    return mask


def shifted(values: Array, by: int) -> Array:
    """``result[i] = values[i + by]``, with zeros past either end."""
    result = np.zeros_like(values)
    if by > 0:
        result[:-by] = values[by:]
    else:
        result[-by:] = values[: max(len(values) + by, 0)]
    return result


def count_values(values: Array, size: int) -> Array:
    """``np.bincount`` without a 64-bit copy of a long input."""
    counts = np.zeros(size, np.int64)
    for block in blocks(0, len(values), max(BLOCK, 4 * size)):
        counts += np.bincount(values[block], minlength=size)
    return counts


def hash_spans(stream: Array, codes: Array, starts: Array, stops: Array) -> Array:
    """Hash ``codes[stream[start:stop]]`` for each span, so that equal phrases can be grouped."""
    hashes = np.zeros(len(starts), np.uint64)
    for block in blocks(0, len(starts), BLOCK // 4):
        live = np.flatnonzero(stops[block] > starts[block]) + block.start
        at, ends, running = starts[live], stops[live], hashes[live]
        while len(live):
            hashes[live] = running = scramble(running + codes.take(stream[at]).astype(np.uint64))
            longer = np.flatnonzero(at + 1 < ends)
            live, at, ends, running = live[longer], at[longer] + 1, ends[longer], running[longer]
    return hashes
