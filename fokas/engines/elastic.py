"""Elasticsearch or OpenSearch, through requests that both accept.

The ``elasticsearch`` client refuses to talk to OpenSearch, so its transport is used directly.
"""

import base64
import time
from collections.abc import Container, Iterable
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

import numpy as np
from elastic_transport import Transport, TransportError
from elastic_transport.client_utils import url_to_node_config
from elasticsearch.dsl import Q
from elasticsearch.dsl.query import Query

from core.arrays import Array
from core.errors import Unavailable
from core.query.plan import Clause, Group, Plan
from ingest.access import Archive
from ingest.models import Collection
from ingest.reading import batches

PAGE = 10_000
CHARACTERS_PER_BULK = 4_000_000
# How long to wait before each new attempt when the server says that it is too busy.
PAUSES = (0.2, 0.5, 1, 2, 4, 8, 15, 30, 60)

_INDEX = {
    # Several shards would each rank by their own statistics.
    "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1", "refresh_interval": "-1"},
    "mappings": {
        "dynamic": "strict",
        "_source": {"enabled": False},
        "properties": {
            "version": {"type": "long"},
            "text": {"type": "text", "analyzer": "whitespace"},
        },
    },
}


class Elastic:
    name = "elasticsearch"

    def __init__(self, url: str, api_key: str, ca_file: str) -> None:
        parts = urlsplit(url)
        self.address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        self.headers = {"accept": "application/json"}
        if api_key:
            self.headers["authorization"] = f"ApiKey {api_key}"
        elif parts.username:
            pair = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            self.headers["authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        try:
            node = url_to_node_config(self.address, use_default_ports_for_scheme=True)
            node = node.replace(ca_certs=ca_file) if ca_file else node
            self.transport = Transport([node], max_retries=1, retry_on_status=())
        except ValueError as error:
            raise Unavailable(f"The search server's settings are wrong: {error}") from error

    def index(self, archive: Archive, texts: Iterable[tuple[int, str]]) -> None:
        name = _index_name(archive)
        # A second attempt adds to the first one's index. Ids make that harmless.
        self._send("PUT", f"/{name}", _INDEX, allow="resource_already_exists_exception")
        for batch in batches(texts, lambda pair: len(pair[1]), CHARACTERS_PER_BULK, 2000):
            self._bulk(name, batch)
        self._send("POST", f"/{name}/_refresh")
        held, sent = self._send("GET", f"/{name}/_count")["count"], len(archive.build.corpus.sizes)
        if held != sent:
            raise Unavailable(f"The search server holds {held:,} of {sent:,} documents.")

    def search(self, archive: Archive, plan: Plan) -> tuple[Array, Array]:
        required = Q("match_all") if plan.required is None else _compile(plan.required)
        ranking = [Q("match_phrase", text=" ".join(keys)) for keys in plan.ranking]
        body = {
            "query": Q("bool", filter=[required], should=ranking).to_dict(),
            "size": PAGE,
            "sort": ["version"],
            "track_scores": True,
            "track_total_hits": False,
            "stored_fields": "_none_",
        }
        options = {
            "allow_partial_search_results": "false",
            "filter_path": "hits.hits.sort,hits.hits._score,took",
        }
        path, hits = f"/{_index_name(archive)}/_search?{urlencode(options)}", []
        while True:
            page = self._send("POST", path, body, timeout=30).get("hits", {}).get("hits", [])
            hits += page
            if len(page) < PAGE:
                versions = np.array([hit["sort"][0] for hit in hits], np.int64)
                return versions, np.array([hit["_score"] for hit in hits])
            body["search_after"] = page[-1]["sort"]

    def go_live(self, archive: Archive) -> None:
        """Swap the collection's alias, in one request."""
        alias, name = _alias(archive.collection), _index_name(archive)
        holders = [
            index for index, held in self._indexes(archive.collection).items() if alias in held
        ]
        actions = [
            {"remove": {"index": index, "alias": alias}} for index in holders if index != name
        ]
        self._send(
            "POST", "/_aliases", {"actions": [*actions, {"add": {"index": name, "alias": alias}}]}
        )

    def tidy(self, collection: Collection, keep: Container[str]) -> None:
        for index in self._indexes(collection):
            if index.rpartition("-")[2] not in keep:
                self._send("DELETE", f"/{index}", allow="index_not_found_exception")

    def check(self) -> None:
        self._send("GET", "/", timeout=3)

    def _indexes(self, collection: Collection) -> dict[str, dict[str, Any]]:
        found = self._send("GET", f"/{_alias(collection)}-*/_alias")
        return {index: details["aliases"] for index, details in found.items()}

    def _bulk(self, index: str, batch: list[tuple[int, str]]) -> None:
        for pause in PAUSES:
            lines = [
                line
                for version, text in batch
                for line in ({"index": {"_id": str(version)}}, {"version": version, "text": text})
            ]
            answer = self._send("POST", f"/{index}/_bulk", lines, busy_is_fine=True)
            items = (
                [item["index"] for item in answer["items"]]
                if answer
                else [{"status": 429}] * len(batch)
            )
            for item in items:
                if item["status"] >= 300 and item["status"] != 429:
                    raise Unavailable(f"The search server refused a document: {item.get('error')}")
            batch = [pair for pair, item in zip(batch, items, strict=True) if item["status"] == 429]
            if not batch:
                return
            time.sleep(pause)
        raise Unavailable(f"The search server was too busy for {sum(PAUSES):.0f} seconds.")

    def _send(
        self,
        method: str,
        path: str,
        body: Any = None,
        allow: str = "",
        busy_is_fine: bool = False,
        timeout: float = 120,
    ) -> Any:
        kind = "application/x-ndjson" if isinstance(body, list) else "application/json"
        headers = self.headers | ({} if body is None else {"content-type": kind})
        try:
            meta, answer = self.transport.perform_request(
                method, path, body=body, headers=headers, request_timeout=timeout
            )
        except TransportError as error:
            raise Unavailable(f"The search server cannot be reached: {error}") from error
        if meta.status < 300 or (allow and allow in str(answer)):
            return answer
        if meta.status == 429 and busy_is_fine:
            return None
        if meta.status in (401, 403):
            raise Unavailable(f"The search server refused our credentials ({meta.status}).")
        if "index_not_found_exception" in str(answer):
            raise Unavailable("The search server has no index of this collection. Rebuild it.")
        raise Unavailable(f"The search server answered {meta.status}: {str(answer)[:300]}")


def _alias(collection: Collection) -> str:
    return f"tevo-{collection.key.hex}"


def _index_name(archive: Archive) -> str:
    """Searches name the build's own index, so that they never mix two builds."""
    return f"{_alias(archive.collection)}-{archive.build.folder.name}"


def _compile(clause: Clause) -> Query:
    if not isinstance(clause, Group):
        return Q("terms", text=clause) if clause else Q("match_none")
    parts = [_compile(part) for part in clause.parts]
    if clause.operator == "and":
        return Q("bool", filter=parts)
    return Q("bool", should=parts, minimum_should_match=1)
