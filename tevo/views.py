"""The TeVo pages."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from core.errors import Mistake, Unavailable
from ingest import throttle
from ingest.access import Archive, archive_for
from ingest.filters import colour_of, quoted
from ingest.models import Collection
from ingest.questions import NotYet
from tevo import occurrences, parameters, senses

Json = dict[str, Any]

LINES_PER_PAGE = 25
_VERBS = {
    "split": "splits from",
    "merge": "takes in",
    "successor": "follows",
    "parallel": "runs beside",
}
_OF_THE_DETAIL = ("method", "part", "period", "widened", "page", "batches", "only_from", "only_to")


def word(request: HttpRequest, slug: str) -> HttpResponse:
    """The page asks for its own body again until a worker has read the passages."""
    archive = archive_for(request.user, slug)
    if not request.GET.get("q", "").strip():
        return redirect(archive.collection)
    context = _context(request, archive)
    part = "HX-Request" in request.headers
    apply, charge = context["applied"], partial(throttle.costly, request)
    try:
        given = parameters.UseParameters.read(request.GET)
        try:
            usage = senses.decided(archive, given.arguments("usage"), charge, apply, patient=part)
        except Unavailable as unavailable:
            usage, context["no_usage"] = None, unavailable
        lists = senses.decided(archive, given.arguments("lists"), None, apply)
    except Mistake as mistake:
        return render(request, "tevo/word.html", context | {"mistake": mistake}, status=400)
    except NotYet as waiting:
        context["waiting"] = waiting
    else:
        shown = [answer for answer in (usage, lists) if answer and answer["paths"]]
        context |= {
            "main": next(iter(shown), usage or lists),
            "usage": usage,
            "lists": lists,
            "decisions": [*(usage["decisions"] if usage else []), *lists["decisions"]],
            "chart": _chart(shown, lists),
        }
    return render(request, "tevo/body.html" if part else "tevo/word.html", context)


def detail(request: HttpRequest, slug: str) -> HttpResponse:
    """A path, unit, cluster or period: what it holds, and its concordance lines."""
    archive = archive_for(request.user, slug)
    given = parameters.UseParameters.read(request.GET)
    arguments = given.arguments()
    context = _context(request, archive)
    charge = partial(throttle.costly, request)
    answer = senses.decided(archive, arguments, charge, context["applied"])
    lineage = senses.lineage(answer, given["part"])
    rows = senses.uses(answer, given["part"], given["period"])
    first = (given["page"] - 1) * LINES_PER_PAGE
    context |= dict(zip(("path", "unit", "cluster"), lineage, strict=False))
    context |= {
        "answer": answer,
        "period": next(iter(answer["periods"][given["period"] :]), None)
        if given["period"] is not None
        else None,
        "lines": senses.lines(archive.build, rows[first : first + LINES_PER_PAGE]),
        "count": len(rows),
        "page": given["page"],
        "pages": -(-len(rows) // LINES_PER_PAGE),
    }
    if 0 < len(lineage) < 3 and given["period"] is None:
        context["links"] = _links(lineage)
    if len(lineage) == 3:
        context["period"] = answer["periods"][lineage[2]["period"]]
        from core.senses.parts import drawn

        graph = senses.graph(
            archive.build, arguments, answer, given["part"], bool(request.GET.get("widened"))
        )
        context["graph"] = drawn(graph) | {"colour": colour_of(lineage[0], answer["method"])}
    return render(request, "tevo/detail.html", context)


def passages(request: HttpRequest, slug: str) -> HttpResponse:
    """Only the passages in one sense."""
    archive = archive_for(request.user, slug)
    context, part = _context(request, archive), "HX-Request" in request.headers
    asked = request.GET.copy()
    asked.setdefault("decisions", "applied")
    given = parameters.PassageParameters.read(asked)
    try:
        found = occurrences.in_sense(archive, given, partial(throttle.costly, request), part)
    except NotYet as waiting:
        context["waiting"] = waiting
    else:
        context |= {
            "found": found,
            "lines": senses.lines(archive.build, found["rows"][given.rows]),
            "asked": asked.urlencode(),
            "batches": given["batches"],
            "page": given["page"],
            "pages": -(-found["count"] // given["page_size"]),
        }
    return render(request, "tevo/sorted.html" if part else "tevo/passages.html", context)


def compare(request: HttpRequest, slug: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    context = _context(request, archive)
    context["collections"] = Collection.objects.open_to(request.user).exclude(build="")
    if request.GET.get("q", "").strip() and any(key.startswith("b_") for key in request.GET):
        try:
            given = parameters.ComparisonParameters.read(request.GET)
            other = archive_for(request.user, given["b_collection"] or slug)
            context["slugs"] = [slug, other.collection.slug]
            charge, patient = partial(throttle.costly, request), "HX-Request" in request.headers
            answer = senses.comparison(archive, other, given.sides, charge, patient)
            names = list(map(_selection, (archive, other), given.sides))
            context |= {"answer": answer, "chart": {"paths": answer["paths"], "sides": names}}
        except (Mistake, Unavailable) as mistake:
            context["mistake"] = mistake
        except NotYet as waiting:
            context["waiting"] = waiting
    return render(
        request,
        "tevo/compared.html" if "HX-Request" in request.headers else "tevo/compare.html",
        context,
    )


def _links(lineage: list[Json]) -> list[Json]:
    """The links among a path's units, or those of one unit, by label."""
    labels, own = {unit["id"]: unit["label"] for unit in lineage[0]["units"]}, lineage[-1]["id"]
    return [
        link
        | {
            "earlier": labels[link["from"]],
            "later": labels[link["to"]],
            "verb": _VERBS[link["kind"]],
        }
        for link in lineage[0]["links"]
        if len(lineage) == 1 or own in (link["from"], link["to"])
    ]


def _selection(archive: Archive, side: Json) -> str:
    dates = [f"{word} {side[end]}" for word, end in (("from", "start"), ("to", "end")) if side[end]]
    return ", ".join([" ".join([str(archive.collection), *dates]), *side["filters"]])


def _context(request: HttpRequest, archive: Archive) -> Json:
    view = request.GET.copy()
    for key in _OF_THE_DETAIL:
        view.pop(key, None)
    scope = {key: view.getlist(key) for key in ("from", "to", "filter")}
    catalogue = archive.build.corpus.catalogue
    common = (name for name, values in catalogue.fields.items() if 1 < len(values) <= 300)
    return {
        "collection": archive.collection,
        "q": request.GET.get("q", ""),
        "view": view.urlencode(),
        "applied": view.get("decisions") != "apart",
        "search": urlencode({"q": quoted(view.get("q", "")), **scope}, doseq=True),
        "filters": list(filter(None, request.GET.getlist("filter"))),
        "choices": [
            f"{name}:{catalogue.value(facet)}"
            for name in common
            for facet in catalogue.fields[name]
        ][:1500],
        "by_month": catalogue.dated_by_month,
    }


def _chart(answers: list[Json], lists: Json) -> Json:
    """Only what is drawn: passages stay out of the page's data."""
    drawn = ("id", "label", "shares", "low", "high", "units", "links")
    methods = [
        {
            "method": answer["method"],
            "periods": answer["periods"],
            "paths": [
                {key: path[key] for key in drawn} | {"colour": colour_of(path, answer["method"])}
                for path in answer["paths"]
            ],
        }
        for answer in answers
    ]
    return {"term": lists["term"], "methods": methods, "frequency": lists["frequency"]}
