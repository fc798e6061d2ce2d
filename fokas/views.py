"""The front page and the search page."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from core.corpus.periods import parse_width
from core.errors import Mistake
from core.query.timeline import INTERVALS
from core.query.tree import And, Or
from fokas import answers, examples, offers, parameters
from fokas.api import overview, readable_archives
from fokas.links import Links
from fokas.search import Search
from ingest import throttle
from ingest.access import Archive, archive_for

VIEWS = {"list": "Documents", "concordance": "Concordance", "collocates": "Collocates"}
_BY_DATE = {"date": "oldest first", "-date": "newest first"}
SORTS = {
    "list": {"relevance": "best first", **_BY_DATE},
    "concordance": {**_BY_DATE, "left": "by the words before", "right": "by the words after"},
    "collocates": {},
}
# Documents of this many words, from one source on one day, are whole pages of unrelated stories.
PAGE_WORDS = 1500
MOST_FACET_VALUES = 300


def front(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    archives = readable_archives(request.user)
    archive = archive_for(request.user, slug) if slug else next(iter(archives), None)
    if archive is None:
        return render(request, "fokas/empty.html")
    context = {
        "collection": archive.collection,
        "overview": overview(archive),
        "examples": examples.examples(archive),
        "others": [overview(one) for one in archives if one.collection != archive.collection],
    }
    return render(request, "fokas/front.html", context)


def search(request: HttpRequest, slug: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    if not request.GET.get("q", "").strip():
        return redirect(archive.collection)
    if (kept := _without_stale_names(request.GET)) is not None:
        return redirect(f"{request.path}?{kept.urlencode()}")
    view = request.GET["view"] if request.GET.get("view") in VIEWS else "list"
    context: dict[str, Any] = {
        "collection": archive.collection,
        "q": request.GET["q"],
        "view": view,
        "views": VIEWS,
        "others": [
            one.collection for one in readable_archives(request.user) if one.collection.slug != slug
        ],
    }
    try:
        context |= _results(request, archive, view)
    except Mistake as mistake:
        at = getattr(mistake, "position", None)
        q = request.GET["q"].strip()
        pointed = None if at is None else {"text": q + " ", "marks": [[at, at + 1]]}
        return render(
            request,
            "fokas/search.html",
            context | {"mistake": mistake, "pointed": pointed},
            status=400,
        )
    return render(request, "fokas/search.html", context)


def sidebar(request: HttpRequest, slug: str) -> HttpResponse:
    """The co-references beside a search. They are fetched apart, so the results never wait."""
    archive = archive_for(request.user, slug)
    query = parameters.Searched.read(request.GET).query
    groups = offers.offers(archive, query)
    Links(reverse("search", args=[slug]), request.GET).attach_to_offers(groups)
    return render(
        request, "fokas/sidebar.html", {"collection": archive.collection, "groups": groups}
    )


def _results(request: HttpRequest, archive: Archive, view: str) -> dict[str, Any]:
    asked = request.GET.copy()
    corpus = archive.build.corpus
    years = corpus.catalogue.years
    if (
        not asked.get("interval")
        and years
        and years[1] - years[0] < 4
        and corpus.catalogue.dated_by_month
    ):
        asked["interval"] = "month"
    if view != "list":
        asked.pop("sort", None)
    given = parameters.SearchParameters.read(asked)
    found = given.search(archive, request.user)
    answer = answers.everything(found, given, listed=view == "list")
    count, size = found.count, given["page_size"]
    if view == "concordance":
        count, size = found.occurrences, 50
        order = parameters.Aligned.read(request.GET)["sort"]
        answer["lines"] = list(answers.concordance(found, order, (given["page"] - 1) * size, size))
    elif view == "collocates":
        throttle.costly(request)
        count, answer["periods"] = (
            0,
            answers.collocates_by_period(found, parse_width(asked.get("width", ""))),
        )
    links = Links(request.path, request.GET)
    for facet in answer["facets"]:
        facet["more"] = len(facet["values"]) == 10
        if facet["field"] == request.GET.get("facet"):
            facet |= found.facets(MOST_FACET_VALUES, facet["field"])[0] | {"more": False}
    answer["facets"] = links.facets(answer["facets"], found.count)
    links.attach_to_collocates(answer.get("periods", []))
    measure = (
        request.GET["measure"] if request.GET.get("measure") in answers.MEASURES else "per_million"
    )
    chart = {
        key: answer[key] for key in ("interval", "timeline", "stacks", "compared", "gaps", "query")
    }
    return {
        "answer": answer,
        "given": given.validated_data,
        "chart": chart | {"measure": measure, "caption": answers.MEASURES[measure]},
        "measures": answers.MEASURES,
        "intervals": list(INTERVALS),
        "sorts": SORTS[view],
        "sort": request.GET.get("sort") or next(iter(SORTS[view]), ""),
        "fields": sorted({name for part in found.parts for name in part.corpus.catalogue.fields}),
        "chips": links.chips(),
        "kept": links.kept(),
        "asked": asked.urlencode(),
        "reading_query": links.for_reading(),
        "page": given["page"],
        "pages": -(-count // size),
        "offer_proximity": _is_whole_pages(found),
    }


def _without_stale_names(given: QueryDict) -> QueryDict | None:
    """After the query was edited, drop the added names that it no longer has a place for."""
    if "edited" not in given:
        return None
    kept = given.copy()
    for key in list(kept):
        kept.setlist(key, [value for value in kept.getlist(key) if value and key != "edited"])
    fitting = []
    for also in kept.getlist("also"):
        try:
            parameters.Searched.read({"q": kept["q"], "also": [also]}).query.tree  # noqa: B018
        except Mistake:
            continue
        fitting.append(also)
    kept.setlist("also", fitting)
    return kept


def _is_whole_pages(search: Search) -> bool:
    """Whether the query has an AND, and the documents are long enough for that to say little."""
    tree = replace(search.query, also=(), within=None).tree
    branches = tree.parts if isinstance(tree, Or) else (tree,)
    long = any(len(p.scope) and np.median(p.corpus.sizes) > PAGE_WORDS for p in search.parts)
    return (
        search.query.within is None and long and any(isinstance(branch, And) for branch in branches)
    )
