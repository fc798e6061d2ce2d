"""Make a record of named fields: a JSON object, or a row of a table."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from core.errors import Mistake
from core.readers.record import Options, Record, Refusal

# The usual names for each part of a record, best first, without spaces or punctuation.
USUAL_NAMES = {
    "text": "text fulltext articletext ocrtext plaintext content contents body transcript "
    "transcription ocr speech article",
    "date": "date publicationdate pubdate datepublished published issuedate dateissued issued "
    "dcdate datum year publicationyear pubyear",
    "title": "title headline heading articletitle dctitle",
    "id": "id identifier docid documentid articleid recordid dcidentifier",
}


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def match_columns(names: Iterable[str], options: Options) -> dict[str, str]:
    """Which name holds each part of a record."""
    return _match(tuple(names), tuple(options.columns.items()))


@lru_cache(maxsize=256)
def _match(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    by_plain = {plain(name): name for name in reversed(names)} | {name: name for name in names}
    columns = {}
    for part, name in chosen:
        if found := by_plain.get(name) or by_plain.get(plain(name)):
            columns[part] = found
    for part, usual in USUAL_NAMES.items():
        candidates = (by_plain[name] for name in usual.split() if name in by_plain)
        found = next((name for name in candidates if name not in columns.values()), None)
        if found and part not in dict(chosen):
            columns[part] = found
    return columns


def record_of(fields: Any, options: Options, line: int | None) -> Record | Refusal:
    if not isinstance(fields, dict):
        return Refusal("This is not a JSON object.", line)
    columns = match_columns(fields, options)
    text = fields.get(columns.get("text"))
    if text is None:
        wanted = options.columns.get("text", "text")
        return Refusal(f"There is no “{wanted}”. The fields are: {', '.join(fields)[:200]}.", line)
    if not isinstance(text, str):
        return Refusal(f"“{columns['text']}” must be a string.", line)
    try:
        return described(Record(text, line=line), fields, columns)
    except Mistake as mistake:
        return Refusal(str(mistake), line)


def described(record: Record, fields: dict[str, Any], columns: dict[str, str]) -> Record:
    """Give a record the id, date and title in some fields, and the rest as metadata."""
    id, date, title = (_scalar(fields, columns.get(part)) for part in ("id", "date", "title"))
    if date and plain(columns["date"]).endswith("year"):
        date = _with_month_and_day(date, fields)
    record.id, record.date, record.title = (
        id or record.id,
        date or record.date,
        title or record.title,
    )
    # A column that only stands in for a part, as “year” does for the date, stays to be filtered on.
    used = {name for part, name in columns.items() if part == "text" or plain(name) == part}
    record.metadata |= {name: value for name, value in fields.items() if name not in used}
    return record


def _scalar(fields: dict[str, Any], name: str | None) -> str:
    value = fields.get(name) if name else None
    if isinstance(value, dict | list | bool):
        raise Mistake(f"“{name}” must be a string or a number.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def _with_month_and_day(year: str, fields: dict[str, Any]) -> str:
    names = {plain(name): name for name in fields}
    month, day = (_scalar(fields, names.get(part)) for part in ("month", "day"))
    if not month:
        return year
    return ("-" if month.isdigit() else " ").join(filter(None, [year, month, day]))
