"""Choose files by upload or from the import folder, see how they will be read, and start a run."""

import tempfile
import uuid
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.errors import Mistake
from core.readers.fields import USUAL_NAMES
from core.readers.record import Options
from ingest import runs
from ingest.access import collection_for
from ingest.manage import sources, staff_only
from ingest.models import Collection, Run

if TYPE_CHECKING:
    from core.readers.preview import Table

ENTRIES_PER_PAGE = 200


class ReadingForm(forms.Form):
    encoding = forms.CharField(
        required=False,
        max_length=40,
        widget=forms.TextInput({"list": "encodings", "placeholder": "utf-8", "size": 10}),
    )
    date_order = forms.ChoiceField(
        label="03/04/1850 is",
        required=False,
        choices=[("", "as the file shows"), ("dmy", "3 April"), ("mdy", "March 4")],
    )
    replace = forms.BooleanField(
        label="Replace documents from other files that have the same ids", required=False
    )
    namesake = forms.ChoiceField(
        required=False,
        widget=forms.RadioSelect({"required": True}),
        choices=[
            ("same", "It is a new version: changed records replace their old versions."),
            ("other", "It is something else: any id that is already in use is refused."),
        ],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for part in USUAL_NAMES:
            self.fields[part] = forms.CharField(required=False, strip=False, widget=forms.Select)

    def clean_encoding(self) -> str:
        try:
            return Options.checked(self.cleaned_data["encoding"] or "utf-8", None, {}).encoding
        except Mistake as mistake:
            raise forms.ValidationError(str(mistake)) from None

    def options(self) -> Options:
        if not self.is_valid():
            return Options()
        given = self.cleaned_data
        columns = {part: given[part] for part in USUAL_NAMES if given[part]}
        return Options.checked(given["encoding"], given["date_order"] or None, columns)

    def offer(self, tables: "list[Table]") -> list[forms.BoundField]:
        """The fields in which the files' columns can be chosen."""
        columns = list(dict.fromkeys(name for table in tables for name in table.columns if name))
        for part in USUAL_NAMES:
            found = " or ".join(dict.fromkeys(t.mapping[part] for t in tables if part in t.mapping))
            usual = "(automatic)" if self[part].value() else f"({found or 'none found'})"
            self.fields[part].widget.choices = [("", usual), *((name, name) for name in columns)]
        return [self[part] for part in USUAL_NAMES] if columns else []


@staff_only
def choose(request: HttpRequest, slug: str) -> HttpResponse:
    context: dict[str, Any] = {
        "collection": collection_for(request.user, slug),
        "largest": settings.TEVO_LARGEST_UPLOAD,
    }
    if sources.import_folder():
        folder = PurePosixPath(request.GET.get("in", ""))
        pages = Paginator(sources.names_in(str(folder)), ENTRIES_PER_PAGE)
        page = pages.get_page(request.GET.get("page"))
        context |= {
            "folder": folder,
            "trail": [*reversed(folder.parents), folder],
            "page": page,
            "entries": sources.entries(str(folder), list(page)),
        }
    return render(request, "manage/add.html", context)


@staff_only
@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    """Take files. The page's script sends many in several requests, each naming the batch."""
    collection = collection_for(request.user, slug)
    files = request.FILES.getlist("files")
    names = request.POST.getlist("names") or [file.name or "" for file in files]
    batch = request.POST.get("batch") or uuid.uuid4().hex
    if not files or len(names) != len(files):
        raise Mistake("Choose one or more files to upload.")
    sources.store(sources.batch_folder(collection, batch), files, names)
    address = f"{reverse('manage-preview', args=[slug])}?{urlencode({'upload': batch})}"
    if "HX-Request" in request.headers:
        return JsonResponse({"batch": batch, "preview": address})
    return redirect(address)


@staff_only
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    from core.readers.preview import preview

    collection = collection_for(request.user, slug)
    form = ReadingForm(request.POST or None)
    roots, namesakes = _chosen(request, collection, same=form["namesake"].value() == "same")
    options = form.options()
    if "start" in request.POST and form.is_valid():
        if twin := _under_way(collection, roots):
            return redirect(twin)
        if form.cleaned_data["namesake"] or not namesakes:
            fields = {"options": asdict(options), "replace": form.cleaned_data["replace"]}
            return redirect(runs.start(collection, user=request.user, roots=roots, **fields))
        form.add_error("namesake", "Choose one of these.")
    with tempfile.TemporaryDirectory(prefix="preview-", dir=settings.TEVO_HOME) as scratch:
        paths = [(Path(path), origin) for path, origin in roots]
        found = preview(paths, options, Path(scratch), quick=True)
    context = {
        "collection": collection,
        "names": [Path(path).name for path, _ in roots],
        "namesakes": namesakes,
        "found": found,
        "form": form,
        "columns": form.offer(found.tables),
    }
    return render(request, "manage/preview.html", context)


def _chosen(
    request: HttpRequest, collection: Collection, same: bool
) -> tuple[list[list[str]], list[str]]:
    """The roots that the address names, and those of their names that were uploaded before."""
    if batch := request.GET.get("upload"):
        paths, earlier = sources.uploaded(collection, batch), sources.earlier_uploads(collection)
        namesakes = [path.name for path in paths if path.name in earlier]
        return sources.upload_roots(paths, earlier, same), namesakes
    if not (names := request.GET.getlist("path")):
        raise Mistake("Tick one or more files or folders.")
    return [[str(path)] * 2 for path in sorted(set(map(sources.imported, names)))], []


def _under_way(collection: Collection, roots: list[list[str]]) -> Run | None:
    """The run of these very files, if the button has already been pressed."""
    paths = [path for path, _ in roots]
    return next((r for r in runs.queue(collection.pk) if [p for p, _ in r.roots] == paths), None)
