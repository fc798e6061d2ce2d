"""Delete what no build needs any more."""

import logging
import shutil
import time
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.dispatch import Signal

from core.errors import Unavailable
from ingest.models import UNFINISHED, Collection, Run, Status, Step
from ingest.reading import discard

UPLOADS_KEPT_SECONDS = 24 * 3600

logger = logging.getLogger(__name__)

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


def untidy(collection: Collection) -> bool:
    builds = {folder.name for folder in collection.folder.glob("builds/*")}
    return bool(builds - {collection.build}) or any(collection.folder.glob("runs/*"))


def drop_work(run: Run) -> None:
    """Give back the room that a run took, if it has come to nothing.

    A step cannot be stopped halfway, so each calls this when it ends.
    """
    now = Run.objects.filter(key=run.key).values_list("status", "collection__build").first()
    if now is None:
        drop_if_removed(run.collection)
    elif now[0] in (Status.FAILED, Status.CANCELLED):
        shutil.rmtree(run.scratch, ignore_errors=True)
        if now[1] != run.key.hex:
            shutil.rmtree(run.collection.folder / "builds" / run.key.hex, ignore_errors=True)


def drop_if_removed(collection: Collection) -> None:
    """Delete what was still being written when its collection was removed."""
    if not Collection.objects.filter(key=collection.key).exists():
        shutil.rmtree(collection.folder, ignore_errors=True)
        with suppress(Unavailable):
            tidied.send(Collection, collection=collection, keep=set())


def delete_forgotten_uploads() -> None:
    old = time.time() - UPLOADS_KEPT_SECONDS
    if batches := [one for one in uploads_folder().glob("*/*") if one.stat().st_mtime < old]:
        wanted = Run.objects.filter(status__in=[*UNFINISHED, Status.FAILED])
        held = {_batch(path) for run in wanted for path, _ in run.roots}
        for batch in set(batches) - held:
            shutil.rmtree(batch, ignore_errors=True)


def _batch(path: str) -> Path | None:
    """The upload that a path is part of. Each collection has a folder of them."""
    if not Path(path).is_relative_to(uploads_folder()):
        return None
    return uploads_folder().joinpath(*Path(path).relative_to(uploads_folder()).parts[:2])


def delete_uploads(run: Run) -> None:
    for batch in {_batch(path) for path, _ in run.roots}:
        if batch:
            shutil.rmtree(batch, ignore_errors=True)


def remove(collection: Collection) -> None:
    """Delete a collection, its documents and all that was derived from them."""
    tidied.send(Collection, collection=collection, keep=set())
    # Files go first: on a full disk, the database needs room even to delete.
    shutil.rmtree(uploads_folder() / collection.key.hex, ignore_errors=True)
    shutil.rmtree(collection.folder, ignore_errors=True)
    with transaction.atomic():
        list(Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk))
        list(
            Step.objects.select_for_update().filter(
                run__in=collection.runs.all(), status__in=UNFINISHED
            )
        )
        discard(collection.documents.all())
        collection.delete()
    drop_if_removed(collection)
    logger.info("“%s” has been removed", collection.slug)
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        script = "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)"
        connection.cursor().executescript(script)


def _empty(folder: Path, keep: Container[str]) -> None:
    for child in folder.glob("*"):
        if child.name not in keep:
            shutil.rmtree(child, ignore_errors=True)
