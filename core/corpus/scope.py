"""The part of a corpus that a question is about."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Array, mask_of
from core.corpus.catalogue import Catalogue
from core.errors import Mistake
from core.text.dates import Date, parse_date


@dataclass(frozen=True)
class Scope:
    """A date range and metadata filters.

    A document is in range if its date may fall in it. Filters on one field are alternatives;
    filters on different fields must all hold.
    """

    start: Date | None = None
    end: Date | None = None
    filters: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, start: str = "", end: str = "", filters: Iterable[str] = ()) -> Self:
        pairs = set()
        for text in filter(None, filters):
            field, colon, value = text.partition(":")
            if not (field and colon):
                raise Mistake(f"A filter is written FIELD:VALUE, but “{text}” is not.")
            pairs.add((field, value))
        first, last = parse_date(start), parse_date(end)
        if first and last and last.last < first.first:
            raise Mistake(f"The dates end ({last}) before they start ({first}).")
        return cls(first, last, tuple(sorted(pairs)))

    def documents(self, catalogue: Catalogue) -> Array:
        """A mask of the documents in scope."""
        chosen = np.ones(len(catalogue), bool)
        if self.start:
            chosen &= catalogue.last_day >= self.start.first
        if self.end:
            chosen &= (catalogue.first_day <= self.end.last) & (catalogue.first_day > 0)
        for field in {field for field, _ in self.filters}:
            held = [catalogue.having(name, value) for name, value in self.filters if name == field]
            chosen &= mask_of(np.concatenate(held), len(catalogue))
        return chosen

    def check(self, *catalogues: Catalogue) -> None:
        for field, _ in self.filters:
            check_field(field, *catalogues)


def check_field(field: str, *catalogues: Catalogue) -> None:
    """Refuse a metadata field that no document has: it is a slip, not an empty result."""
    fields = sorted({name for catalogue in catalogues for name in catalogue.fields})
    if field not in fields:
        there = f"There are: {', '.join(fields)}." if fields else "There is no metadata."
        raise Mistake(f"No document has the field “{field}”. {there}")
