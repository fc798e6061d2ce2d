"""Read any source into records that are fit to store."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import orjson

from core.errors import Mistake
from core.readers import formats
from core.readers.fields import described, match_columns, record_of
from core.readers.language import language_of
from core.readers.record import Options, Record, Records, Refusal, Row, Rows, Skip, Source
from core.readers.streams import DAMAGE, cause_of
from core.text.dates import AmbiguousDate, common_order, parse_date

LONGEST_ID = 500
DEEPEST_METADATA = 20

T = TypeVar("T")


def digest(record: Record) -> str:
    head = orjson.dumps([record.date, record.title, record.metadata], option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(head + record.text.encode()).hexdigest()[:32]


def read(
    source: Source, options: Options, passed_over: Counter[str] | None = None
) -> Iterator[Record | Refusal]:
    """Each record has text, an id unique in its source, and a date in standard form or none."""
    order = cache(lambda: options.date_order or common_order(_dates(source, options)))
    tabular = source.format in formats.TABULAR
    # A blank among a table's dates says “undated”, whatever the file is called.
    path_dates = cache(lambda: not (tabular and any(_dates(source, options))))
    twins: Counter[str] = Counter()
    first_lines: dict[str, int | None] = {}
    for record in as_given(source, options):
        if isinstance(record, Record) and (not record.text or record.text.isspace()):
            record = Skip("record with no text" if tabular else "blank page or document")
        if isinstance(record, Skip):
            if passed_over is not None:
                passed_over[record.what] += 1
            continue
        if isinstance(record, Refusal):
            yield record
            continue
        try:
            if source.row:
                described(record, source.row, match_columns(source.row, options))
            if not record.date and source.date and path_dates():
                record.date = source.date
            try:
                date = parse_date(record.date or "")
            except AmbiguousDate:
                date = parse_date(record.date or "", order())
            record.date = str(date) if date else None
            _clean(record)
            if record.id is None and not tabular:
                record.id = source.id
            if not record.id:
                twins[content := digest(record)[:16]] += 1
                record.id = content if twins[content] == 1 else f"{content}-{twins[content]}"
            _check_id(record.id, first_lines)
        except Mistake as mistake:
            which = "" if record.line or not record.id else f"Record “{record.id[:80]}”: "
            yield Refusal(f"{which}{mistake}", record.line)
            continue
        if not record.metadata.get("language") and (language := language_of(record.text)):
            record.metadata["language"] = language
        first_lines[record.id] = record.line
        yield record


def as_given(source: Source, options: Options) -> Records:
    if source.format not in formats.TABULAR:
        yield from _until_damage(formats.reader(source.format).read(source, options), options)
        return
    for row in rows_of(source, options):
        yield record_of(row, options) if isinstance(row, Row) else row


def rows_of(source: Source, options: Options) -> Rows:
    return _until_damage(formats.reader(source.format).rows(source, options), options)


def first_rows(source: Source, options: Options) -> list[dict[str, Any]]:
    """Enough of a table to judge its columns by: the first rows, with long cells cut."""
    return [
        {name: cell[:300] if isinstance(cell, str) else cell for name, cell in row.fields.items()}
        for row in islice(rows_of(source, options), 50)
        if isinstance(row, Row)
    ]


def _until_damage(items: Iterable[T], options: Options) -> Iterator[T | Refusal]:
    """Damage to a file ends its records with a refusal, and keeps those before."""
    line = None
    try:
        for item in items:
            line = getattr(item, "line", None)
            yield item
    except UnicodeError:
        yield Refusal(options.wrong_encoding())
    except DAMAGE as error:
        yield Refusal(cause_of(error), line and line + 1)


def _dates(source: Source, options: Options) -> Iterator[str]:
    return (r.date for r in as_given(source, options) if isinstance(r, Record) and r.date)


def _clean(record: Record) -> None:
    record.text = _storable(record.text)
    record.title = _storable(record.title).strip()
    record.metadata = _storable(record.metadata)


def _storable(value: Any, depth: int = 0) -> Any:
    """Replace NUL, which PostgreSQL cannot hold."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    if depth > DEEPEST_METADATA:
        raise Mistake(f"Its metadata is nested more than {DEEPEST_METADATA} deep.")
    if isinstance(value, dict):
        return {_storable(key): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return value


def _check_id(id: str, first_lines: dict[str, int | None]) -> None:
    if len(id) > LONGEST_ID:
        raise Mistake(f"Its id is over {LONGEST_ID} characters long.")
    if id in (".", "..") or re.search(r"[\x00-\x1f]", id):
        raise Mistake(f"The id {id!r} cannot be part of a web address.")
    if id in first_lines:
        where = f"on line {first_lines[id]}" if first_lines[id] else "earlier in the file"
        raise Mistake(f"The id “{id}” is already used {where}.")
