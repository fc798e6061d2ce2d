"""The parameters of searches and of names."""

import re
from typing import Any

from rest_framework import serializers

from core.errors import Mistake
from core.query.expansion import Addition
from core.query.timeline import INTERVALS
from fokas.search import Query, Search
from ingest.access import Archive, archive_for
from ingest.parameters import Paged, Parameters, Scoped, text, texts

NAME_METHODS = ("ranker", "cooccurrence", "neer", "corr", "df", "forest")


class Searched(Scoped):
    q = text("The query.", 2000, default=serializers.empty, allow_blank=False)
    also = texts("A name to add: `Sri Lanka`, or `Ceylon>Sri Lanka@1972-`.")
    not_in = texts("A longer name inside which no hit counts, such as Papua New Guinea.")
    within = serializers.IntegerField(
        min_value=0,
        max_value=1000,
        default=None,
        allow_null=True,
        help_text="Words joined by AND must have at most this many others between them.",
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"with": texts("Another collection to search too.", 10)}

    @property
    def query(self) -> Query:
        also = tuple(map(Addition.parse, self["also"]))
        return Query(self["q"], also, tuple(self["not_in"]), self.scope, self["within"])

    def search(self, archive: Archive, user: Any) -> Search:
        others = [slug for slug in self["with"] if slug != archive.collection.slug]
        return Search([archive, *(archive_for(user, slug) for slug in others)], self.query)


class Sorted(Searched):
    sort = serializers.ChoiceField(["relevance", "date", "-date"], default="relevance")


class Charted(Searched):
    interval = serializers.ChoiceField(list(INTERVALS), default="year")
    by = text("A metadata field to stack by, in place of names.")
    compare = texts("Another query to chart, in the same dates and filters.", 6)


class SearchParameters(Sorted, Charted, Paged):
    pass


class Aligned(Searched):
    sort = serializers.ChoiceField(["relevance", "date", "-date", "left", "right"], default="date")


class ConcordanceParameters(Aligned, Paged):
    pass


class CollocateParameters(Searched):
    width = text("The width of a period: 10 for ten years, 6m for six months.", 20)


class FacetParameters(Searched, Paged):
    field = text("A metadata field.", default=serializers.empty, allow_blank=False)


class DocumentListParameters(Scoped, Paged):
    pass


class NameParameters(Parameters):
    q = text("A name.", default=serializers.empty, allow_blank=False)
    method = serializers.ChoiceField(
        NAME_METHODS, default=None, allow_null=True, help_text="By default, that of the preset."
    )
    period = texts("A change period that you know: 1972, or 1971-1973.", 6)

    @property
    def arguments(self) -> dict[str, Any]:
        periods = []
        for given in self["period"]:
            match = re.fullmatch(r"(\d{1,4})(?: ?[-–/] ?(\d{1,4}))?", given.strip())
            if not match or int(match[2] or match[1]) < int(match[1]):
                raise Mistake(f"“{given}” is not a change period. Write 1972, or 1971-1973.")
            periods.append([int(match[1]), int(match[2] or match[1])])
        return {"q": self["q"], "method": self["method"], "periods": periods}
