"""Tags for the pages of a collection. With a document's id they are about it, or else the view."""

from typing import Any

from django import template
from django.http import Http404
from django.template import Context
from django.utils.http import urlencode

from core.errors import Mistake, Unavailable
from fokas.api import document_number
from fokas.keeping import references, styles
from fokas.keeping.models import LONGEST, Entry
from ingest.access import archive_of

register = template.Library()


@register.inclusion_tag("keeping/cite.html", takes_context=True)
def cite(context: Context, id: str = "") -> dict[str, Any]:
    if (reference := _reference(context, id)) is None:
        return {}
    return {
        "collection": context["collection"],
        "reference": reference,
        "chicago": styles.chicago_html(reference),
        "bibtex": styles.bibtex(reference),
        "query": urlencode({"id": id} if id else {"view": context["request"].get_full_path()}),
    }


@register.simple_tag(takes_context=True)
def zotero(context: Context, id: str = "") -> str:
    reference = _reference(context, id)
    return styles.meta_tags(reference) if reference else ""


@register.inclusion_tag("keeping/save.html", takes_context=True)
def save_search(context: Context) -> dict[str, Any]:
    request, found = context["request"], _form(context)
    if request.user.is_authenticated:
        route, address, asked = references.view_at(found["slug"], request.get_full_path())
        found["saved"] = request.user.saved_searches.filter(address=address).first()
        found["name"] = references.title_of(route, asked)[: found["longest"]["name"]]
    return found


@register.inclusion_tag("keeping/add.html", takes_context=True)
def add_to_list(context: Context, id: str) -> dict[str, Any]:
    user, found = context["request"].user, _form(context)
    if user.is_authenticated:
        entries = Entry.objects.filter(
            reading_list__user=user, collection=found["slug"], document=id
        )
        found |= {
            "lists": user.reading_lists.all(),
            "entries": entries.select_related("reading_list"),
        }
    return found | {"id": id}


def _form(context: Context) -> dict[str, Any]:
    return {"request": context["request"], "slug": context["collection"].slug, "longest": LONGEST}


def _reference(context: Context, id: str) -> references.Reference | None:
    """None on a page that shows a failure: there is nothing to cite."""
    request = context["request"]
    try:
        archive = archive_of(context["collection"])
        if id:
            return references.of_document(request, archive, document_number(archive, id))
        return references.of_view(request, archive, request.get_full_path())
    except (Http404, Mistake, Unavailable):
        return None
