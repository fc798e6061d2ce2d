"""A name's page, and the decisions that are made on it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from core.query.expansion import Addition
from fokas import decisions, names, parameters
from ingest import throttle
from ingest.access import archive_for, collection_for

METHODS = {
    "ranker": "The ranker",
    "neer": "NEER, unfiltered",
    "corr": "NEER, correlation filter",
    "df": "NEER, document-frequency filter",
    "forest": "NEER, random forest",
    "cooccurrence": "Co-occurrence alone",
}


def name(request: HttpRequest, slug: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    if not request.GET.get("q", "").strip():
        return redirect(archive.collection)
    given = parameters.NameParameters.read(request.GET)
    if given["method"] not in (None, "ranker"):
        throttle.costly(request)
    answer = names.decided(archive, **given.arguments)
    entries = sorted(names.entries_of(answer), key=lambda entry: -entry["confidence"])
    likely = [entry for entry in entries if entry["likely"]]
    offered = names.accepted(answer)[:5]
    context = {
        "collection": archive.collection,
        "q": given["q"],
        "answer": answer,
        "likely": [entry for entry in likely if not entry["own_form"]],
        "forms": [entry for entry in likely if entry["own_form"]],
        "weak": [entry for entry in entries if not entry["likely"]],
        "chart": {"series": names.charted(archive.build, answer), "bursts": answer["bursts"]},
        "offered": offered,
        "also": urlencode([("also", str(Addition(other, answer["name"]))) for other in offered]),
        "methods": METHODS,
    }
    return render(request, "fokas/name.html", context)


@require_POST
@login_required
def decide(request: HttpRequest, slug: str) -> HttpResponse:
    collection = collection_for(request.user, slug)
    given = decisions.NameDecision.read(request.POST)
    messages.success(request, f"{decisions.decide(collection, request.user, given)}.")
    return redirect(f"{reverse('name', args=[slug])}?{urlencode({'q': given['q']})}")
