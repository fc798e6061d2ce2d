"""Make vocabularies, and merge them."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from core.arrays import Array, firsts, mask_of
from core.columns import series, split, stored, union
from core.corpus.vocabulary import Separators, Vocabulary
from core.text.tokens import LONGEST_KEY, Shape, fold, key_of, shape_of


def make_vocabulary(
    printed: pl.Series, reading: pl.Series, count: Array
) -> tuple[Vocabulary, Array]:
    """The vocabulary of some entries, and where each went."""
    key = _keys(reading)
    differs = (printed != reading).arg_true()
    as_printed = _unless_plain(printed.gather(differs), _keys, key_of, "^[A-Za-z0-9]*$")
    keys, (read_key, other_key) = union([key, as_printed])
    printed_key = read_key.copy()
    printed_key[differs.to_numpy()] = other_key
    entries = pl.DataFrame(
        {
            "key": read_key,
            "printed": printed,
            "reading": reading,
            "printed_key": printed_key,
            "shape": _unless_plain(reading, _plain_shapes, shape_of),
            "count": count,
        }
    )
    return _tabulate(entries, keys)


def merge_vocabularies(
    vocabularies: Sequence[Vocabulary], counts: Sequence[Array]
) -> tuple[Vocabulary, list[Array]]:
    """One vocabulary of the entries that are counted, and where each vocabulary's went."""
    used = [np.flatnonzero((count > 0) | (np.arange(len(count)) == 0)) for count in counts]
    needed = [
        mask_of(np.concatenate([one.key[rows], one.printed_key[rows]]), len(one.keys))
        for one, rows in zip(vocabularies, used, strict=True)
    ]
    keys, key_places = union(
        [series(one.keys).filter(mask) for one, mask in zip(vocabularies, needed, strict=True)]
    )
    frames = []
    for one, count, rows, mask, place in zip(
        vocabularies, counts, used, needed, key_places, strict=True
    ):
        renumbered = place[np.maximum(np.cumsum(mask) - 1, 0)]
        columns = {
            "key": renumbered[one.key[rows]],
            "printed": series(one.printed).gather(rows),
            "reading": series(one.reading).gather(rows),
            "printed_key": renumbered[one.printed_key[rows]],
            "shape": one.shape[rows],
            "count": count[rows],
        }
        frames.append(pl.DataFrame(columns))
    vocabulary, place = _tabulate(pl.concat(frames, rechunk=True), keys)
    places = [np.zeros(len(count), np.uint32) for count in counts]
    for whole, rows, part in zip(places, used, split(place, map(len, used)), strict=True):
        whole[rows] = part
    return vocabulary, places


def merge_separators(
    parts: Sequence[Separators], used: Sequence[Array]
) -> tuple[Separators, list[Array]]:
    """One table of the gaps that some masks choose, and where each table's went."""
    texts, chosen = union([series(one.text).filter(m) for one, m in zip(parts, used, strict=True)])
    kind = np.zeros(len(texts), np.uint8)
    places = [np.zeros(len(mask), np.uint32) for mask in used]
    for one, mask, place, whole in zip(parts, used, chosen, places, strict=True):
        kind[place], whole[mask] = one.kind[mask], place
    return Separators(stored(texts), kind, texts.str.len_chars().to_numpy()), places


def _tabulate(entries: pl.DataFrame, keys: pl.Series) -> tuple[Vocabulary, Array]:
    """Sort the entries, and make one of those that are the same."""
    order = entries.select(pl.arg_sort_by("key", "printed", "reading")).to_series().to_numpy()
    entries = entries[order]
    fresh = firsts(entries["key"].to_numpy())
    for column in entries.select("printed", "reading"):
        fresh |= column.ne_missing(column.shift()).to_numpy()
    place = np.empty(len(order), np.uint32)
    place[order] = np.cumsum(fresh) - 1
    count = np.add.reduceat(entries["count"].to_numpy(), np.flatnonzero(fresh))
    entries = entries.filter(fresh)
    vocabulary = Vocabulary(
        printed=stored(entries["printed"]),
        reading=stored(entries["reading"]),
        key=entries["key"].to_numpy().astype(np.uint32),
        printed_key=entries["printed_key"].to_numpy().astype(np.uint32),
        shape=entries["shape"].to_numpy(),
        length=entries["printed"].str.len_chars().to_numpy(),
        count=count,
        keys=stored(keys),
    )
    return vocabulary, place


def _keys(words: pl.Series) -> pl.Series:
    return _unless_plain(words, lambda w: w.str.to_lowercase().str.head(LONGEST_KEY), fold)


def _plain_shapes(words: pl.Series) -> pl.Series:
    word = pl.col(words.name)
    shape = (
        pl.when(word == "")
        .then(Shape.END.value)
        .when(word.str.contains("^[0-9]"))
        .then(Shape.NUMBER.value)
        .when(word.str.contains("^[A-Z][^a-z]+$"))
        .then(Shape.UPPER.value)
        .when(word.str.contains("^[A-Z]"))
        .then(Shape.TITLE.value)
        .otherwise(Shape.LOWER.value)
    )
    return words.to_frame().select(shape.cast(pl.UInt8)).to_series()


def _unless_plain(
    words: pl.Series,
    in_bulk: Callable[[pl.Series], pl.Series],
    singly: Callable[[str], str | int],
    plain: str = "^[[:ascii:]]*$",
) -> pl.Series:
    """``singly`` of each word. For plain words ``in_bulk`` gives the same, and much sooner."""
    result, others = in_bulk(words), (~words.str.contains(plain)).arg_true()
    values = [singly(word) for word in words.gather(others).to_list()]
    return result.scatter(others, pl.Series(values=values, dtype=result.dtype))
