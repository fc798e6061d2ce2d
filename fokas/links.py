"""Links to the same search with one thing changed. The address holds the whole view."""

from collections.abc import Iterable
from typing import Any

from django.http import QueryDict

from core.query.collocates import REACH
from core.query.expansion import Addition

Json = dict[str, Any]

_QUERY_PARTS = ("q", "also", "not_in", "within", "from", "to", "filter", "sort")
_CHIPS = {
    "also": "",
    "not_in": "not in ",
    "filter": "",
    "compare": "compared with ",
    "from": "from ",
    "to": "to ",
    "within": "most words between: ",
    "with": "also in ",
}


class Links:
    def __init__(self, path: str, given: QueryDict) -> None:
        self.path, self.given = path, given

    def changed(self, key: str, remove: Iterable[str] = (), add: Iterable[str] = ()) -> str:
        query, gone = self.given.copy(), set(remove)
        query.pop("page", None)
        query.setlist(key, [*(value for value in query.getlist(key) if value not in gone), *add])
        return f"{self.path}?{query.urlencode()}"

    def toggle(self, key: str, value: str) -> Json:
        on = value in self.given.getlist(key)
        return {"on": on, "url": self.changed(key, [value], [] if on else [value])}

    def chips(self) -> list[Json]:
        """What narrows or widens the search, each with the link that takes it away."""
        return [
            {"label": prefix + _label(key, value), "url": self.changed(key, [value])}
            for key, prefix in _CHIPS.items()
            for value in filter(str.strip, self.given.getlist(key))
        ]

    def kept(self) -> list[tuple[str, str]]:
        """The parameters that the form has no field for, and must carry along."""
        keys = ("also", "not_in", "filter", "compare", "view", "sort")
        return [(key, value) for key in keys for value in self.given.getlist(key)]

    def for_reading(self) -> str:
        query = QueryDict(mutable=True)
        for key in (*_QUERY_PARTS, "with"):
            query.setlist(key, list(filter(None, self.given.getlist(key))))
        return query.urlencode()

    def attach_to_collocates(self, periods: list[Json]) -> None:
        for period in periods:
            for one in period["collocates"]:
                query = self.given.copy()
                query["q"], query["view"] = f"({query['q']}) {one['word']}", "concordance"
                query["within"] = str(REACH - 1)
                query["from"], query["to"] = (
                    period["label"].split("–")[0],
                    period["label"].split("–")[-1],
                )
                one["url"] = f"{self.path}?{query.urlencode()}"

    def facets(self, facets: list[Json], count: int) -> list[Json]:
        """Those that narrow a search, once each; fields of codes and numbers last."""
        shown: dict[str, Json] = {}
        for facet in facets:
            rows, values = facet["values"], repr(facet["values"])
            for row in rows:
                row |= self.toggle("filter", f"{facet['field']}:{row['value']}")
            facet["on"] = any(row["on"] for row in rows)
            if facet["on"] or any(row["count"] < count for row in rows):
                shown.setdefault(values, facet)
        return sorted(shown.values(), key=lambda facet: facet["values"][0]["value"][-1:].isdigit())

    def attach_to_offers(self, groups: list[Json]) -> None:
        for group in groups:
            entries = group["entries"]
            for entry in entries:
                chosen = [
                    a
                    for a in self.given.getlist("also")
                    if a.strip() and Addition.parse(a) == entry["chosen"]
                ]
                entry["url"] = self.changed(
                    "also", chosen, [] if chosen else [str(entry["addition"])]
                )
                if "own_years" in entry:
                    other = entry["addition"] if entry["chosen"].dated else entry["own_years"]
                    entry["years_url"] = self.changed("also", chosen, [str(other)])
            for holder in (group, *entries):
                for longer in holder.get("longer", ()):
                    longer |= self.toggle("not_in", longer["name"])


def _label(key: str, value: str) -> str:
    if key != "also":
        return value
    addition = Addition.parse(value)
    years = [f"from {addition.first_year}"] * bool(addition.first_year)
    years += [f"to {addition.last_year}"] * bool(addition.last_year)
    return " ".join(["★", addition.name, *years])
