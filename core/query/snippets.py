"""The passages that are shown for each document found."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core.arrays import Array, offsets, ranges
from core.corpus.corpus import Corpus
from core.query.quoting import Quoted
from core.query.spans import Spans

REACH = 16
# Passages are chosen among this many of a document's marks, and the first mark of each name.
_CONSIDERED = 200


def snippets_in(
    corpus: Corpus, documents: Array, marks: Spans, most: int
) -> Iterator[list[dict[str, Any]]]:
    """For each document, up to ``most`` passages, best first; its opening if it has no mark."""
    bounds = (marks.start.searchsorted(corpus.starts[documents + n]).tolist() for n in (0, 1))
    windows = [
        _windows(corpus, document, marks.only(slice(a, b)), most)
        for document, a, b in zip(documents.tolist(), *bounds, strict=True)
    ]
    firsts, lasts = np.array([w for own in windows for w in own], np.int64).reshape(-1, 2).T
    passages = _passages(corpus, firsts, lasts, marks)
    return ([next(passages) for _ in own] for own in windows)


def _windows(corpus: Corpus, document: int, marks: Spans, most: int) -> list[tuple[int, int]]:
    """The passages where most different words are marked, but first one for each name."""
    first, last = int(corpus.starts[document]), int(corpus.starts[document + 1]) - 1
    if not len(marks.start):
        return [(first, min(first + 2 * REACH, last))] if last > first else []
    starts = marks.start[:_CONSIDERED]
    keys, variety = corpus.keys_at(starts), np.zeros(len(starts), int)
    for step in (1, 2, 3):
        company = (starts[step:] - starts[:-step] < REACH) & (keys[step:] != keys[:-step])
        variety[:-step] += company
    order = np.argsort(-variety, kind="stable")
    if marks.label.any():
        order = np.append(order, np.arange(len(order), len(marks.start)))
        leading = np.sort(np.unique(marks.label[order], return_index=True)[1])
        order = np.append(order[leading], order[:_CONSIDERED])
    windows: list[tuple[int, int]] = []
    for index in order.tolist():
        a, b = int(marks.start[index]) - REACH, int(marks.stop[index]) + REACH
        if all(b <= c or d <= a for c, d in windows):
            windows.append((max(a, first), min(b, last)))
        if len(windows) == most:
            break
    return windows


def _passages(
    corpus: Corpus, firsts: Array, lasts: Array, marks: Spans
) -> Iterator[dict[str, Any]]:
    """Each window's text, with the punctuation that closes it, and its marks in code points."""
    quoted = Quoted(corpus, firsts, lasts + 1)
    opening = quoted.opening(firsts)
    a, b = marks.stop.searchsorted(firsts, "right"), marks.start.searchsorted(lasts)
    inside, window = marks.only(ranges(a, b)), np.repeat(np.arange(len(firsts)), b - a)
    ends = [
        quoted.opening(np.maximum(inside.start, firsts[window]), window) - opening[window],
        quoted.closing(np.minimum(inside.stop, lasts[window]), window) - opening[window],
    ]
    places, bounds = np.column_stack(ends).tolist(), offsets(b - a)
    columns = (opening, quoted.closing(lasts), quoted.opening(lasts), bounds[:-1], bounds[1:])
    for start, stop, following, m, n in zip(*(c.tolist() for c in columns), strict=True):
        gap = quoted.text[stop:following][:3]
        closing = gap.split()[0] if gap[:1].strip() else ""
        yield {"text": quoted.text[start:stop] + closing, "marks": places[m:n]}
