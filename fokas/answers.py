"""What a search answers, as JSON. Pages, the API and the command all call these."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.arrays import Array, mask_of
from core.corpus.periods import Periods
from core.corpus.scope import check_field
from core.errors import Mistake
from core.query import collocates
from core.query.timeline import Timeline
from fokas.concordance import concordance
from fokas.parameters import SearchParameters
from fokas.search import Search

__all__ = ["MEASURES", "chart", "collocates_by_period", "concordance", "everything"]

Json = dict[str, Any]

MEASURES = {
    "per_million": "Occurrences per million words",
    "occurrences": "Occurrences",
    "documents": "Documents",
}
MOST_STACKS = 7


def everything(search: Search, given: SearchParameters, listed: bool = True) -> Json:
    """The counts, a page of results, the chart and the facets."""
    return {
        "query": search.query.text,
        "read_as": search.reading,
        "stands_for": search.forms(),
        "count": search.count,
        "occurrences": search.occurrences,
        "added": search.gains(),
        "results": list(search.results(search.ordered(given["sort"])[given.rows]))
        if listed
        else [],
        **chart(search, given["interval"], given["by"], given["compare"]),
        "facets": search.facets(),
    }


def chart(search: Search, interval: str, by: str = "", compare: Sequence[str] = ()) -> Json:
    """The timeline; its ``stacks``, by name or by a field; and other queries in the same scope."""
    timeline = Timeline([(part.corpus, part.scope) for part in search.parts], interval)

    def totals(search: Search) -> tuple[list[Array], list[Array]]:
        return [p.hits.documents for p in search.parts], [p.hits.counts() for p in search.parts]

    others = {text: _compared(search, text) for text in compare}
    stacks = _by_field(search, by) if by else _by_name(search)
    return {
        "interval": interval,
        "timeline": timeline.rows(*totals(search)),
        "gaps": timeline.gaps(),
        **timeline.apart(*totals(search)),
        "stacks": [{"name": name, "timeline": timeline.rows(*counts)} for name, *counts in stacks],
        "compared": [{"name": t, "timeline": timeline.rows(*totals(s))} for t, s in others.items()],
    }


def collocates_by_period(search: Search, width: int | None, most: int = 12) -> list[Json]:
    catalogues = [part.corpus.catalogue for part in search.parts]
    months = np.concatenate(
        [c.month[p.hits.documents] for c, p in zip(catalogues, search.parts, strict=True)]
    )
    if not months.any():
        return []
    by_month = all(catalogue.dated_by_month for catalogue in catalogues)
    periods = Periods.covering(months[months > 0], by_month, width, 10).checked()
    rows = []
    for period in np.unique(periods.index(months[months > 0])).tolist():
        tallies, occurrences = [], 0
        for catalogue, part in zip(catalogues, search.parts, strict=True):
            documents = part.scope & (periods.index(catalogue.month) == period)
            occurrences += int(part.hits.counts()[documents].sum())
            tallies.append((part.archive.build, *collocates.tally(part.hits, documents)))
        words = collocates.strongest(tallies, most)
        rows.append(periods.describe(period) | {"occurrences": occurrences, "collocates": words})
    return rows


def _compared(search: Search, text: str) -> Search:
    query = replace(search.query, text=text, also=(), not_in=())
    try:
        return Search([part.archive for part in search.parts], query)
    except Mistake as mistake:
        raise Mistake(f"“{text}” cannot be compared. {mistake}") from None


def _by_name(search: Search) -> Iterator[tuple[str, list[Array], list[Array]]]:
    """A document goes to the query if that alone finds it, and else to the first name it has."""
    left = [part.added.copy() for part in search.parts]
    names = search.query.names
    for label, name in enumerate([search.query.text, *names]):
        counts = [part.hits.counts(label) for part in search.parts]
        if label == 0:
            documents = [part.hits.documents & ~part.added for part in search.parts]
        else:
            documents = [
                rest & ((c > 0) | (label == len(names)))
                for rest, c in zip(left, counts, strict=True)
            ]
            left = [rest & ~taken for rest, taken in zip(left, documents, strict=True)]
        yield name, documents, counts


def _by_field(search: Search, field: str) -> Iterator[tuple[str, list[Array], list[Array]]]:
    """The commonest values and the rest. A document with several values goes to the commonest."""
    check_field(field, *(part.corpus.catalogue for part in search.parts))
    values = [
        row["value"] for facet in search.facets(MOST_STACKS, field) for row in facet["values"]
    ]
    left = [part.hits.documents for part in search.parts]
    for value in [*values, None]:
        documents = [
            rest
            if value is None
            else rest & mask_of(p.corpus.catalogue.having(field, value), len(rest))
            for p, rest in zip(search.parts, left, strict=True)
        ]
        left = [rest & ~taken for rest, taken in zip(left, documents, strict=True)]
        if any(taken.any() for taken in documents):
            counts = [
                p.hits.counts() * taken for p, taken in zip(search.parts, documents, strict=True)
            ]
            yield "all others" if value is None else value, documents, counts
