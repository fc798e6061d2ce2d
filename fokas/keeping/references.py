"""What there is to say of a document, or of a view, in order to cite it."""

import datetime
import hashlib
import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import metadata
from typing import Any, Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, resolve
from django.utils import timezone
from django.utils.encoding import iri_to_uri

from core.corpus.catalogue import metadata_values
from core.corpus.corpus import Corpus
from core.errors import Mistake
from ingest.access import Archive, archive_for
from ingest.filters import document_url, is_web_address

# How a page is called in a citation, by the name of its route.
_VIEWS = {
    "search": "Search for",
    "name": "Other names for",
    "senses": "Senses of",
    "sense-compare": "Senses compared:",
    "discover": "Changes of sense and name",
}


@dataclass(frozen=True)
class Reference:
    """Every text in it is on one line."""

    kind: Literal["journal", "newspaper", "document", "view"]
    title: str
    collection: str
    url: str
    accessed: datetime.date
    date: str = ""
    id: str = ""
    authors: tuple[str, ...] = ()  # as given; one may hold several names
    publication: str = ""
    volume: str = ""
    page: str = ""
    scan: str = ""
    provenance: str = ""  # of a view: its parameters and the build that it was made from


def of_id(request: HttpRequest, slug: str, id: str) -> Reference:
    """All that can be said of a document without reading it."""
    url = request.build_absolute_uri(document_url(slug, id))
    return Reference("document", _line(id), slug, url, timezone.localdate(), id=_line(id))


def of_document(request: HttpRequest, archive: Archive, document: int) -> Reference:
    """A periodical that is dated to the day is cited as a newspaper."""
    catalogue = archive.build.corpus.catalogue
    fields = {name.lower(): value for name, value in catalogue.fields_of(document).items()}

    def values(name: str) -> list[str]:
        return list(filter(None, map(_line, metadata_values(fields.get(name)))))

    id, when = catalogue.id[document], catalogue.date(document) or ""
    named = (v for v in values("publication") + values("source") if not is_web_address(v))
    publication, daily = next(named, ""), re.fullmatch(r"\d+-\d+-\d+", when)
    return replace(
        of_id(request, archive.collection.slug, id),
        kind="document" if not publication else "newspaper" if daily else "journal",
        title=_line(catalogue.title[document]) or _line(id),
        collection=_line(str(archive.collection)),
        date=when,
        authors=tuple(values("author")),
        publication=publication.rstrip(" ."),
        volume=", ".join(values("volume")),
        page=", ".join(values("page")),
        scan=next((iri_to_uri(url) for url in values("url") if is_web_address(url)), ""),
    )


def of_view(request: HttpRequest, archive: Archive, address: str) -> Reference:
    route, address, asked = view_at(archive.collection.slug, address)
    others = [s for s in asked.getlist("with") if s.strip() and s != archive.collection.slug]
    archives = [archive, *(archive_for(request.user, s) for s in dict.fromkeys(others[:10]))]
    given = [f"{name}={value}" for name, values in asked.lists() for value in values]
    models = [f"encoder {settings.TEVO_ENCODER}"] * route.startswith("sense")
    sentences = [
        f"Parameters: {'; '.join(given) or 'the defaults'}",
        *map(_build, archives),
        ", ".join([f"TeVo + fokas {_version()}", *models]),
    ]
    return Reference(
        kind="view",
        title=title_of(route, asked) or _line(str(archive.collection)),
        collection=_line("; ".join(str(one.collection) for one in archives)),
        url=request.build_absolute_uri(address),
        accessed=timezone.localdate(),
        provenance=_line(". ".join(sentences)) + ".",
    )


def view_at(slug: str, address: str) -> tuple[str, str, QueryDict]:
    """The route, the tidied address and the parameters of one of a collection's pages."""
    try:
        parts = urlsplit(address)
        match = resolve(parts.path)
    except (Resolver404, ValueError):
        match = None
    if not match or match.kwargs != {"slug": slug} or not parts.path.startswith("/c/"):
        raise Mistake(f"“{address[:200]}” is not a page of this collection.")
    asked = QueryDict(mutable=True)
    for name, values in QueryDict(parts.query).lists():
        asked.setlist(name, list(filter(None, values)))
    return match.url_name or "", f"{parts.path}?{asked.urlencode()}".rstrip("?"), asked


def title_of(route: str, asked: QueryDict) -> str:
    subject = ", ".join(f"‘{q}’" for q in asked.getlist("q"))
    years = f", {asked.get('from') or ''}–{asked.get('to') or ''}".removesuffix(", –")
    return _line(f"{_VIEWS.get(route, '')} {subject}{years}")


def _build(archive: Archive) -> str:
    corpus, manifest = archive.build.corpus, archive.build.manifest
    return (
        f"Build {archive.build.folder.name[:12]} of {archive.collection.slug}: "
        f"{len(corpus.catalogue):,} documents, {corpus.size:,} words, "
        f"fingerprint {fingerprint(corpus)}, preset {manifest.preset}, "
        f"OCR repair {'on' if manifest.repair else 'off'}, tagger {manifest.tagger.split('/')[-1]}"
    )


@lru_cache(maxsize=16)
def fingerprint(corpus: Corpus) -> str:
    """A hash of the ids, dates, metadata, lengths and word counts. A rebuild does not change it."""
    catalogue, vocabulary, digest = corpus.catalogue, corpus.vocabulary, hashlib.sha256()
    strings = (catalogue.id, catalogue.metadata, vocabulary.keys)
    numbers = (catalogue.first_day, catalogue.last_day, corpus.starts, vocabulary.key_count)
    for column in (*(one.data for one in strings), *(one.astype("<i8") for one in numbers)):
        digest.update(column.data)
    return digest.hexdigest()[:12]


@cache
def _version() -> str:
    return metadata.version("tevo-fokas")


def _line(text: Any) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", str(text)).split())
