"""What was found in a collection without anyone asking: its page, its API and its exports."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.corpus.scope import Scope
from core.errors import Unavailable
from core.text.tokens import words_of
from fokas import discovery, names, schemas
from fokas.api import overview
from ingest.access import Archive, archive_for
from ingest.api import ArchiveView, page_of_rows
from ingest.exports import csv_download, download
from ingest.parameters import Paged, Parameters, text
from ingest.questions import NotYet
from ingest.schemas import route
from tevo.discovery import changed_words

Json = dict[str, Any]

LISTS = {"senses": "Words that changed", "names": "Names replaced", "words": "Words replaced"}


class Listed(Paged):
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    to = text("The last year of change.", 80)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": text("The first year of change.", 80)}

    def rows_of(self, archive: Archive, kind: str) -> list[Json]:
        scope = Scope.parse(self["from"], self["to"])
        first = scope.start.first // 10000 if scope.start else 0
        last = scope.end.last // 10000 if scope.end else 9999
        rows = changed_words(archive) if kind == "senses" else discovery.renamings(archive, kind)
        return [row for row in rows if first <= row["year"] <= last]


class Kinded(Listed):
    kind = serializers.ChoiceField(
        discovery.KINDS, default="names", help_text="Names, or common words."
    )


class Exported(Parameters):
    q = text("A name. Without one, all that were discovered or vouched for.")

    def pairs(self, archive: Archive) -> list[Json]:
        if not self["q"]:
            return discovery.accepted(archive)
        answer = names.decided(archive, q=self["q"])
        pairs = []
        for entry in names.accepted_entries(answer):
            old, new = (answer["name"], entry["name"])[:: -1 if entry["order"] == "earlier" else 1]
            pairs.append(entry | {"old": old, "new": new, "year": entry["change_year"]})
        return pairs


def discover(request: HttpRequest, slug: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    kind = request.GET["list"] if request.GET.get("list") in LISTS else "senses"
    context: Json = {"collection": archive.collection, "kind": kind, "lists": LISTS}
    given = Listed.read({"page_size": 30} | request.GET.dict())
    try:
        rows = given.rows_of(archive, kind)
    except NotYet as waiting:
        context["waiting"] = waiting
    except Unavailable as unavailable:
        context["mistake"] = unavailable
    else:
        context |= {"rows": rows[given.rows], "first": given.first + 1, "page": given["page"]}
        context["pages"] = -(-len(rows) // given["page_size"])
    part = "HX-Request" in request.headers
    return render(request, "fokas/discovered.html" if part else "fokas/discover.html", context)


def about(request: HttpRequest, slug: str) -> HttpResponse:
    """A collection's size and the quality of its text, period by period (Tahmasebi 5.3)."""
    from core.text.quality import quality

    archive = archive_for(request.user, slug)
    context = {"overview": overview(archive), "quality": quality(archive.build)}
    return render(request, "fokas/about.html", context | {"collection": archive.collection})


class Words(ArchiveView):
    @route("discover_words", Listed, schemas.ChangedWords, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """The words whose senses changed most."""
        given = Listed.read(request.GET)
        return Response(page_of_rows(given.rows_of(self.archive, "senses"), request, given))


class Names(ArchiveView):
    @route("discover_names", Kinded, schemas.Renamings, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """The names, or the common words, that were replaced."""
        given = Kinded.read(request.GET)
        return Response(page_of_rows(given.rows_of(self.archive, given["kind"]), request, given))


class CoReferencesCsv(ArchiveView):
    @route("coreferences_csv", Exported, "text/csv", waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The co-references that are likely or vouched for, less those that were rejected."""
        columns = ("old", "new", "year", "relation", "confidence")
        rows = (
            [*map(pair.get, columns), *map((pair["decision"] or {}).get, ("done", "by"))]
            for pair in Exported.read(request.GET).pairs(self.archive)
        )
        return csv_download(f"{slug} co-references", (*columns, "decision", "by"), rows)


class Synonyms(ArchiveView):
    @route("synonyms", Exported, "text/plain", waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The same, as a synonyms file for Solr, Elasticsearch or OpenSearch."""
        lines = (
            ", ".join(" ".join(words_of(pair[end])) for end in ("old", "new")) + "\n"
            for pair in Exported.read(request.GET).pairs(self.archive)
        )
        return download(f"{slug} synonyms", "txt", "text/plain; charset=utf-8", lines)


class QualityCsv(ArchiveView):
    @route("quality_csv", None, "text/csv")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Documents, words, text quality and clusters for each period."""
        from core.text.quality import quality

        counts = (
            "label",
            "documents",
            "words",
            "repaired_words",
            "clusters",
            "recognised_clusters",
        )
        rates = [
            (r, when)
            for r in ("unique_term_rate", "recognition_rate")
            for when in ("before", "after")
        ]
        rows = (
            [*map(period.get, counts), *(period[rate][when] for rate, when in rates)]
            for period in quality(self.archive.build)["periods"]
        )
        return csv_download(f"{slug} quality", ("period", *counts[1:], *map("_".join, rates)), rows)
