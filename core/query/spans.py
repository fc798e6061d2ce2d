"""Find words in a row, as stretches of positions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Array, distinct, mask_of
from core.corpus.corpus import Corpus
from core.corpus.vocabulary import Vocabulary
from core.query.tree import Word
from core.query.words import entries_for, entries_for_halves


class Spans(NamedTuple):
    """Stretches, ordered by start. ``label`` is 0 for the query, and n for the nth added name."""

    start: Array
    stop: Array
    label: Array

    @classmethod
    def of(cls, start: Array, stop: Array, label: int = 0) -> Self:
        return cls(start, stop, np.full(len(start), label, np.int8))

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        parts = [part for part in parts if len(part.start)]
        if len(parts) == 1:
            return parts[0]
        if not parts:
            return cls.of(*np.empty((2, 0), np.int64))
        spans = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return spans.only(np.argsort(spans.start, kind="stable"))

    def only(self, chosen: Array | slice) -> Self:
        return type(self)(self.start[chosen], self.stop[chosen], self.label[chosen])

    def merged(self) -> Self:
        """Make overlapping spans one, under the lowest of their labels."""
        if (self.start[1:] >= self.stop[:-1]).all():
            return self
        fresh = self.start[1:] >= np.maximum.accumulate(self.stop)[:-1]
        opens = np.flatnonzero(np.append(True, fresh))
        stops = np.maximum.reduceat(self.stop, opens)
        return type(self)(self.start[opens], stops, np.minimum.reduceat(self.label, opens))

    def inside(self, outer: Self, strictly: bool = False) -> Array:
        """Which spans lie within one of some others; ``strictly``, within a longer one."""
        if not len(outer.start):
            return np.zeros(len(self.start), bool)
        reach = np.append(0, np.maximum.accumulate(outer.stop))
        from_here = reach[np.searchsorted(outer.start, self.start, "right")]
        if not strictly:
            return from_here >= self.stop
        from_before = reach[np.searchsorted(outer.start, self.start)]
        return (from_here > self.stop) | (from_before >= self.stop)

    def pairs(self) -> Array:
        return np.column_stack([self.start, self.stop])


class Entries:
    """A set of vocabulary entries, to be looked for among many words."""

    def __init__(self, vocabulary: Vocabulary, entries: Array) -> None:
        self.entries, self.count = entries, int(vocabulary.count[entries].sum())
        # The vocabulary is sorted, so a word's forms, or a prefix's words, are a few runs.
        # Comparing with those is several times as fast as looking each word up in a table.
        edges = [0, *(np.flatnonzero(np.diff(entries) != 1) + 1).tolist(), len(entries)]
        few = len(entries) > 0 and len(edges) <= 5
        self._runs = [(int(entries[a]), b - a) for a, b in pairwise(edges)] if few else []
        self._table = None if few else mask_of(entries, len(vocabulary))

    def among(self, words: Array) -> Array:
        """Which of the words are in the set."""
        if self._table is not None:
            return self._table.take(words, mode="clip")
        tests = (words == a if size == 1 else words - a < size for a, size in self._runs)
        found = next(tests)
        for test in tests:
            found |= test
        return found


class Row:
    """One entry of each set in a row. An entry of ``halves[i]`` is sets i and i + 1 at once.

    Only the rarest word is scanned for. Its positions then grow to the left and right.
    """

    def __init__(
        self, vocabulary: Vocabulary, singles: Sequence[Array], halves: Sequence[Array] = ()
    ) -> None:
        self.singles = [Entries(vocabulary, entries) for entries in singles]
        self._steps = {(i, i + 1): entries for i, entries in enumerate(self.singles)}
        self._steps |= {(i, i + 2): Entries(vocabulary, e) for i, e in enumerate(halves) if len(e)}
        rarest = int(np.argmin([entries.count for entries in self.singles]))
        self._first = [step for step in self._steps if step[0] <= rarest < step[1]]
        entries = np.concatenate([self._steps[step].entries for step in self._first])
        self.anchors = Entries(vocabulary, distinct(entries))

    @classmethod
    def of(cls, vocabulary: Vocabulary, words: Sequence[Word]) -> Self:
        """Query words, in either reading."""
        singles = [entries_for(vocabulary, word) for word in words]
        return cls(
            vocabulary, singles, [entries_for_halves(vocabulary, *w) for w in pairwise(words)]
        )

    def find(self, words: Array, anchors: Array | None = None) -> Spans:
        """``anchors`` are the positions of the rarest word, if they are known already."""
        at = np.flatnonzero(self.anchors.among(words)) if anchors is None else anchors
        if len(self._first) == 1:
            return Spans.together(list(self._grow(words, *self._first[0], at, 1)))
        starts = {step: at[self._steps[step].among(words.take(at))] for step in self._first}
        return Spans.together([s for a in starts for s in self._grow(words, *a, starts[a], 1)])

    def _grow(
        self, words: Array, first: int, last: int, start: Array, width: int
    ) -> Iterator[Spans]:
        """The empty word that closes each document is in no set, and stops all growth."""
        if not len(start) or (first, last) == (0, len(self.singles)):
            yield Spans.of(start, start + width)
            return
        beside = words.take(start - 1 if first else start + width)
        for (a, b), entries in self._steps.items():
            if b == first if first else a == last:
                held = start.compress(entries.among(beside)) - bool(first)
                yield from self._grow(words, min(a, first), max(b, last), held, width + 1)


def find_words(corpus: Corpus, words: Sequence[Word], documents: Array | None = None) -> Spans:
    """Where some words stand in a row, in either reading."""
    return _find(corpus, Row.of(corpus.vocabulary, words), documents)


def find_entries(corpus: Corpus, singles: Sequence[Array], documents: Array | None = None) -> Spans:
    """Where one entry of each set stands in a row."""
    return _find(corpus, Row(corpus.vocabulary, list(map(distinct, singles))), documents)


def _find(corpus: Corpus, row: Row, documents: Array | None) -> Spans:
    return row.find(corpus.words, corpus.positions_of(row.anchors.entries, documents))
