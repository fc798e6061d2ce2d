"""The printed text of many stretches at once. One at a time, a long export would take minutes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core.arrays import Array, offsets, ranges
from core.corpus.corpus import Corpus
from core.query.pieces import pieces
from core.storage import Strings

LINE_REACH = 10


class Quoted:
    """The stretches from each of ``firsts`` to each of ``lasts``, end to end as one text."""

    def __init__(self, corpus: Corpus, firsts: Array, lasts: Array) -> None:
        positions = ranges(firsts, lasts)
        gaps, words = corpus.gaps.take(positions), corpus.words.take(positions)
        spelled = [
            _spelled(corpus.separators.text, gaps),
            _spelled(corpus.vocabulary.printed, words),
        ]
        self.text = "".join(np.column_stack(spelled).ravel().tolist())
        lengths = [corpus.separators.length.take(gaps), corpus.vocabulary.length.take(words)]
        self._edges = offsets(np.column_stack(lengths).ravel())
        self._shift = offsets(lasts - firsts)[:-1] - firsts

    def opening(self, positions: Array, stretches: Array | slice = slice(None)) -> Array:
        """Where in the text the words at some positions start, each in its own stretch."""
        return self._edges[2 * (positions + self._shift[stretches]) + 1]

    def closing(self, stops: Array, stretches: Array | slice = slice(None)) -> Array:
        """Where the words before some positions end."""
        return self._edges[2 * (stops + self._shift[stretches])]


def concordance_lines(corpus: Corpus, starts: Array, stops: Array) -> Iterator[dict[str, Any]]:
    """Each span as printed, on one line with the words beside it, and its place in its document."""
    owners = corpus.document_at(starts)
    firsts = np.maximum(starts - LINE_REACH, corpus.starts[owners])
    lasts = np.minimum(stops + LINE_REACH, corpus.starts[owners + 1])
    quoted, catalogue = Quoted(corpus, firsts, lasts), corpus.catalogue
    cuts = (
        quoted.opening(firsts),
        quoted.opening(starts),
        quoted.closing(stops),
        quoted.closing(lasts),
    )
    sources = {
        d: {"document": catalogue.id[d], "date": catalogue.date(d), "title": catalogue.title[d]}
        for d in set(owners.tolist())
    }
    text, columns = quoted.text, (owners, _characters_before(corpus, starts, owners), *cuts)
    for owner, start, a, b, c, d in zip(*(column.tolist() for column in columns), strict=True):
        yield {
            **sources[owner],
            "start": start,
            "end": start + c - b,
            "left": " ".join(text[a:b].split()),
            "match": " ".join(text[b:c].split()),
            "right": " ".join(text[c:d].split()),
        }


def _characters_before(corpus: Corpus, positions: Array, owners: Array) -> Array:
    """Where each word starts in the printed text of its document."""
    before = np.empty(len(positions), np.int64)
    for piece in pieces(corpus, np.unique(owners)):
        firsts, lasts = corpus.starts[piece.documents], corpus.starts[piece.documents + 1]
        gaps = np.concatenate([corpus.gaps[a:b] for a, b in zip(firsts, lasts, strict=True)])
        ends = offsets(
            corpus.separators.length.take(gaps) + corpus.vocabulary.length.take(piece.words)
        )
        here = np.flatnonzero((owners >= piece.documents[0]) & (owners <= piece.documents[-1]))
        own = piece.documents.searchsorted(owners[here])
        opening = piece.starts[own]
        before[here] = ends[opening + positions[here] - firsts[own]] - ends[opening]
    return before + corpus.separators.length.take(corpus.gaps.take(positions))


def _spelled(strings: Strings, numbers: Array) -> Array:
    used, inverse = np.unique(numbers, return_inverse=True)
    return np.array(strings.take(used), object)[inverse]
