"""Tantivy: an index in the build's own folder, with no server."""

import os
import shutil
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from tantivy import Document, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from core.arrays import Array
from core.errors import Unavailable
from core.query.plan import Clause, Group
from core.storage import whole_folder
from ingest.access import Archive
from ingest.models import Collection

_SCHEMA: Schema = (
    SchemaBuilder()
    .add_unsigned_field("version", indexed=True, fast=True)
    .add_text_field("text", tokenizer_name="whitespace", index_option="basic")
    .build()
)


class Embedded:
    name = "tantivy"

    def index(self, archive: Archive, texts: Iterable[tuple[int, str]]) -> None:
        with whole_folder(_folder(archive)) as scratch:
            _write(Index(_SCHEMA, str(scratch)), texts, ())

    def extend(
        self,
        archive: Archive,
        base: Archive,
        texts: Iterable[tuple[int, str]],
        withdrawn: Sequence[int],
    ) -> None:
        """Tantivy never changes a segment's files, so two indexes can share them."""
        self.check(base)
        with whole_folder(_folder(archive)) as scratch:
            for file in _folder(base).iterdir():
                if file.suffix == ".json":
                    shutil.copy(file, scratch)
                elif file.suffix != ".lock":
                    _link(file, scratch / file.name)
            _write(Index.open(str(scratch)), texts, withdrawn)

    def search(self, archive: Archive, clause: Clause) -> Array:
        searcher = _searcher(_folder(archive))
        hits = searcher.search(_compile(clause), max(searcher.num_docs, 1), count=False).hits
        return np.array(searcher.fast_field_values("version", [hit[1] for hit in hits]), np.int64)

    def go_live(self, archive: Archive) -> None:
        """The index goes live with its build."""

    def tidy(self, collection: Collection, keep: Container[str]) -> None:
        """The index is deleted with its build."""

    def check(self, archive: Archive | None = None) -> None:
        if archive:
            _searcher(_folder(archive))


def _folder(archive: Archive) -> Path:
    return archive.build.folder / "index"


def _link(file: Path, target: Path) -> None:
    try:
        os.link(file, target)
    except OSError:
        shutil.copy(file, target)


def _write(index: Index, texts: Iterable[tuple[int, str]], withdrawn: Sequence[int]) -> None:
    index.config_reader("manual")
    writer = index.writer(heap_size=128_000_000, num_threads=1)
    if len(withdrawn):
        versions = Query.term_set_query(_SCHEMA, "version", list(map(int, withdrawn)))
        writer.delete_documents_by_query(versions)
    for version, text in texts:
        document = Document()
        document.add_unsigned("version", version)
        document.add_text("text", text)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


@lru_cache(maxsize=16)
def _searcher(folder: Path) -> Searcher:
    try:
        index = Index.open(str(folder))
    except (ValueError, OSError) as error:
        raise Unavailable("This collection's search index cannot be read. Rebuild it.") from error
    index.config_reader("manual")
    return index.searcher()


def _compile(clause: Clause) -> Query:
    if not isinstance(clause, Group):
        return Query.term_set_query(_SCHEMA, "text", clause) if clause else Query.empty_query()
    occur = Occur.Must if clause.operator == "and" else Occur.Should
    return Query.boolean_query([(occur, _compile(part)) for part in clause.parts])
