"""Elasticsearch or OpenSearch, through requests that both accept."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain
from time import sleep
from typing import Any

import numpy as np
from elasticsearch.dsl import Q
from elasticsearch.dsl.query import Query

from core.arrays import Array
from core.errors import Unavailable
from core.query.plan import Clause, Group
from fokas.engines.connection import PAUSES, Connection
from ingest.access import Archive
from ingest.models import Collection
from ingest.reading import batches

PAGE = 10_000
CHARACTERS_PER_BULK = 4_000_000
DOCUMENTS_PER_BULK = 2000

_PREFIX = "tevo-"
_SETTINGS = {"number_of_shards": 1, "auto_expand_replicas": "0-1", "refresh_interval": "-1"}
_MAPPINGS = {
    "dynamic": "strict",
    "_source": {"enabled": False},
    "properties": {
        "version": {"type": "long"},
        "text": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False},
    },
}
# A second attempt at a build adds to the first one's index. Ids make that harmless.
_EXISTS = "resource_already_exists_exception"
# A reader is waiting, so a busy server gets two more chances and no more.
_READER_PAUSES = PAUSES[:2]

# The lines of one action in a bulk request.
Action = tuple[dict[str, Any], ...]


class Elastic:
    name = "elasticsearch"

    def __init__(self, url: str, api_key: str, ca_file: str) -> None:
        self.send = Connection(url, api_key, ca_file).send

    def index(self, archive: Archive, texts: Iterable[tuple[int, str]]) -> None:
        body = {"settings": _SETTINGS, "mappings": _MAPPINGS}
        self.send("PUT", f"/{_index(archive)}", body, allow=_EXISTS)
        self._fill(archive, texts, ())

    def extend(
        self,
        archive: Archive,
        base: Archive,
        texts: Iterable[tuple[int, str]],
        withdrawn: Sequence[int],
    ) -> None:
        """Only an index that is closed to writes can be cloned."""
        self.send("PUT", f"/{_index(base)}/_block/write")
        body = {"settings": _SETTINGS | {"blocks.write": None}}
        self.send("PUT", f"/{_index(base)}/_clone/{_index(archive)}", body, allow=_EXISTS)
        self._fill(archive, texts, withdrawn)

    def search(self, archive: Archive, clause: Clause) -> Array:
        """A build's index never changes, so paging needs no point in time."""
        body = {
            "query": Q("bool", filter=[_compile(clause)]).to_dict(),
            "size": PAGE,
            "sort": ["version"],
            "track_total_hits": False,
            "stored_fields": "_none_",
        }
        options = "allow_partial_search_results=false&filter_path=hits.hits.sort,error"
        path = f"/{_index(archive)}/_search?{options}"
        versions: list[int] = []
        while True:
            answer = self.send("POST", path, body, timeout=30, pauses=_READER_PAUSES)
            page = answer.get("hits", {}).get("hits", [])
            versions += [hit["sort"][0] for hit in page]
            if len(page) < PAGE:
                return np.array(versions, np.int64)
            body["search_after"] = page[-1]["sort"]

    def go_live(self, archive: Archive) -> None:
        """Swap the collection's alias, in one request."""
        alias, name = _alias(archive.collection), _index(archive)
        actions = [
            {"remove": {"index": index, "alias": alias}}
            for index, details in self._indexes(archive.collection).items()
            if alias in details["aliases"] and index != name
        ]
        actions.append({"add": {"index": name, "alias": alias}})
        self.send("POST", "/_aliases", {"actions": actions})

    def tidy(self, collection: Collection, keep: Container[str]) -> None:
        for index in self._indexes(collection):
            if index.rpartition("-")[2] not in keep:
                self.send("DELETE", f"/{index}", allow="index_not_found_exception")

    def check(self, archive: Archive | None = None) -> None:
        """Ask only about our own indexes, so that no privilege on the cluster is needed."""
        name = _index(archive) if archive else f"{_PREFIX}*"
        self.send("GET", f"/{name}/_alias", timeout=5, pauses=_READER_PAUSES)

    def _indexes(self, collection: Collection) -> dict[str, Any]:
        return self.send("GET", f"/{_alias(collection)}-*/_alias")

    def _fill(
        self, archive: Archive, texts: Iterable[tuple[int, str]], withdrawn: Sequence[int]
    ) -> None:
        name = _index(archive)
        actions: Iterable[Action] = chain(
            (({"delete": {"_id": str(version)}},) for version in withdrawn),
            (({"index": {"_id": str(v)}}, {"version": v, "text": text}) for v, text in texts),
        )
        for batch in batches(
            actions,
            lambda lines: len(lines[-1].get("text", "")),
            CHARACTERS_PER_BULK,
            DOCUMENTS_PER_BULK,
        ):
            self._bulk(name, batch)
        self.send("POST", f"/{name}/_refresh")
        held, sent = self.send("GET", f"/{name}/_count")["count"], len(archive.build.corpus.sizes)
        if held != sent:
            raise Unavailable(f"The search server holds {held:,} of {sent:,} documents.")

    def _bulk(self, index: str, batch: list[Action]) -> None:
        """Send actions, and again those that the server was too busy for."""
        for pause in PAUSES:
            answer = self.send("POST", f"/{index}/_bulk", list(chain.from_iterable(batch)))
            items = [outcome for item in answer["items"] for outcome in item.values()]
            for item in items:
                if "error" in item and item["status"] != 429:
                    raise Unavailable(f"The search server refused a document: {_reason(item)}")
            batch = [one for one, item in zip(batch, items, strict=True) if "error" in item]
            if not batch:
                return
            sleep(pause)
        cause = _reason(next(item for item in items if "error" in item))
        raise Unavailable(f"The search server was too busy for {sum(PAUSES):.0f} seconds: {cause}")


def _alias(collection: Collection) -> str:
    return _PREFIX + collection.key.hex


def _index(archive: Archive) -> str:
    """Searches name the build's own index, so that they never mix two builds."""
    return f"{_alias(archive.collection)}-{archive.build.folder.name}"


def _reason(item: dict[str, Any]) -> str:
    return str(item["error"].get("reason") or item["error"])


def _compile(clause: Clause) -> Query:
    if not isinstance(clause, Group):
        return Q("terms", text=clause) if clause else Q("match_none")
    parts = [_compile(part) for part in clause.parts]
    if clause.operator == "and":
        return Q("bool", filter=parts)
    return Q("bool", should=parts, minimum_should_match=1)
