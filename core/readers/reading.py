"""Read any source into records that are fit to store."""

import hashlib
import importlib
import lzma
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import orjson

from core.errors import Mistake
from core.readers.fields import described, match_columns
from core.readers.record import Options, Record, Records, Refusal, Source
from core.text.dates import AmbiguousDate, Order, date_in_path, order_shown, parse_date

LONGEST_ID = 500
DEEPEST_METADATA = 20


def digest(record: Record) -> str:
    head = orjson.dumps([record.date, record.title, record.metadata], option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(head + record.text.encode()).hexdigest()[:32]


def read(source: Source, options: Options) -> Records:
    """Each record has an id, unique in its source, and a date in standard form or none."""
    order = cache(lambda: options.date_order or _order_of_dates(source, options))
    twins: Counter[str] = Counter()
    first_lines: dict[str, int | None] = {}
    for record in _as_given(source, options):
        if isinstance(record, Refusal):
            yield record
            continue
        try:
            if source.row:
                described(record, source.row, match_columns(source.row, options))
            try:
                date = parse_date(record.date or "")
            except AmbiguousDate:
                date = parse_date(record.date or "", order())
            if record.date is None and record.line is None:
                date = date_in_path(source.name) or date_in_path(_folders_above(source))
            record.date = str(date) if date else None
            _clean(record)
            if record.id is None:
                twins[content := digest(record)[:16]] += 1
                record.id = content if twins[content] == 1 else f"{content}-{twins[content]}"
            _check_id(record.id, first_lines)
        except Mistake as mistake:
            yield Refusal(str(mistake), record.line)
        else:
            first_lines[record.id] = record.line
            yield record


def _as_given(source: Source, options: Options) -> Records:
    """The reader's records. Damage to the file ends them with a refusal, and keeps those before."""
    reader = importlib.import_module(f"core.readers.{source.format}")
    line = None
    try:
        for record in reader.read(source, options):
            line = record.line + 1 if record.line else None
            yield record
    except Mistake as mistake:
        yield Refusal(str(mistake), line)
    except UnicodeError:
        yield Refusal(options.wrong_encoding())
    except EOFError:
        yield Refusal("The file is cut short.", line)
    except (OSError, lzma.LZMAError, zlib.error) as error:
        yield Refusal(f"The file cannot be read: {getattr(error, 'strerror', 0) or error}.", line)


def _order_of_dates(source: Source, options: Options) -> Order | None:
    records = (record for record in _as_given(source, options) if isinstance(record, Record))
    shown = {order_shown(record.date) for record in records if record.date} - {None}
    return shown.pop() if len(shown) == 1 else None


def _folders_above(source: Source) -> str:
    """The end of a file's whole path, for when the user named the file or its own folder.

    Only folders named by a bare number count there: any other may be named for the day it was made.
    """
    parts = PurePosixPath(source.origin).parts[-7:]
    return "/".join(part if part.isdigit() else "x" for part in parts)


def _clean(record: Record) -> None:
    record.text = _storable(record.text)
    record.title = " ".join(_storable(record.title).split())
    record.metadata = _storable(record.metadata)


def _storable(value: Any, depth: int = 0) -> Any:
    """Replace NUL, which PostgreSQL cannot hold."""
    if depth > DEEPEST_METADATA:
        raise Mistake(f"Its metadata is nested more than {DEEPEST_METADATA} deep.")
    if isinstance(value, dict):
        return {_storable(key): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _check_id(id: str, first_lines: dict[str, int | None]) -> None:
    if len(id) > LONGEST_ID:
        raise Mistake(f"Its id is over {LONGEST_ID} characters long.")
    if id in (".", "..") or re.search(r"[\x00-\x1f]", id):
        raise Mistake(f"The id {id!r} cannot be part of a web address.")
    if id in first_lines:
        where = f"on line {first_lines[id]}" if first_lines[id] else "earlier in the file"
        raise Mistake(f"The id “{id}” is already used {where}.")
