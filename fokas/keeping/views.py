"""The pages of saved searches and lists. Each is found through the user who keeps it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from rest_framework.serializers import empty

from core.errors import Mistake
from fokas.api import document_number
from fokas.keeping import lists, references, styles
from fokas.keeping.models import LONGEST, Entry, ReadingList
from ingest.access import archive_for, collection_for
from ingest.exports import csv_download
from ingest.models import Collection
from ingest.parameters import Parameters, text

ENTRIES_PER_PAGE = 50


class Named(Parameters):
    name = text("", LONGEST["name"], default=empty, allow_blank=False)


class Noted(Parameters):
    note = text("", LONGEST["note"])

    def to_internal_value(self, data: Any) -> Any:
        """A browser counts a line break as one character, but sends two."""
        return super().to_internal_value(
            data.dict() | {"note": data.get("note", "").replace("\r\n", "\n")}
        )


class Saving(Named):
    next = text("The page to save.", 20_000)


class Adding(Named, Noted):
    id = text("", trim_whitespace=False)


def change(view: Callable[..., str]) -> Callable[..., HttpResponse]:
    """A form's action. It returns what to tell the user, who is sent back to the form's page."""

    @require_POST
    @wraps(view)
    def act(request: Any, **arguments: Any) -> HttpResponse:
        back = request.POST.get("next", "")
        if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
            back = reverse("kept")
        if not request.user.is_authenticated:
            return redirect_to_login(back)
        messages.success(request, view(request, **arguments))
        return redirect(back)

    return act


@login_required
def kept(request: Any) -> HttpResponse:
    titles = {one.slug: str(one) for one in Collection.objects.open_to(request.user)}
    context = {
        "searches": [
            (one, titles.get(one.collection)) for one in request.user.saved_searches.all()
        ],
        "lists": request.user.reading_lists.annotate(size=Count("entries")).order_by("-changed"),
    }
    return render(request, "keeping/kept.html", context)


@login_required
def export_searches(request: Any) -> HttpResponseBase:
    rows = [
        (one.name, one.collection, request.build_absolute_uri(one.address), one.saved.date())
        for one in request.user.saved_searches.all()
    ]
    return csv_download("saved searches", ("name", "collection", "url", "saved"), rows)


@change
def save_search(request: Any, slug: str) -> str:
    """Saving a view again gives it the new name."""
    collection_for(request.user, slug)
    given = Saving.read(request.POST)
    _, address, _ = references.view_at(slug, given["next"])
    request.user.saved_searches.filter(address=address).delete()
    request.user.saved_searches.create(collection=slug, address=address, name=given["name"])
    return f"Saved as “{given['name']}”."


@change
def forget_search(request: Any, pk: int) -> str:
    search = _own(request.user.saved_searches, pk)
    search.delete()
    return f"“{search}” is no longer saved."


@change
def add_to_list(request: Any, slug: str) -> str:
    archive, given = archive_for(request.user, slug), Adding.read(request.POST)
    document_number(archive, given["id"])
    reading_list, _ = request.user.reading_lists.get_or_create(name=given["name"])
    lists.add(reading_list, slug, given["id"], given["note"])
    return f"Kept in the list “{reading_list}”."


@login_required
def show_list(request: Any, pk: int) -> HttpResponse:
    reading_list = _own(request.user.reading_lists, pk)
    page = Paginator(reading_list.entries.all(), ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "list": reading_list,
        "rows": [
            (entry, cited, cited and styles.chicago_html(cited))
            for entry, cited in lists.looked_up(request, page)
        ],
        "count": page.paginator.count,
        "page": page.number,
        "pages": page.paginator.num_pages,
        "longest": LONGEST,
    }
    return render(request, "keeping/list.html", context)


@login_required
def export_list(request: Any, pk: int, ending: str) -> HttpResponseBase:
    return lists.export(request, _own(request.user.reading_lists, pk), ending)


@change
def rename_list(request: Any, pk: int) -> str:
    reading_list: ReadingList = _own(request.user.reading_lists, pk)
    reading_list.name = Named.read(request.POST)["name"]
    if request.user.reading_lists.filter(name=reading_list.name).exclude(pk=pk).exists():
        raise Mistake(f"You already have a list called “{reading_list}”.")
    reading_list.save()
    return f"The list is now called “{reading_list}”."


@change
def delete_list(request: Any, pk: int) -> str:
    reading_list = _own(request.user.reading_lists, pk)
    reading_list.delete()
    return f"The list “{reading_list}” is deleted."


@change
def change_entry(request: Any, pk: int) -> str:
    entry: Entry = _own(Entry.objects.filter(reading_list__user=request.user), pk)
    if "remove" in request.POST:
        entry.delete()
        return f"“{entry}” is off the list."
    entry.note = Noted.read(request.POST)["note"]
    entry.save()
    return "The note is saved."


def _own(rows: Any, pk: int) -> Any:
    if (row := rows.filter(pk=pk).first()) is None:
        raise Http404("You keep nothing at this address. It may have been deleted.")
    return row
