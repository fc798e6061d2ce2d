"""Long lists of strings, sorted and merged by Polars. Only builds import this."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from core.arrays import Array, group_hashes, mask_of, offsets
from core.storage import Strings


def series(strings: Strings | Iterable[str]) -> pl.Series:
    if not isinstance(strings, Strings):
        return pl.Series(values=list(strings), dtype=pl.String)
    column = pl.Series([strings.parted().tobytes()]).cast(pl.String).str.split("\0").item()
    return column.head(-1) if len(column) == len(strings) + 1 else series(strings.tolist())


def picked(strings: Strings, indices: Array) -> pl.Series:
    """Some of a list, in any order and with repeats. Only those are decoded."""
    used = np.flatnonzero(mask_of(indices, len(strings)))
    if 4 * len(used) > len(strings):
        return series(strings).gather(indices)
    place = np.empty(len(strings), np.uint32)
    place[used] = np.arange(len(used))
    return series(strings.only(used)).gather(place[indices])


def stored(column: pl.Series) -> Strings:
    data = pl.concat([column, series([""])]).str.join("\n").cast(pl.Binary).item()
    return Strings(np.frombuffer(data, np.uint8), offsets(column.str.len_bytes().to_numpy() + 1))


def groups(column: pl.Series) -> tuple[Array, Array]:
    """Number the distinct values, in no order. Also gives where each number first stands."""
    return group_hashes(column.hash().to_numpy())


def union(columns: Sequence[pl.Series]) -> tuple[pl.Series, list[Array]]:
    """The distinct values of some columns in order, and where each column's values went."""
    whole = pl.concat(columns, rechunk=True)
    order = whole.arg_sort()
    ordered = whole.gather(order)
    fresh = ordered.ne_missing(ordered.shift())
    place = np.empty(len(whole), np.int32)
    place[order.to_numpy()] = np.cumsum(fresh.to_numpy(), dtype=np.int32) - 1
    return ordered.filter(fresh), split(place, map(len, columns))


def split(values: Array, lengths: Iterable[int]) -> list[Array]:
    return np.split(values, offsets(list(lengths))[1:-1])


def find(ordered: pl.Series, values: pl.Series) -> Array:
    """The index of each value in a sorted column, or -1."""
    if not (len(ordered) and len(values)):
        return np.full(len(values), -1)
    at = ordered.search_sorted(values).clip(upper_bound=len(ordered) - 1)
    return np.where((ordered.gather(at) == values).to_numpy(), at.to_numpy().astype(np.int64), -1)


def spell(words: pl.Series, lengths: Array) -> pl.Series:
    """Join the first ``lengths[0]`` words, then the next ``lengths[1]``, and so on."""
    data = np.frombuffer(words.str.join("").cast(pl.Binary).item(), np.uint8)
    starts = offsets(words.str.len_bytes().to_numpy())[offsets(lengths)]
    return series(Strings(np.insert(data, starts[1:], 10), starts + np.arange(len(starts))))
