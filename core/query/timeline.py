"""Exact counts over time."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from core.arrays import Array
from core.corpus.catalogue import Catalogue
from core.corpus.corpus import Corpus

INTERVALS = {"month": 1, "year": 12, "decade": 120}


class Timeline:
    """The intervals in which some documents of some corpora fall.

    An interval with no document is a gap, and has no row. A document whose date is wider than an
    interval is in none, and is counted apart like the undated.
    """

    def __init__(self, parts: Sequence[tuple[Corpus, Array]], interval: str = "year") -> None:
        self.interval, width = interval, INTERVALS[interval]
        self._scope = np.concatenate([scope for _, scope in parts])
        opening, closing = np.hstack([_months(corpus.catalogue) for corpus, _ in parts]) // width
        self._undated, self._wide = opening < 0, opening != closing
        self._placed = self._scope & ~self._undated & ~self._wide
        held = np.bincount(opening[self._placed]) > 0
        self._bin = (np.cumsum(held) - 1)[opening[self._placed]]
        self.months = np.flatnonzero(held) * width
        self.words = self.sum([corpus.sizes for corpus, _ in parts])

    def sum(self, values: Sequence[Array]) -> Array:
        """Sum a value of each document, given corpus by corpus, for each interval."""
        placed = np.concatenate(values)[self._placed]
        return np.bincount(self._bin, placed, len(self.months)).astype(np.int64)

    def rows(
        self, documents: Sequence[Array], occurrences: Sequence[Array]
    ) -> list[dict[str, Any]]:
        found = self.sum(occurrences)
        columns = (
            self.months,
            self.sum(documents),
            found,
            found * 1e6 / np.maximum(self.words, 1),
            self.words,
        )
        return [
            self._when(month)
            | {"documents": count, "occurrences": hits, "per_million": rate, "words": words}
            for month, count, hits, rate, words in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def apart(self, documents: Sequence[Array], occurrences: Sequence[Array]) -> dict[str, Any]:
        found, counts = np.concatenate(documents), np.concatenate(occurrences)
        return {
            name: {"documents": int(found[mask].sum()), "occurrences": int(counts[mask].sum())}
            for name, mask in (("undated", self._undated), ("imprecise", self._wide))
        }

    def gaps(self) -> list[dict[str, Any]]:
        """The stretches between rows, which have no documents."""
        width, months = INTERVALS[self.interval], self.months.tolist()
        return [
            {
                "start": self._when(a + width)["date"],
                "end": self._when(b - width)["date"],
                "span": [(a + width) / 12, b / 12],
            }
            for a, b in pairwise(months)
            if b - a > width
        ]

    def _when(self, month: int) -> dict[str, Any]:
        year, within = divmod(month, 12)
        if self.interval == "month":
            return {"year": year, "month": within + 1, "date": f"{year:04}-{within + 1:02}"}
        return {"year": year, "date": f"{year:04}" + "s" * (self.interval == "decade")}


@lru_cache(maxsize=16)
def _months(catalogue: Catalogue) -> Array:
    """The first and the last month of each document's date, counted from year 0; -1 if undated."""
    days = np.array([catalogue.first_day, catalogue.last_day])
    return (days // 10000 * 12 + days // 100 % 100 - 1).astype(np.int32)


def frequency(corpus: Corpus, starts: Array, documents: Array | None = None) -> dict[str, Any]:
    """The timeline of some sorted positions: by year, or by month in a short collection."""
    catalogue = corpus.catalogue
    scope = np.ones(len(catalogue), bool) if documents is None else documents
    short = catalogue.dated_by_month and catalogue.years and np.ptp(catalogue.years) < 4
    timeline = Timeline([(corpus, scope)], "month" if short else "year")
    counts = corpus.count_by_document(starts)
    rows = timeline.rows([counts > 0], [counts])
    return {"interval": timeline.interval, "timeline": rows, "gaps": timeline.gaps()}
