"""A question about a term's senses."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.build import Build
from core.corpus.periods import Periods
from core.corpus.scope import Scope
from core.senses.catalogue import list_periods
from core.senses.model import Senses
from core.senses.term import Term

USAGE_PERIODS = 18


@dataclass(eq=False)
class Inquiry:
    """A term, the part of a collection to look in, and how. ``width`` is in months."""

    build: Build
    q: str
    method: str = "usage"
    start: str = ""
    end: str = ""
    filters: tuple[str, ...] | list[str] = ()
    width: int | None = None
    similarity: str | None = None
    degree: int | None = None
    encoder: str = ""

    def __post_init__(self) -> None:
        corpus, catalogue = self.build.corpus, self.build.corpus.catalogue
        self.term = Term(self.build, self.q)
        scope = Scope.parse(self.start, self.end, self.filters)
        scope.check(catalogue)
        self.documents = scope.documents(catalogue) & (catalogue.month > 0)
        chosen: dict[str, Any] = {"similarity": self.similarity, "degree": self.degree}
        given = {name: value for name, value in chosen.items() if value is not None}
        self.parameters = replace(self.build.parameters, **given)
        self.periods: Periods | None = None
        if self.method == "lists":
            self.periods = list_periods(corpus, self.documents, self.parameters, self.width)
        elif self.documents.any():
            self.periods = self.usage_periods(self.width)
        if self.periods and self.width:
            self.periods.checked()

    def usage_periods(self, width: int | None = None) -> Periods:
        catalogue = self.build.corpus.catalogue
        months = catalogue.month[self.documents]
        return Periods.covering(months, catalogue.dated_by_month, width, USAGE_PERIODS)

    def senses(self) -> Senses:
        if self.periods is None:
            return Senses(np.empty((0, 2), np.int64), None, [])
        if self.method == "lists":
            from core.senses import by_lists

            return by_lists.senses(self.term, self.documents, self.periods, self.parameters)
        from core.senses import by_usage

        strata = self.usage_periods()
        return by_usage.senses(self.term, self.documents, strata, self.periods, self.encoder)
