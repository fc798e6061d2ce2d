"""Find phrases and proximity matches as stretches of positions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Array, distinct, joined, mask_of
from core.corpus.corpus import Corpus
from core.query.tree import Word
from core.query.words import entries_for, entries_for_halves


class Spans(NamedTuple):
    """Stretches in order of their starts. ``label`` is 0 for the query, n for the nth added name."""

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
        spans = cls(*(joined([part[column] for part in parts]) for column in range(3)))
        return spans.only(np.argsort(spans.start, kind="stable"))

    def only(self, chosen: Array | slice) -> Self:
        return type(self)(self.start[chosen], self.stop[chosen], self.label[chosen])

    def merged(self) -> Self:
        """Make overlapping spans one, under the lowest of their labels."""
        reach = np.maximum.accumulate(self.stop)
        fresh = self.start[1:] >= reach[:-1]
        if fresh.all():
            return self
        opens = np.flatnonzero(np.append(True, fresh))
        stops, labels = (
            np.maximum.reduceat(self.stop, opens),
            np.minimum.reduceat(self.label, opens),
        )
        return type(self)(self.start[opens], stops, labels)

    def inside(self, outer: Self, strictly: bool = False) -> Array:
        """Which spans lie within one of some others; ``strictly``, within a longer one."""
        if not len(outer.start):
            return np.zeros(len(self.start), bool)
        reach = np.append(0, np.maximum.accumulate(outer.stop))
        from_here = reach[np.searchsorted(outer.start, self.start, "right")]
        if not strictly:
            return from_here >= self.stop
        return (from_here > self.stop) | (
            reach[np.searchsorted(outer.start, self.start)] >= self.stop
        )

    def pairs(self) -> Array:
        return np.column_stack([self.start, self.stop])


def find_words(corpus: Corpus, words: Sequence[Word], documents: Array | None = None) -> Spans:
    """Where some words stand in a row, in either reading."""
    vocabulary = corpus.vocabulary
    singles = [entries_for(vocabulary, word) for word in words]
    halves = [entries_for_halves(vocabulary, a, b) for a, b in zip(words, words[1:], strict=False)]
    return find_entries(corpus, singles, documents, halves)


def find_entries(
    corpus: Corpus,
    singles: Sequence[Array],
    documents: Array | None = None,
    halves: Sequence[Array] = (),
) -> Spans:
    """Where one entry of each set stands in a row; ``halves[i]`` stand for sets i and i + 1 at once.

    Only the rarest word is scanned for. Its positions then grow to the left and right.
    """
    size = len(corpus.vocabulary)
    steps = {(i, i + 1): entries for i, entries in enumerate(singles)}
    steps |= {(i, i + 2): entries for i, entries in enumerate(halves) if len(entries)}
    rarest = int(np.argmin([corpus.vocabulary.count[entries].sum() for entries in singles]))
    anchors = [step for step in steps if step[0] <= rarest < step[1]]
    found = corpus.positions_of(distinct(np.concatenate([steps[a] for a in anchors])), documents)
    if len(steps) == 1:
        return Spans.of(found, found + 1)
    masks = {step: mask_of(entries, size) for step, entries in steps.items()}

    def grow(first: int, last: int, start: Array, width: int) -> Iterator[Spans]:
        if not len(start) or (first, last) == (0, len(singles)):
            yield Spans.of(start, start + width)
            return
        for (a, b), mask in masks.items():
            if first and b == first:
                yield from grow(a, last, start[mask[corpus.words[start - 1]]] - 1, width + 1)
            elif not first and a == last:
                yield from grow(first, b, start[mask[corpus.words[start + width]]], width + 1)

    at_anchor = corpus.words[found]
    return Spans.together([s for a in anchors for s in grow(*a, found[masks[a][at_anchor]], 1)])


def find_near(corpus: Corpus, parts: Sequence[Spans], distance: int) -> Spans:
    """Stretches with a span of each part, and at most ``distance`` other words.

    Each part needs a span of its own. Of stretches that overlap, the one that ends first is kept.
    """
    if not all(len(part.start) for part in parts):
        return Spans.together([])
    longest = distance + sum(int((part.stop - part.start).max()) for part in parts)
    ends = [Spans(*(np.append(column, np.iinfo(np.int32).max << 8) for column in (p.start, p.stop)),
                  np.append(p.label, 0)) for p in parts]  # fmt: skip
    start = distinct(np.concatenate([part.start for part in parts]))
    for part in sorted(ends, key=lambda part: len(part.start)):
        start = start[part.start[np.searchsorted(part.start, start)] < start + longest]

    # For each subset of the parts: where it ends at the earliest, its words, and its label.
    nothing = np.zeros(len(start), np.int64)
    best = {0: (start, nothing, nothing)}
    for subset in range(1, 1 << len(parts)):
        for index, part in enumerate(ends):
            if subset >> index & 1:
                stop, words, label = best[subset ^ 1 << index]
                at = np.minimum(np.searchsorted(part.start, stop), len(part.start) - 1)
                option = (
                    part.stop[at],
                    words + part.stop[at] - part.start[at],
                    np.maximum(label, part.label[at]),
                )
                held = best.setdefault(subset, option)
                earlier = option[0] < held[0]
                stop, words, label = (
                    np.where(earlier, *both) for both in zip(option, held, strict=True)
                )
                best[subset] = (stop, words, label)
    stop, words, label = best[(1 << len(parts)) - 1]
    fits = (stop - start - words <= distance) & (
        stop < corpus.starts[corpus.document_at(start) + 1]
    )
    found = Spans(start[fits], stop[fits], label[fits].astype(np.int8))
    found = found.only(np.lexsort((-found.start, found.stop)))
    kept, free = [], -1
    for index, (first, last) in enumerate(found.pairs().tolist()):
        if first >= free:
            kept.append(index)
            free = last
    return found.only(np.array(kept, np.int64))
