"""Follow a run, read its report, and cancel, retry or withdraw it."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ingest import runs
from ingest.access import collection_for
from ingest.exports import csv_download
from ingest.manage import staff_only
from ingest.models import Run
from ingest.progress import hindrance, problems_of, progress_of

PROBLEMS_PER_PAGE = 50


def _run(request: HttpRequest, slug: str, pk: int) -> Run:
    if run := collection_for(request.user, slug).runs.filter(pk=pk).first():
        return run
    raise Http404(f"“{slug}” has no run {pk}.")


@staff_only
def show(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    run = _run(request, slug, pk)
    first = runs.queue(run.collection_id).first()
    context = {
        "collection": run.collection,
        "run": run,
        "progress": progress_of(run),
        "page": Paginator(problems_of(run), PROBLEMS_PER_PAGE).get_page(request.GET.get("page")),
        "behind": first if run.unfinished and first != run else None,
        "hindrance": hindrance(run),
        "can_retry": runs.can_retry(run),
        "can_withdraw": runs.can_withdraw(run),
    }
    part = "HX-Request" in request.headers
    return render(request, "manage/run_state.html" if part else "manage/run.html", context)


@staff_only
def refused(request: HttpRequest, slug: str, pk: int) -> StreamingHttpResponse:
    rows = problems_of(_run(request, slug, pk)).values_list("file", "line", "cause").iterator()
    return csv_download(f"{slug} run {pk} refused", ("file", "line", "cause"), rows)


@staff_only
@require_POST
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    run = _run(request, slug, pk)
    if run.unfinished and not run.undoes:
        runs.cancel(run)
    else:
        messages.error(request, "It is too late to cancel this run.")
    return redirect(run)


@staff_only
@require_POST
def retry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    assert isinstance(request.user, User)
    run = _run(request, slug, pk)
    if runs.can_retry(run):
        return redirect(runs.again(run, request.user))
    messages.error(request, "This run cannot be tried again. Add its files afresh.")
    return redirect(run)


@staff_only
@require_POST
def withdraw(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    run = _run(request, slug, pk)
    if runs.can_withdraw(run):
        return redirect(runs.start(run.collection, user=request.user, undoes=run))
    messages.error(request, "This run has no documents left to withdraw.")
    return redirect(run)
