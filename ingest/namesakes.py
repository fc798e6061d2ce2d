"""Keep apart documents whose files merely share a name.

A file with no id of its own is known by its name, so that an edit replaces it. But ``texts/1.txt``
from a second delivery is another document, and must neither be refused nor replace the first.
"""

import hashlib

from django.db.models import QuerySet

from core.readers.doubles import alike
from core.readers.record import Record, Source
from ingest.models import Document, Text


def tell_apart(live: QuerySet[Document], read: list[tuple[Source, Record]], replace: bool) -> None:
    """Add a mark to each id made from a name that another file's different text already has."""
    named = [(s, r) for s, r in read if s.id and f"{r.id}/".startswith(f"{s.id}/")]
    held = live.filter(identifier__in=[record.id for _, record in named])
    holders = {row[0]: row[1:] for row in held.values_list("identifier", "origin", "pk")}
    for source, record in named:
        origin, version = holders.get(record.id or "", (source.origin, None))
        if origin == source.origin:
            continue
        marks = [f"{record.id}~{digit * 8}" for digit in "0f"]  # a range can use the index
        marked = live.filter(identifier__range=marks, origin=source.origin)
        if earlier := marked.values_list("identifier", flat=True).first():
            record.id = earlier
        elif not replace and not alike(record.text, Text.objects.get(pk=version).printed):
            record.id = f"{record.id}~{hashlib.sha256(record.text.encode()).hexdigest()[:8]}"
