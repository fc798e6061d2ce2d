"""The API of senses."""

from functools import partial
from typing import TYPE_CHECKING

from django.http import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from core.senses.answer import Inquiry
from ingest import throttle
from ingest.access import archive_for
from ingest.api import ArchiveView, Json, page_of_rows
from ingest.exports import csv_download, download, timeline_download
from ingest.schemas import route
from tevo import occurrences, parameters, schemas, senses

if TYPE_CHECKING:
    import networkx as nx


class SenseView(ArchiveView):
    def answer(self, arguments: Json) -> Json:
        apply = self.request.GET.get("decisions") == "applied"
        return senses.decided(
            self.archive, arguments, partial(throttle.costly, self.request), apply
        )


class Senses(SenseView):
    @route("senses", parameters.SenseParameters, schemas.SensesAnswer, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """A term's senses over time: paths, units and clusters."""
        return Response(
            senses.public(self.answer(parameters.SenseParameters.read(request.GET).arguments()))
        )


class Uses(SenseView):
    @route("sense_uses", parameters.UseParameters, schemas.Uses, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """The occurrences that were clustered, as concordance lines."""
        given = parameters.UseParameters.read(request.GET)
        rows = senses.uses(self.answer(given.arguments()), given["part"], given["period"])
        page = page_of_rows(rows, request, given)
        return Response(page | {"results": senses.lines(self.archive.build, page["results"])})


class Passages(ArchiveView):
    @route("sense_passages", parameters.PassageParameters, schemas.Passages, waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The passages in one sense, with which counts are exact and which estimated."""
        given = parameters.PassageParameters.read(request.GET)
        found = occurrences.in_sense(self.archive, given, partial(throttle.costly, request))
        page = page_of_rows(found.pop("rows"), request, given)
        return Response(
            found | page | {"results": senses.lines(self.archive.build, page["results"])}
        )


class PassagesCsv(ArchiveView):
    @route("sense_passages_csv", parameters.PassageParameters, "text/csv", waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """All the passages in one sense that have been read."""
        given = parameters.PassageParameters.read(request.GET)
        found = occurrences.in_sense(self.archive, given, partial(throttle.costly, request))
        header = (
            "document",
            "date",
            "title",
            "left",
            "match",
            "right",
            "start",
            "end",
            "confidence",
        )
        rows = (
            list(map(line.get, header)) for line in senses.lines(self.archive.build, found["rows"])
        )
        return csv_download(f"{found['term']} {found['label']}", header, rows)


class Numbers(SenseView):
    @route("sense_numbers", parameters.SenseParameters, "text/csv", waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Each path's share of each period."""
        answer = self.answer(parameters.SenseParameters.read(request.GET).arguments())
        header = (
            "path",
            "label",
            "period",
            "start",
            "end",
            "share",
            "low",
            "high",
            "uses",
            "occurrences",
            "words",
        )
        rows = (
            [
                path["id"],
                path["label"],
                period["label"],
                period["start"],
                period["end"],
                *shares,
                *map(period.get, header[-3:]),
            ]
            for path in answer["paths"]
            for period, *shares in zip(
                answer["periods"], path["shares"], path["low"], path["high"], strict=True
            )
        )
        return csv_download(f"{answer['term']} {answer['method']}", header, rows)


class Frequency(SenseView):
    @route("sense_frequency", parameters.SenseParameters, "text/csv")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The term's frequency, with its inflections."""
        answer = self.answer(parameters.SenseParameters.read(request.GET).arguments("lists"))
        return timeline_download(answer["term"], [{"name": answer["term"], **answer["frequency"]}])


class Graph(SenseView):
    def graph(self) -> "nx.Graph[str]":
        given = parameters.GraphParameters.read(self.request.GET)
        arguments = given.arguments()
        return senses.graph(
            self.archive.build, arguments, self.answer(arguments), given["part"], given["widened"]
        )

    @route("sense_graph", parameters.GraphParameters, schemas.TermGraph, waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """A cluster's term graph, laid out."""
        from core.senses.parts import drawn

        return Response(drawn(self.graph()))


class GraphML(Graph):
    @route("sense_graphml", parameters.GraphParameters, "application/graphml+xml", waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """A cluster's term graph, for Gephi and the like."""
        import networkx as nx

        lines = (line + "\n" for line in nx.generate_graphml(self.graph()))
        return download(
            f"{request.GET['q']} {request.GET['part']}", "graphml", "application/graphml+xml", lines
        )


class Similarity(SenseView):
    @route("cluster_similarity", parameters.PairParameters, schemas.Similarities, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """Jaccard, the thesis's measure and Asenov's three, for any two clusters."""
        from core.senses import parts

        given = parameters.PairParameters.read(request.GET)
        clusters = []
        for q, id in ((given["q"], given["a"]), (given["b_q"] or given["q"], given["b"])):
            arguments = {**given.arguments(), "q": " ".join(q.split())}
            inquiry = Inquiry(self.archive.build, **arguments)
            clusters.append(parts.cluster_of(inquiry, self.answer(arguments), id)[0])
        return Response(parts.similarities(*clusters))


class Comparison(ArchiveView):
    @route("sense_comparison", parameters.ComparisonParameters, schemas.Comparison, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """A term's senses in two periods, subsets or collections."""
        given = parameters.ComparisonParameters.read(request.GET)
        other = archive_for(request.user, given["b_collection"] or slug)
        return Response(
            senses.comparison(self.archive, other, given.sides, partial(throttle.costly, request))
        )


class ComparisonCsv(Comparison):
    @route("sense_comparison_csv", parameters.ComparisonParameters, "text/csv", waits=True)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The shares of a comparison."""
        answer = super().get(request, slug).data
        rows = (
            [path["id"], path["label"], number, side["share"], side["low"], side["high"]]
            for path in answer["paths"]
            for number, side in enumerate(path["sides"], 1)
        )
        return csv_download(
            f"{answer['term']} compared",
            ("path", "label", "selection", "share", "low", "high"),
            rows,
        )
