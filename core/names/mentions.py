"""The table of names and their mentions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import (
    Array,
    count_values,
    firsts,
    group_hashes,
    hash_spans,
    offsets,
    ranges,
    scramble,
    stable_order,
)
from core.corpus.corpus import Corpus
from core.names import spotting
from core.storage import Strings, Table
from core.text.lexicon import Lexicon
from core.text.tokens import key_of

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Mentions(Table):
    """Names are numbered in the order of their keys, and mentions in the order of the text."""

    keys: Strings  # folded words with spaces between them
    label: Strings  # as usually written
    width: Array
    documents: Array  # how many mention it
    alone: Array  # how many of its mentions are not inside a longer name
    name_starts: Array
    by_name: Array  # the mentions of each name, end to end
    position: Array
    name: Array
    inside: Array

    def find(self, text: str) -> int | None:
        return self.keys.find(key_of(text))

    def count(self, names: Array | int) -> Array:
        return self.name_starts[names + 1] - self.name_starts[names]

    def of(self, name: int) -> Array:
        return self.by_name[self.name_starts[name] : self.name_starts[name + 1]]

    def spans(self, rows: Array) -> Array:
        starts = self.position[rows]
        return np.column_stack([starts, starts + self.width[self.name[rows]]])

    def between(self, starts: Array, stops: Array) -> tuple[Array, Array]:
        """The mentions that start in each range of positions, and the range that each is in."""
        first, last = np.searchsorted(self.position, starts), np.searchsorted(self.position, stops)
        return ranges(first, last), np.repeat(np.arange(len(starts)), last - first)


def scan(corpus: Corpus, lexicon: Lexicon) -> Mentions:
    return _tabulate(corpus, *spotting.spot(corpus, lexicon))


def tabulate(corpus: Corpus, start: Array, stop: Array, hashes: Array) -> Mentions:
    """The table of some spans; those with equal hashes are mentions of one name."""
    spans = spotting.Spans(start, (stop - start).astype(np.uint8), hashes)
    return _tabulate(corpus, *spotting.in_order(spans))


def _tabulate(corpus: Corpus, start: Array, width: Array, group: Array) -> Mentions:
    from core.columns import stored, union

    keys, labels, widths = spell_names(corpus, start, width, group)
    ordered, (place,) = union([keys])
    order = np.argsort(place)
    label = stored(labels.gather(order))
    return table_of(corpus, stored(ordered), label, widths[order], start, place.take(group))


def spell_names(
    corpus: Corpus, start: Array, width: Array, group: Array
) -> tuple["pl.Series", "pl.Series", Array]:
    """Each group's keys, its label and its width.

    The label is the commonest way to write the name, by words and by the gap before its last.
    """
    from core.columns import picked, series, spell

    entries = np.arange(len(corpus.vocabulary), dtype=np.uint32)

    def written(start: Array, width: Array) -> Array:
        last_gap = (corpus.kinds(start + width - 1) * (width > 1)).astype(np.uint64)
        return scramble(hash_spans(corpus.words, entries, start, start + width) + last_gap)

    way, example = group_hashes(corpus.in_turns(written, start, width))
    example = example[np.lexsort((example, -count_values(way, len(example)), group[example]))]
    example = np.sort(example[firsts(group[example])])
    widths = width[example].astype(np.int16)
    positions = ranges(start[example], start[example] + widths)
    words, gaps = (corpus.in_turns(c.take, positions) for c in (corpus.words, corpus.gaps))
    later = np.ones(len(positions), np.uint8)
    later[offsets(widths)[:-1]] = 0
    vocabulary = corpus.vocabulary
    keys = series(["", " "]).gather(later) + picked(vocabulary.keys, vocabulary.key[words])
    texts = picked(corpus.separators.text, gaps * later) + picked(vocabulary.reading, words)
    labels = spell(texts, widths).str.replace_all(r"\s+", " ").str.replace_all("- ", "-")
    order = np.argsort(group[example])
    return spell(keys, widths).gather(order), labels.gather(order), widths[order]


def table_of(
    corpus: Corpus, keys: Strings, label: Strings, width: Array, position: Array, name: Array
) -> Mentions:
    """Mentions are given in the order of the text, the longer first."""
    stop = position + width.take(name)
    inside = np.zeros(len(name), bool)
    inside[1:] = np.maximum.accumulate(stop)[:-1] >= stop[1:]
    del stop
    counts = count_values(name, len(keys))
    name_starts = offsets(counts)
    by_name = stable_order(name).astype(np.min_scalar_type(-len(name) - 1))
    opens = firsts(corpus.documents_of(position)[by_name])
    opens[name_starts[:-1]] = True
    return Mentions(
        keys=keys,
        label=label,
        width=width,
        documents=np.add.reduceat(opens, name_starts[:-1], dtype=np.int32).astype(np.int64),
        alone=counts - count_values(name[inside], len(keys)),
        name_starts=name_starts,
        by_name=by_name,
        position=position,
        name=name,
        inside=inside,
    )
