"""Printed text around some words, to show as evidence."""

from typing import Any

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus


def excerpt(corpus: Corpus, start: int, stop: int, spans: Array) -> dict[str, Any]:
    """The printed text of some positions, with the character range of each span inside it."""
    pieces = corpus.pieces(start, stop + 1)
    closing = pieces[-2].split(maxsplit=1)[0][:3] if pieces[-2][:1].strip() else ""
    places = corpus.characters(start, stop) - len(pieces[0])
    inside = spans[(spans[:, 1] > start) & (spans[:, 0] < stop)].clip(start, stop) - start
    marks = np.column_stack([places[inside[:, 0], 0], places[inside[:, 1] - 1, 1]])
    return {"text": "".join(pieces[1:-2]) + closing, "marks": marks.tolist()}


def passage(corpus: Corpus, *spans: tuple[int, int], reach: int = 30) -> dict[str, Any]:
    """The sentence that holds some spans of one document, with where it comes from."""
    marked = np.array(sorted(spans))
    start, stop = corpus.sentence(int(marked.min()), int(marked.max()), reach)
    return source(corpus, *marked[0]) | excerpt(corpus, start, stop, marked)


def source(corpus: Corpus, start: int, stop: int) -> dict[str, Any]:
    """The document of a span, and the span's place in its printed text."""
    document = int(corpus.document_at(np.array(start)))
    before = slice(corpus.starts[document], stop)
    gaps = corpus.separators.length.take(corpus.gaps[before])
    words = corpus.vocabulary.length.take(corpus.words[before])
    end, width = int(gaps.sum() + words.sum()), stop - start
    return {
        "document": corpus.catalogue.id[document],
        "date": corpus.catalogue.date(document),
        "title": corpus.catalogue.title[document],
        "start": end - int(words[-width:].sum() + gaps[len(gaps) - width + 1 :].sum()),
        "end": end,
    }


def concordance_line(corpus: Corpus, start: int, stop: int, width: int = 10) -> dict[str, Any]:
    """A span as printed, with ``width`` words on each side, on one line."""
    document = int(corpus.document_at(np.array(start)))
    first = max(int(corpus.starts[document]), start - width)
    pieces = corpus.pieces(first, min(int(corpus.starts[document + 1]), stop + width))
    opening, closing = 2 * (start - first) + 1, 2 * (stop - first)
    parts = {"left": pieces[1:opening], "match": pieces[opening:closing], "right": pieces[closing:]}
    return source(corpus, start, stop) | {
        name: " ".join("".join(part).split()) for name, part in parts.items()
    }
