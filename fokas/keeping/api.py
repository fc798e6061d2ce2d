"""Citations through the API."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import Mistake
from fokas.api import document_number
from fokas.keeping import references, styles
from ingest.api import ArchiveView
from ingest.exports import download
from ingest.parameters import Parameters, text
from ingest.schemas import Shape, route

# For each file ending: the style, and its media type.
FILES = {
    "bib": (styles.bibtex, "application/x-bibtex"),
    "ris": (styles.ris, "application/x-research-info-systems"),
}


class Cited(Parameters):
    id = text("A document's id.", trim_whitespace=False)
    view = text("Or the address of a page, such as /c/sotu/search/?q=tariff.", 20_000)


class Citation(Shape):
    chicago = s.CharField(help_text="As a footnote.")
    bibtex = s.CharField()
    ris = s.CharField()


class Cite(ArchiveView):
    @route("cite", Cited, Citation)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The citation of a document, or of a page with its build and parameters."""
        cited = self.reference(request)
        written = (styles.chicago, styles.bibtex, styles.ris)
        return Response({style.__name__: style(cited) for style in written})

    def reference(self, request: Any) -> references.Reference:
        given, archive = Cited.read(request.GET), self.archive
        if bool(given["id"]) == bool(given["view"]):
            raise Mistake("Give either “id”, for a document, or “view”, for a page.")
        if given["view"]:
            return references.of_view(request, archive, given["view"])
        return references.of_document(request, archive, document_number(archive, given["id"]))


class CiteBibtex(Cite):
    ending = "bib"

    @route("cite_bib", Cited, FILES["bib"][1])
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The citation as a file for a reference manager."""
        cited, (style, kind) = self.reference(request), FILES[self.ending]
        return download(cited.title, self.ending, f"{kind}; charset=utf-8", [style(cited)])


@route("cite_ris", Cited, FILES["ris"][1])
class CiteRis(CiteBibtex):
    ending = "ris"
