"""Set a document for reading: the text as printed, with hits marked and repairs noted."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
from django.utils.safestring import mark_safe

from core.arrays import Array
from core.corpus.corpus import Corpus
from fokas.search import Search

Marks = list[list[int]]


def asked_marks(given: Mapping[str, Any]) -> Marks:
    """A passage's own link names its characters, so that it holds after a rebuild."""
    ends = [given.get(name, "") for name in ("start", "end")]
    usable = all(end.isdecimal() and len(end) < 12 for end in ends)
    return [list(map(int, ends))] if usable and int(ends[0]) < int(ends[1]) else []


def character_marks(corpus: Corpus, document: int, spans: Array) -> Marks:
    places = corpus.characters(corpus.starts[document], corpus.starts[document + 1])
    spans = spans - corpus.starts[document]
    marks: Marks = np.column_stack([places[spans[:, 0], 0], places[spans[:, 1] - 1, 1]]).tolist()
    return marks


def typeset(corpus: Corpus, document: int, marks: Marks) -> dict[str, Any]:
    """The document as HTML. A mark covers whole words; a repaired word carries its reading."""
    first, last = int(corpus.starts[document]), int(corpus.starts[document + 1])
    pieces = corpus.pieces(first, last)
    # A word has no character that HTML gives a meaning; only gaps need escaping.
    gaps = {gap: escape(gap, quote=False) for gap in set(pieces[::2])}
    pieces[::2] = map(gaps.__getitem__, pieces[::2])
    vocabulary, words = corpus.vocabulary, corpus.words[first:last]
    repaired = np.flatnonzero(vocabulary.key[words] != vocabulary.printed_key[words])
    for at, reading in zip(
        repaired.tolist(), vocabulary.reading.take(words[repaired]), strict=True
    ):
        printed = escape(pieces[2 * at + 1])
        pieces[2 * at + 1] = (
            f'<span class="repaired" data-reading="{escape(reading)}">{printed}</span>'
        )
    places, ends = corpus.characters(first, last), np.array(marks, np.int64).reshape(-1, 2)
    opening = np.searchsorted(places[:, 1], ends[:, 0], "right")
    closing = np.searchsorted(places[:, 0], ends[:, 1]) - 1
    for number, (a, b) in enumerate(zip(opening.tolist(), closing.tolist(), strict=True), 1):
        if a <= b:
            pieces[2 * a + 1] = f'<mark id="hit-{number}" tabindex="-1">{pieces[2 * a + 1]}'
            pieces[2 * b + 1] += "</mark>"
    return {"html": mark_safe("".join(pieces)), "repairs": len(repaired)}


def neighbours(search: Search, sort: str, document: int) -> dict[str, Any]:
    """Where a document of the first collection stands among the results."""
    rows = search.ordered(sort)
    places = np.flatnonzero((rows == (0, document)).all(axis=1))
    if not len(places):
        return {}
    at = int(places[0])
    before, after = (
        next(search.results(rows[max(n, 0) : n + 1], snippets=1), None) for n in (at - 1, at + 1)
    )
    return {"place": at + 1, "count": len(rows), "previous": before, "next": after}
