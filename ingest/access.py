"""From a slug to a collection and its live build, for those who may read it."""

from typing import TYPE_CHECKING, Any, NamedTuple

from django.http import Http404

from core.errors import Unavailable
from ingest import runs
from ingest.models import UNFINISHED, Collection

if TYPE_CHECKING:
    from core.build import Build


class Archive(NamedTuple):
    """A collection as it stood when a request began."""

    collection: Collection
    build: "Build"


def collection_for(user: Any, slug: str) -> Collection:
    """A closed collection and one that does not exist get the same answer."""
    collection = Collection.objects.open_to(user).filter(slug=slug).first()
    if collection is None:
        raise Http404(f"There is no collection “{slug}” that is open to you.")
    return collection


def archive_for(user: Any, slug: str) -> Archive:
    return archive_of(collection_for(user, slug))


def archive_of(collection: Collection) -> Archive:
    from core.build import Outdated, open_build

    if not collection.build:
        raise Unavailable(f"“{collection}” cannot be read until its first ingest has finished.")
    try:
        return Archive(collection, open_build(collection.folder / "builds" / collection.build))
    except Outdated as outdated:
        last = collection.runs.last()
        if last and last.rebuild and last.error:
            raise Unavailable(f"{outdated} It could not be rebuilt. {last.error}") from None
        if not collection.runs.filter(status__in=UNFINISHED).exists():
            runs.start(collection, rebuild=True)
        raise Unavailable(
            f"{outdated} A worker will now rebuild it, or run: tevo rebuild {collection.slug}"
        ) from None
