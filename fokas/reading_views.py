"""A document's page, with its notes and glosses."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from fokas import glosses, notes, parameters, reading, schemas
from fokas.api import document_number
from fokas.links import Links
from ingest import throttle
from ingest.access import Archive, archive_for
from ingest.api import ArchiveView
from ingest.parameters import Parameters, text
from ingest.schemas import route


class InDocument(Parameters):
    id = text("A document's id.", default=serializers.empty, allow_blank=False)


class AtWord(InDocument):
    word = text("A word or phrase, whose first occurrence is meant.", 200)
    at = serializers.IntegerField(
        min_value=0,
        max_value=10**10,
        default=None,
        allow_null=True,
        help_text="Or its first character.",
    )
    until = serializers.IntegerField(min_value=0, max_value=10**10, default=None, allow_null=True)


def document(request: HttpRequest, slug: str, id: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    corpus, number = archive.build.corpus, document_number(archive, id)
    context: dict[str, Any] = {"collection": archive.collection, "q": request.GET.get("q", "")}
    marks = reading.asked_marks(request.GET)
    if context["q"].strip():
        given = parameters.Sorted.read(request.GET)
        found = given.search(archive, request.user)
        spans = found.parts[0].hits.marks_in(number).pairs()
        marks = marks or reading.character_marks(corpus, number, spans)
        context["reading_query"] = query = Links(request.path, request.GET).for_reading()
        if neighbours := reading.neighbours(found, given["sort"], number):
            home = f"&with={slug}" * bool(given["with"] and slug not in given["with"])
            context["neighbours"] = neighbours | {"query": query + home}
    context |= {
        "document": corpus.catalogue.describe(number),
        "metadata": list(corpus.catalogue.fields_of(number).items()),
        "words": int(corpus.sizes[number]),
        "hits": len(marks),
        **reading.typeset(corpus, number, marks),
    }
    return render(request, "fokas/document.html", context)


def gloss(request: HttpRequest, slug: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    context = {"collection": archive.collection, "gloss": _gloss(archive, request)}
    return render(request, "fokas/gloss.html", context)


class Notes(ArchiveView):
    @route("notes", InDocument, schemas.Notes)
    def get(self, request: Request, slug: str) -> Response:
        """The words of a document that have an older sense, and its names that were replaced."""
        number = document_number(self.archive, InDocument.read(request.GET)["id"])
        return Response(notes.notes(self.archive, number, partial(throttle.costly, request)))


class Gloss(ArchiveView):
    @route("gloss", AtWord, schemas.Gloss, waits=True)
    def get(self, request: Request, slug: str) -> Response:
        """The sense of one occurrence, the word's later sense, and its other names."""
        return Response(_gloss(self.archive, request))


def _gloss(archive: Archive, request: HttpRequest | Request) -> dict[str, Any]:
    given = AtWord.read(request.GET)
    number = document_number(archive, given["id"])
    return glosses.gloss(archive, number, given, partial(throttle.costly, request))
