"""List, make, describe, rebuild and delete collections."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ingest import housekeeping, runs
from ingest.access import collection_for
from ingest.manage import staff_only
from ingest.models import Collection, Document
from ingest.progress import progress_of

RUNS_PER_PAGE = 10

_COLUMNS = ["title", "description", "note", "public", "preset", "repair"]


class CollectionForm(forms.ModelForm):
    class Meta:
        model = Collection
        fields = ["slug", *_COLUMNS[:4], "readers", "groups", *_COLUMNS[4:]]
        widgets = {
            "description": forms.Textarea({"rows": 3}),
            "note": forms.Textarea({"rows": 3}),
            "readers": forms.CheckboxSelectMultiple,
            "groups": forms.CheckboxSelectMultiple,
        }
        help_texts = {
            "slug": "Letters, digits and hyphens. It is part of each address, and cannot change.",
            "readers": "Who may read it if it is not public. Staff always may.",
            "groups": "Their members may read it too.",
            "preset": "“default” adapts to the amount of text; “thesis” has the published values.",
            "repair": "The printed text is kept either way.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.fields["readers"].queryset = User.objects.order_by("username")  # type: ignore[attr-defined]
        self.fields["preset"].required = False
        if not self.fields["groups"].queryset.exists():  # type: ignore[attr-defined]
            del self.fields["groups"]
        if self.instance.pk:
            del self.fields["slug"]


@staff_only
def index(request: HttpRequest) -> HttpResponse:
    live = Count("documents", filter=Q(documents__state=Document.State.LIVE))
    rows = [
        (one, one.runs.last()) for one in Collection.objects.annotate(size=live).order_by("slug")
    ]
    return render(request, "manage/index.html", {"rows": rows})


@staff_only
def new(request: HttpRequest) -> HttpResponse:
    form = CollectionForm(request.POST or None)
    if form.is_valid():
        return redirect("manage-add", form.save().slug)
    return render(request, "manage/describe.html", {"form": form})


@staff_only
def describe(request: HttpRequest, slug: str) -> HttpResponse:
    collection = collection_for(request.user, slug)
    form = CollectionForm(request.POST or None, instance=collection)
    if not form.is_valid():
        return render(request, "manage/describe.html", {"form": form, "collection": collection})
    # A run may have gone live meanwhile, so the row is not saved whole.
    form.save(commit=False).save(update_fields=_COLUMNS)
    form.save_m2m()
    if collection.runs.exists() and {"preset", "repair"} & set(form.changed_data):
        messages.info(request, "Saved. The collection is being rebuilt with the new settings.")
        return redirect(runs.start(collection, user=request.user, rebuild=True))
    messages.info(request, "Saved.")
    return redirect("manage-collection", slug)


@staff_only
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    collection = collection_for(request.user, slug)
    history = collection.runs.select_related("user").order_by("-pk")
    page = Paginator(history, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "collection": collection,
        "size": _size(collection),
        "page": page,
        "runs": [(run, progress_of(run)) for run in page],
    }
    return render(request, "manage/collection.html", context)


@staff_only
@require_POST
def rebuild(request: HttpRequest, slug: str) -> HttpResponse:
    collection = collection_for(request.user, slug)
    last = runs.queue(collection.pk).last()
    if last and last.rebuild:
        return redirect(last)
    return redirect(runs.start(collection, user=request.user, rebuild=True))


@staff_only
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    collection = collection_for(request.user, slug)
    if request.POST.get("slug", "").strip() == slug:
        housekeeping.remove(collection)
        messages.info(request, f"“{collection}” has been deleted.")
        return redirect("manage")
    context = {"collection": collection, "size": _size(collection), "tried": bool(request.POST)}
    return render(request, "manage/delete.html", context)


def _size(collection: Collection) -> int:
    return collection.documents.filter(state=Document.State.LIVE).count()
