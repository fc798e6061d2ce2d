"""Delete what no build needs any more."""

import shutil
from collections.abc import Container
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal

from ingest.models import UNFINISHED, Collection, Run
from ingest.reading import discard

# For apps that keep derived data outside the collection's folder.
went_live = Signal()  # collection, build
tidied = Signal()  # collection, keep: the names of the builds that stay


def uploads_folder() -> Path:
    return Path(settings.TEVO_HOME, "uploads")


def tidy(collection: Collection) -> None:
    """Keep the live build and the work of unfinished runs.

    This is done as a run starts to build, not as it ends, so that a request that began just
    before a switch can finish on the build it began with.
    """
    from core.build import Build, Outdated

    keep = {run.key.hex for run in collection.runs.filter(status__in=UNFINISHED)}
    _empty(collection.folder / "runs", keep)
    keep.add(Collection.objects.get(pk=collection.pk).build)
    _empty(collection.folder / "builds", keep)
    shards = set()
    for name in keep:
        try:
            shards.update(Build(collection.folder / "builds" / name).manifest.shards)
        except Outdated:
            continue
    _empty(collection.folder / "shards", shards)
    tidied.send(Collection, collection=collection, keep=keep)


def delete_uploads(run: Run) -> None:
    for path, _ in run.roots:
        if Path(path).is_relative_to(uploads_folder()):
            batch = Path(path).relative_to(uploads_folder()).parts[0]
            shutil.rmtree(uploads_folder() / batch, ignore_errors=True)


def remove(collection: Collection) -> None:
    """Delete a collection, its documents and all that was derived from them."""
    tidied.send(Collection, collection=collection, keep=set())
    for run in collection.runs.all():
        delete_uploads(run)
    with transaction.atomic():
        discard(collection.documents.all())
        collection.delete()
    shutil.rmtree(collection.folder, ignore_errors=True)


def _empty(folder: Path, keep: Container[str]) -> None:
    for child in folder.glob("*"):
        if child.name not in keep:
            shutil.rmtree(child, ignore_errors=True)
