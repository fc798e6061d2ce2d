"""The concordance of a search: a line for each occurrence."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core.arrays import Array, blocks, distinct, offsets
from core.errors import Mistake
from core.query.quoting import concordance_lines
from fokas.search import Part, Search

# Sorting by context holds every occurrence in memory at once.
MOST_SORTED = 5_000_000
SORT_DEPTH = 4
_BATCH = 20_000


def concordance(
    search: Search, sort: str, first: int = 0, size: int | None = None
) -> Iterator[dict[str, Any]]:
    """Lines in the order of their documents, or by the words to one side, nearest first."""
    last = min(search.occurrences, first + size) if size else search.occurrences
    if first >= last:
        return iter(())
    if sort not in ("left", "right"):
        return _lines(search, _by_document(search, sort, first, last))
    if search.occurrences > MOST_SORTED:
        raise Mistake(
            f"There are {search.occurrences:,} lines, and at most {MOST_SORTED:,} can be sorted "
            "by context. Sort by date, or narrow the search."
        )
    return _lines(search, _by_context(search, sort, first, last))


def _lines(search: Search, batches: Iterator[Array]) -> Iterator[dict[str, Any]]:
    """Each batch has a row for each occurrence: its part, start and stop."""
    slugs = [part.archive.collection.slug for part in search.parts]
    for rows in batches:
        made = [
            concordance_lines(part.corpus, *rows[rows[:, 0] == number, 1:].T)
            for number, part in enumerate(search.parts)
        ]
        for number in rows[:, 0].tolist():
            line = next(made[number])
            line["collection"] = slugs[number]
            yield line


def _by_document(search: Search, sort: str, first: int, last: int) -> Iterator[Array]:
    """The counts say which documents hold the lines asked for, and only those are read."""
    documents = search.ordered(sort)
    counts = np.zeros(len(documents), np.int64)
    for number, part in enumerate(search.parts):
        own = documents[:, 0] == number
        counts[own] = part.hits.counts()[documents[own, 1]]
    bounds = offsets(counts)
    for block in blocks(first, last, _BATCH):
        lines = np.arange(block.start, block.stop)
        places = bounds.searchsorted(lines, "right") - 1
        rows = np.column_stack([documents[places], lines - bounds[places]])
        for number, part in enumerate(search.parts):
            own = rows[:, 0] == number
            holders, nth = rows[own, 1:].T
            spans = part.hits.occurrences_in(holders)
            rows[own, 1:] = spans.pairs()[
                spans.start.searchsorted(part.corpus.starts[holders]) + nth
            ]
        yield rows


def _by_context(search: Search, side: str, first: int, last: int) -> Iterator[Array]:
    """At each depth, the lines that can no longer be among those asked for are set aside."""
    tables = [p.hits.occurrences_in(np.flatnonzero(p.hits.documents)).pairs() for p in search.parts]
    rank = np.zeros(search.occurrences, np.int64)
    for depth in range(SORT_DEPTH):
        keys = [
            _beside(p, spans, side, depth) for p, spans in zip(search.parts, tables, strict=True)
        ]
        rank = (rank << 32) + _alphabetical(search, keys)
        lowest, highest = np.partition(rank, [first, last - 1])[[first, last - 1]]
        passed, kept = int((rank < lowest).sum()), (rank >= lowest) & (rank <= highest)
        first, last = first - passed, last - passed
        masks = np.split(kept, np.cumsum([len(spans) for spans in tables])[:-1])
        tables = [spans[mask] for spans, mask in zip(tables, masks, strict=True)]
        rank = np.unique(rank[kept], return_inverse=True)[1]
    numbers = np.repeat(np.arange(len(tables)), [len(spans) for spans in tables])
    spans, order = np.concatenate(tables), np.argsort(rank, kind="stable")
    for block in blocks(first, last, _BATCH):
        yield np.column_stack([numbers[order[block]], spans[order[block]]])


def _beside(part: Part, spans: Array, side: str, depth: int) -> Array:
    """The key that stands ``depth`` words away from each span; 0 past its document's end."""
    words, inside = part.corpus.words, np.ones(len(spans), bool)
    for step in range(depth + 1):
        found = words.take(
            spans[:, 0] - 1 - step if side == "left" else spans[:, 1] + step, mode="wrap"
        )
        inside &= found > 0
    return part.corpus.vocabulary.key.take(found) * inside


def _alphabetical(search: Search, keys: list[Array]) -> Array:
    """The keys of several collections, as numbers that sort as their words do."""
    if len(keys) == 1:
        return keys[0]
    used = list(map(distinct, keys))
    spelled = [
        p.corpus.vocabulary.keys.take(own) for p, own in zip(search.parts, used, strict=True)
    ]
    place = {word: n for n, word in enumerate(sorted({w for words in spelled for w in words}))}
    return np.concatenate(
        [
            np.array([place[word] for word in words], np.int64)[own.searchsorted(every)]
            for words, own, every in zip(spelled, used, keys, strict=True)
        ]
    )
