"""Exact counts over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus

INTERVALS = {"month": 1, "year": 12, "decade": 120}


class Timeline:
    """The intervals in which some documents of some corpora fall.

    An interval with no document is a gap, and has no row. A document whose date is wider than an
    interval is in none, and is counted apart like the undated.
    """

    def __init__(self, parts: Sequence[tuple[Corpus, Array]], interval: str = "year") -> None:
        self.interval, width = interval, INTERVALS[interval]
        first, last, self._scope, sizes = (
            np.concatenate(column)
            for column in zip(
                *((c.catalogue.first_day, c.catalogue.last_day, s, c.sizes) for c, s in parts),
                strict=True,
            )
        )
        opening, closing = ((d // 10000 * 12 + d // 100 % 100 - 1) // width for d in (first, last))
        self._undated, self._wide = first == 0, (first > 0) & (opening != closing)
        self._placed = self._scope & (first > 0) & ~self._wide
        steps, self._bin = np.unique(opening[self._placed], return_inverse=True)
        self.months = steps * width
        self.words = self.sum([sizes])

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
            for a, b in zip(months, months[1:], strict=False)
            if b - a > width
        ]

    def _when(self, month: int) -> dict[str, Any]:
        year, within = divmod(month, 12)
        if self.interval == "month":
            return {"year": year, "month": within + 1, "date": f"{year:04}-{within + 1:02}"}
        return {"year": year, "date": f"{year:04}" + "s" * (self.interval == "decade")}


def frequency(corpus: Corpus, starts: Array, documents: Array | None = None) -> dict[str, Any]:
    """The timeline of some sorted positions: by year, or by month in a short collection."""
    catalogue = corpus.catalogue
    scope = np.ones(len(catalogue), bool) if documents is None else documents
    short = catalogue.dated_by_month and catalogue.years and np.ptp(catalogue.years) < 4
    timeline = Timeline([(corpus, scope)], "month" if short else "year")
    counts = corpus.count_by_document(starts)
    rows = timeline.rows([counts > 0], [counts])
    return {"interval": timeline.interval, "timeline": rows, "gaps": timeline.gaps()}
