"""The pages that record, list and undo decisions."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from core.errors import Mistake
from ingest import throttle
from ingest.access import archive_for, collection_for
from tevo import decisions, parameters, senses


def log(request: HttpRequest, slug: str) -> HttpResponse:
    collection = collection_for(request.user, slug)
    page = Paginator(collection.decisions.order_by("-pk"), 50).get_page(request.GET.get("page"))
    context = {"decisions": page, "page": page.number, "pages": page.paginator.num_pages}
    return render(request, "tevo/decisions.html", context | {"collection": collection})


@require_POST
@login_required
def decide_sense(request: HttpRequest, slug: str) -> HttpResponse:
    archive = archive_for(request.user, slug)
    view = parameters.SenseParameters.read(request.GET)
    given = parameters.DecisionParameters.read(request.POST)
    charge = partial(throttle.costly, request)
    answer = senses.decided(archive, view.arguments(given["method"]), charge, apply=True)
    messages.success(request, f"{decisions.decide(archive, answer, request.user, given)}.")
    return redirect(f"{reverse('senses', args=[slug])}?{request.GET.urlencode()}")


@require_POST
@login_required
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    decision = get_object_or_404(collection_for(request.user, slug).decisions, pk=pk)
    if decision.user != request.user and not request.user.is_staff:
        raise Mistake(f"Only {decision.by} or an administrator can undo this decision.")
    if decision.undone is None:
        decision.undone, decision.undone_by = timezone.now(), request.user.get_username()
        decision.save()
    messages.success(request, f"Undone: {decision}.")
    back = request.POST.get("next", "")
    safe = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if safe else reverse("decisions", args=[slug]))
