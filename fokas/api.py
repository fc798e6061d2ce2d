"""The API of collections, documents, search and names."""

from typing import Any

import numpy as np
from django.http import Http404, HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.corpus.periods import parse_width
from core.corpus.scope import check_field
from core.errors import Unavailable
from fokas import answers, exports, names, parameters, schemas
from fokas.suggestions import Typed, suggestions
from ingest import throttle
from ingest.access import Archive, archive_of
from ingest.api import ArchiveView, Json, page_link, page_of_rows
from ingest.exports import timeline_download
from ingest.models import Collection
from ingest.schemas import route


def overview(archive: Archive) -> Json:
    collection, corpus = archive.collection, archive.build.corpus
    first, last = corpus.catalogue.years or (None, None)
    return {
        "slug": collection.slug,
        "title": str(collection),
        "description": collection.description,
        "note": collection.note,
        "documents": len(corpus.catalogue),
        "words": corpus.size,
        "first_year": first,
        "last_year": last,
        "fields": list(corpus.catalogue.fields),
        "build": collection.build,
        "preset": archive.build.manifest.preset,
    }


def readable_archives(user: Any) -> list[Archive]:
    archives = []
    for collection in Collection.objects.open_to(user).exclude(build=""):
        try:
            archives.append(archive_of(collection))
        except Unavailable:
            continue
    return archives


def document_number(archive: Archive, id: str) -> int:
    number = archive.build.corpus.catalogue.find(id)
    if number is None:
        raise Http404(f"There is no document “{id}” in {archive.collection}.")
    return number


class Collections(APIView):
    @route("collections", None, schemas.Collections)
    def get(self, request: Request) -> Response:
        """The collections that are open to you."""
        return Response(page_of_rows([overview(one) for one in readable_archives(request.user)]))


class Overview(ArchiveView):
    @route("collection", None, schemas.Collection)
    def get(self, request: Request, slug: str) -> Response:
        """The size and years of a collection."""
        return Response(overview(self.archive))


class Documents(ArchiveView):
    @route("documents", parameters.DocumentListParameters, schemas.Documents)
    def get(self, request: Request, slug: str) -> Response:
        """The documents, by date."""
        given = parameters.DocumentListParameters.read(request.GET)
        catalogue = self.archive.build.corpus.catalogue
        given.scope.check(catalogue)
        found = np.flatnonzero(given.scope.documents(catalogue))
        results = [
            catalogue.describe(d) | {"metadata": catalogue.fields_of(d)} for d in found[given.rows]
        ]
        return Response(
            {"count": len(found), "next": page_link(request, given, len(found)), "results": results}
        )


class Document(ArchiveView):
    @route("document", None, schemas.Document)
    def get(self, request: Request, slug: str, id: str) -> Response:
        """A document as printed and as repaired."""
        corpus, number = self.archive.build.corpus, document_number(self.archive, id)
        texts = {"text": corpus.text(number), "repaired_text": corpus.text(number, repaired=True)}
        return Response(
            corpus.catalogue.describe(number)
            | texts
            | {"metadata": corpus.catalogue.fields_of(number)}
        )


class Search(ArchiveView):
    @route("search", parameters.SearchParameters, schemas.SearchAnswer)
    def get(self, request: Request, slug: str) -> Response:
        """Search, with exact counts, a timeline and facets."""
        given = parameters.SearchParameters.read(request.GET)
        answer = answers.everything(given.search(self.archive, request.user), given)
        return Response(answer | {"next": page_link(request, given, answer["count"])})


class Concordance(ArchiveView):
    @route("concordance", parameters.ConcordanceParameters, schemas.Lines)
    def get(self, request: Request, slug: str) -> Response:
        """A line for each occurrence."""
        given = parameters.ConcordanceParameters.read(request.GET)
        search = given.search(self.archive, request.user)
        lines = list(answers.concordance(search, given["sort"], given.first, given["page_size"]))
        count = search.occurrences
        return Response(
            {"count": count, "next": page_link(request, given, count), "results": lines}
        )


class Collocates(ArchiveView):
    @route("collocates", parameters.CollocateParameters, schemas.CollocatePeriods)
    def get(self, request: Request, slug: str) -> Response:
        """For each period, the words that stand near the hits more often than chance."""
        given = parameters.CollocateParameters.read(request.GET)
        throttle.costly(request)
        search = given.search(self.archive, request.user)
        return Response(
            page_of_rows(answers.collocates_by_period(search, parse_width(given["width"])))
        )


class Facets(ArchiveView):
    @route("facets", parameters.FacetParameters, schemas.FacetValues)
    def get(self, request: Request, slug: str) -> Response:
        """Every value of one metadata field among the documents found."""
        given = parameters.FacetParameters.read(request.GET)
        search = given.search(self.archive, request.user)
        check_field(given["field"], *(part.corpus.catalogue for part in search.parts))
        values = [
            value for facet in search.facets(None, given["field"]) for value in facet["values"]
        ]
        return Response(page_of_rows(values, request, given))


class HitsCsv(ArchiveView):
    ending = "csv"

    @route("export_csv", parameters.Sorted, "text/csv")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Every document found."""
        given = parameters.Sorted.read(request.GET)
        throttle.costly(request)
        return exports.hits(given.search(self.archive, request.user), given["sort"], self.ending)


@route("export_jsonl", parameters.Sorted, "application/x-ndjson")
class HitsJsonl(HitsCsv):
    ending = "jsonl"


class LinesCsv(ArchiveView):
    ending = "csv"

    @route("concordance_csv", parameters.Aligned, "text/csv")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Every concordance line."""
        given = parameters.Aligned.read(request.GET)
        throttle.costly(request)
        return exports.lines(given.search(self.archive, request.user), given["sort"], self.ending)


@route("concordance_jsonl", parameters.Aligned, "application/x-ndjson")
class LinesJsonl(LinesCsv):
    ending = "jsonl"


class TimelineCsv(ArchiveView):
    @route("timeline_csv", parameters.Charted, "text/csv")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The points of the chart."""
        given = parameters.Charted.read(request.GET)
        search = given.search(self.archive, request.user)
        chart = answers.chart(search, given["interval"], given["by"], given["compare"])
        return timeline_download(given["q"], chart["stacks"] + chart["compared"])


class Names(ArchiveView):
    @route("names", parameters.NameParameters, schemas.NamesAnswer)
    def get(self, request: Request, slug: str) -> Response:
        """A name's other names, best first, with dates and evidence."""
        given = parameters.NameParameters.read(request.GET)
        if given["method"] not in (None, "ranker"):
            throttle.costly(request)
        return Response(names.decided(self.archive, **given.arguments))


class NamesCsv(ArchiveView):
    @route("names_csv", parameters.NameParameters, "text/csv")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The points of the chart of a name and its likely other names."""
        build = self.archive.build
        answer = names.decided(
            self.archive, **parameters.NameParameters.read(request.GET).arguments
        )
        return timeline_download(answer["name"], names.charted(build, answer))


class Suggestions(ArchiveView):
    @route("suggest", Typed, schemas.Suggestions)
    def get(self, request: Request, slug: str) -> Response:
        """Names and words that complete what has been typed, with co-references."""
        given = Typed.read(request.GET)
        return Response(page_of_rows(suggestions(self.archive, given["q"], given["thorough"])))
