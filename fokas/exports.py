"""Downloads of a search. Each is read from the same ``Search`` as the list and the chart."""

from typing import Any

from django.http import StreamingHttpResponse

from fokas import answers
from fokas.search import Search
from ingest.exports import csv_download, jsonl_download

_HIT = ("id", "date", "title", "metadata", "snippet", "occurrences", "added_by", "collection")
_LINE = ("document", "date", "title", "left", "match", "right", "start", "end", "collection")


def hits(search: Search, sort: str, format: str) -> StreamingHttpResponse:
    """In CSV the metadata is there twice: as JSON for programs, and field by field for people."""
    results = search.results(search.ordered(sort), snippets=1 if format == "csv" else 3)
    if format == "jsonl":
        return jsonl_download(search.query.text, results)
    fields = sorted({field for part in search.parts for field in part.corpus.catalogue.fields})

    def cells(hit: dict[str, Any]) -> list[Any]:
        hit["snippet"] = hit["snippets"][0]["text"] if hit["snippets"] else ""
        hit["added_by"] = "; ".join(hit["added_by"])
        return [*map(hit.get, _HIT), *map(hit["metadata"].get, fields)]

    header = [*_HIT, *(f"metadata.{field}" if field in _HIT else field for field in fields)]
    return csv_download(search.query.text, header, map(cells, results))


def lines(search: Search, sort: str, format: str) -> StreamingHttpResponse:
    found, name = answers.concordance(search, sort), f"{search.query.text} concordance"
    if format == "jsonl":
        return jsonl_download(name, found)
    return csv_download(name, _LINE, ([line[column] for column in _LINE] for line in found))
