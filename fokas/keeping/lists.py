"""Lists of documents, as they stand now for the user who keeps them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db import transaction
from django.http import HttpRequest, StreamingHttpResponse

from core.errors import Mistake
from fokas.api import readable_archives
from fokas.keeping import references, styles
from fokas.keeping.api import FILES
from fokas.keeping.models import LONGEST, Entry, ReadingList
from ingest.exports import csv_download, download

_DESCRIBED = ("date", "title", "publication", "volume", "page", "url", "scan")


class Listed(NamedTuple):
    entry: Entry
    reference: references.Reference | None  # None if the document is gone, or closed to the user


def looked_up(request: HttpRequest, entries: Iterable[Entry]) -> Iterator[Listed]:
    archives = {archive.collection.slug: archive for archive in readable_archives(request.user)}
    for entry in entries:
        archive = archives.get(entry.collection)
        number = archive.build.corpus.catalogue.find(entry.document) if archive else None
        if archive is None or number is None:
            yield Listed(entry, None)
        else:
            yield Listed(entry, references.of_document(request, archive, number))


@transaction.atomic
def add(reading_list: ReadingList, slug: str, document: str, note: str) -> None:
    """A second note on a document goes below the first."""
    entry, _ = reading_list.entries.get_or_create(collection=slug, document=document)
    if f"\n\n{note}\n\n" not in f"\n\n{entry.note}\n\n":
        entry.note = f"{entry.note}\n\n{note}".strip()
    if len(entry.note) > LONGEST["note"]:
        raise Mistake(f"The notes on one document may have {LONGEST['note']:,} characters in all.")
    entry.save()
    reading_list.save()


def export(request: HttpRequest, reading_list: ReadingList, ending: str) -> StreamingHttpResponse:
    """A document that cannot be read now keeps its id and note, and nothing else."""
    rows = list(looked_up(request, reading_list.entries.all()))
    if ending == "csv":
        header = ("collection", "id", "note", "added", *_DESCRIBED, "citation")
        return csv_download(reading_list.name, header, map(_cells, rows))
    style, kind = FILES[ending]
    records = (
        style(cited or references.of_id(request, entry.collection, entry.document), entry.note)
        for entry, cited in rows
    )
    return download(reading_list.name, ending, f"{kind}; charset=utf-8", records)


def _cells(row: Listed) -> list[str]:
    entry, cited = row
    own = [entry.collection, entry.document, entry.note, entry.added.date().isoformat()]
    if cited is None:
        return own + [""] * (len(_DESCRIBED) + 1)
    return [*own, *(getattr(cited, name) for name in _DESCRIBED), styles.chicago(cited)]
