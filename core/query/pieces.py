"""Documents read a few at a time, so that a search needs little memory however much it finds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import Array, distinct, offsets
from core.corpus.corpus import Corpus
from core.query.spans import Spans

WORDS_PER_PIECE = 1 << 20


class Piece(NamedTuple):
    """Some documents end to end. The nth has the words from ``starts[n]`` to ``starts[n + 1]``."""

    documents: Array
    starts: Array
    words: Array

    def counts(self, positions: Array) -> Array:
        """How many of some sorted positions lie in each document."""
        bounds = positions.searchsorted(self.starts)
        return bounds[1:] - bounds[:-1]

    def count_marked(self, marked: Array) -> Array:
        """How many places of a mask lie in each document. Counting bits spares listing them."""
        bits = np.zeros(len(marked) // 64 + 1, "<u8")
        packed = np.packbits(marked, bitorder="little")
        bits.view(np.uint8)[: len(packed)] = packed
        word, bit = np.divmod(self.starts, 64)
        lower = (np.uint64(1) << bit.astype(np.uint64)) - np.uint64(1)
        return np.diff(offsets(np.bitwise_count(bits))[word] + np.bitwise_count(bits[word] & lower))

    def keep(self, spans: Spans, documents: Array) -> Spans:
        """The spans in some of the documents, given as a mask."""
        if documents.all() or not len(spans.start):
            return spans
        return spans.only(np.repeat(documents, self.counts(spans.start)))

    def placed(self, spans: Spans, corpus: Corpus) -> Spans:
        """The same spans, at their positions in the corpus."""
        shift = np.repeat(
            corpus.starts[self.documents] - self.starts[:-1], self.counts(spans.start)
        )
        return Spans(spans.start + shift, spans.stop + shift, spans.label)


def pieces(corpus: Corpus, documents: Array) -> Iterator[Piece]:
    """Cut some documents, given as sorted numbers, into pieces. No document is cut."""
    firsts, lasts = corpus.starts[documents], corpus.starts[documents + 1]
    starts = offsets(lasts - firsts)
    cuts = distinct(starts.searchsorted([*range(0, starts[-1], WORDS_PER_PIECE), starts[-1]]))
    for a, b in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
        breaks = a + 1 + np.flatnonzero(firsts[a + 1 : b] != lasts[a : b - 1])
        ends = [firsts[a], *firsts[breaks].tolist()], [*lasts[breaks - 1].tolist(), lasts[b - 1]]
        runs = [corpus.words[first:last] for first, last in zip(*ends, strict=True)]
        words = runs[0] if len(runs) == 1 else np.concatenate(runs)
        yield Piece(documents[a:b], starts[a : b + 1] - starts[a], words)
