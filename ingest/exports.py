"""Streamed CSV and JSON Lines downloads."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import orjson
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

_CHUNK = 1 << 16
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]").match


def csv_download(
    name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> StreamingHttpResponse:
    return download(name, "csv", "text/csv; charset=utf-8", _csv(chain([header], rows)))


def timeline_download(name: str, series: list[dict[str, Any]]) -> StreamingHttpResponse:
    """The points of a chart: each series is a ``name`` and a ``timeline``."""
    columns = ("date", "year", "documents", "occurrences", "per_million", "words")
    rows = ([one["name"], *map(row.get, columns)] for one in series for row in one["timeline"])
    return csv_download(f"{name} timeline", ("series", *columns), rows)


def jsonl_download(name: str, rows: Iterable[dict[str, Any]]) -> StreamingHttpResponse:
    return download(name, "jsonl", "application/x-ndjson", _jsonl(rows))


def download(
    name: str, ending: str, kind: str, chunks: Iterable[str | bytes]
) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{slugify(name)[:80] or 'export'}.{ending}")
    return StreamingHttpResponse(
        chunks, content_type=kind, headers={"Content-Disposition": disposition}
    )


def _jsonl(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    chunk = bytearray()
    for row in rows:
        chunk += orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
        if len(chunk) > _CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _csv(rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Excel reads a file as UTF-8 only if it opens with a byte-order mark."""
    buffer = io.StringIO("\ufeff")
    buffer.seek(1)
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow(map(_cell, row))
        if buffer.tell() > _CHUNK:
            yield buffer.getvalue()
            buffer.truncate(buffer.seek(0))
    yield buffer.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula. An apostrophe keeps it text."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA(value) else value
    return orjson.dumps(value).decode() if isinstance(value, dict | list) else value
