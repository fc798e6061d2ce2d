"""Tantivy: an index in the build's own folder, with no server."""

from collections.abc import Container, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from tantivy import Document, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from core.arrays import Array
from core.query.plan import Clause, Group, Plan
from core.storage import whole_folder
from ingest.access import Archive
from ingest.models import Collection

_SCHEMA: Schema = (
    SchemaBuilder()
    .add_unsigned_field("version", indexed=True, fast=True)
    .add_text_field("text", tokenizer_name="whitespace")
    .build()
)


class Embedded:
    name = "tantivy"

    def index(self, archive: Archive, texts: Iterable[tuple[int, str]]) -> None:
        with whole_folder(archive.build.folder / "index") as scratch:
            index = Index(_SCHEMA, str(scratch))
            index.config_reader("manual")
            writer = index.writer(heap_size=256_000_000, num_threads=1)
            for version, text in texts:
                document = Document()
                document.add_unsigned("version", version)
                document.add_text("text", text)
                writer.add_document(document)
            writer.commit()
            writer.wait_merging_threads()

    def search(self, archive: Archive, plan: Plan) -> tuple[Array, Array]:
        searcher = _searcher(archive.build.folder / "index")
        required = Query.all_query() if plan.required is None else _compile(plan.required)
        clauses = [(Occur.Must, Query.const_score_query(required, 0.0))]
        clauses += [(Occur.Should, _ranked(keys)) for keys in plan.ranking]
        query = Query.boolean_query(clauses)
        hits = searcher.search(query, max(searcher.num_docs, 1), count=False).hits
        versions = searcher.fast_field_values("version", [address for _, address in hits])
        return np.array(versions, np.int64), np.array([score for score, _ in hits])

    def go_live(self, archive: Archive) -> None:
        """The index goes live with its build."""

    def tidy(self, collection: Collection, keep: Container[str]) -> None:
        """The index is deleted with its build."""

    def check(self) -> None:
        """There is no server to be down."""


@lru_cache(maxsize=16)
def _searcher(folder: Path) -> Searcher:
    index = Index.open(str(folder))
    index.config_reader("manual")
    return index.searcher()


def _compile(clause: Clause) -> Query:
    if not isinstance(clause, Group):
        return Query.term_set_query(_SCHEMA, "text", clause) if clause else Query.empty_query()
    occur = Occur.Must if clause.operator == "and" else Occur.Should
    return Query.boolean_query([(occur, _compile(part)) for part in clause.parts])


def _ranked(keys: tuple[str, ...]) -> Query:
    if len(keys) == 1:
        return Query.term_query(_SCHEMA, "text", keys[0], "freq")
    return Query.phrase_query(_SCHEMA, "text", list(keys))
