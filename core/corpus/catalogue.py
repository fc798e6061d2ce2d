"""The documents of a corpus: ids, dates, titles and metadata."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import orjson

from core.arrays import Array, look_up, offsets, ranges, scramble
from core.storage import Strings, Table
from core.text.dates import Date

_JOINT = "\x1f"


def metadata_values(value: Any) -> Iterator[str]:
    """A metadata value as the texts that a filter can name: one for each item of a list."""
    for item in value if isinstance(value, list) else [value]:
        if item is not None and item != "":
            yield item if isinstance(item, str) else orjson.dumps(item).decode()


@dataclass(frozen=True, eq=False)
class Catalogue(Table):
    """Documents are numbered by date and then id, the undated first.

    Their order, and so every position, depends on the documents alone.
    """

    version: Array
    id: Strings
    title: Strings
    metadata: Strings
    first_day: Array  # YYYYMMDD, or 0 if undated
    last_day: Array
    by_id: Array
    facets: Strings  # each field with each of its values, sorted
    facet_starts: Array
    facet_documents: Array

    @classmethod
    def of(
        cls,
        versions: Array,
        ids: Sequence[str],
        titles: Sequence[str],
        metadata: Sequence[str],
        days: Array,
    ) -> Self:
        holders: dict[str, list[int]] = {}
        for document, fields in enumerate(metadata):
            for field, value in orjson.loads(fields).items():
                for text in set(metadata_values(value)):
                    holders.setdefault(field + _JOINT + text, []).append(document)
        facets = sorted(holders)
        return cls(
            version=versions,
            id=Strings.of(ids),
            title=Strings.of(titles),
            metadata=Strings.of(metadata),
            first_day=np.ascontiguousarray(days[:, 0]),
            last_day=np.ascontiguousarray(days[:, 1]),
            by_id=np.array(sorted(range(len(ids)), key=ids.__getitem__), np.int64),
            facets=Strings.of(facets),
            facet_starts=offsets([len(holders[facet]) for facet in facets]),
            facet_documents=np.array([d for facet in facets for d in holders[facet]], np.int32),
        )

    def __len__(self) -> int:
        return len(self.version)

    def find(self, id: str) -> int | None:
        at = bisect_left(self.by_id, id, key=self.id.__getitem__)
        return next((one for one in self.by_id[at : at + 1].tolist() if self.id[one] == id), None)

    def of_versions(self, versions: Array) -> Array:
        """The document that each version is, or -1."""
        return look_up(self.version[self._by_version], self._by_version, versions, -1)

    @cached_property
    def _by_version(self) -> Array:
        return np.argsort(self.version)

    def draws(self) -> Array:
        """For each document, a number from 0 up to 1 that depends on its id alone."""
        return scramble([zlib.crc32(id.encode()) for id in self.id.tolist()]) / 2.0**64

    def date(self, document: int) -> str | None:
        first, last = int(self.first_day[document]), int(self.last_day[document])
        return str(Date(first, last)) if first else None

    def fields_of(self, document: int) -> dict[str, Any]:
        fields: dict[str, Any] = orjson.loads(self.metadata[document])
        return fields

    def describe(self, document: int) -> dict[str, Any]:
        return {"id": self.id[document], "date": self.date(document), "title": self.title[document]}

    @cached_property
    def month(self) -> Array:
        """Months since year 0, at the middle of each document's date; 0 if undated."""
        first, last = (
            d // 10000 * 12 + d // 100 % 100 - 1 for d in (self.first_day, self.last_day)
        )
        return np.where(self.first_day > 0, (first + last) // 2, 0)

    @cached_property
    def year(self) -> Array:
        return self.month // 12

    @cached_property
    def years(self) -> tuple[int, int] | None:
        dated = self.first_day > 0
        if not dated.any():
            return None
        return int(self.first_day[dated].min()) // 10000, int(self.last_day.max()) // 10000

    @cached_property
    def dated_by_month(self) -> bool:
        """Whether nine in ten dated documents are known to the month."""
        dated = self.first_day > 0
        exact = self.first_day[dated] // 100 == self.last_day[dated] // 100
        return bool(dated.any() and exact.mean() >= 0.9)

    @cached_property
    def fields(self) -> dict[str, range]:
        """Each metadata field, with the facets that are its values."""
        fields, at = {}, 0
        while at < len(self.facets):
            field = self.facets[at].partition(_JOINT)[0]
            fields[field] = self.facets.starting_with(field + _JOINT)
            at = fields[field].stop
        return fields

    def value(self, facet: int) -> str:
        return self.facets[facet].partition(_JOINT)[2]

    def holding(self, facets: Array) -> Array:
        """The documents of each of these facets, end to end."""
        return self.facet_documents[
            ranges(self.facet_starts[facets], self.facet_starts[facets + 1])
        ]

    def having(self, field: str, value: str) -> Array:
        facet = self.facets.find(field + _JOINT + value)
        return self.holding(np.array([] if facet is None else [facet], np.int64))

    def tally(self, field: str, weights: Array, most: int | None = None) -> list[tuple[str, float]]:
        """Sum the documents' weights for each value of a field; largest first, no zeros."""
        facets = self.fields[field]
        starts = self.facet_starts[facets.start : facets.stop + 1]
        held = weights[self.facet_documents[starts[0] : starts[-1]]].astype(float)
        sums = np.add.reduceat(held, starts[:-1] - starts[0])
        order = np.argsort(-sums, kind="stable")[: np.count_nonzero(sums)][:most]
        values = self.facets.take(order + facets.start)
        return [(v[len(field) + 1 :], s) for v, s in zip(values, sums[order].tolist(), strict=True)]
