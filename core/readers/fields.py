"""Make a record of named fields: a JSON object, or a row of a table."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from core.errors import Mistake
from core.readers.record import Options, Record, Refusal, Row

# The usual names for each part of a record, best first, without spaces or punctuation.
USUAL_NAMES = {
    "text": "text fulltext articletext ocrtext ocreng plaintext rawtext bodytext textcontent "
    "documenttext speechtext texte content contents body transcript transcription ocr speech "
    "article",
    "date": "date publicationdate pubdate datepublished dateofpublication publisheddate published "
    "publishedat issuedate dateissued issued dcdate datum fecha year publicationyear pubyear "
    "yearpublished jahr année",
    "title": "title headline heading articletitle documenttitle dctitle titel titre",
    "id": "id identifier docid documentid articleid recordid textid dcidentifier",
    "file": "file filename filepath path textfile txtfile sourcefile",
    "author": "author authors creator byline dccreator writer",
    "publication": "publication publicationtitle publicationname newspaper newspapertitle "
    "newspapername journal journaltitle periodical",
    "volume": "volume vol volumenumber",
    "page": "page pages pagenumber pageno startpage",
    "url": "url sourceurl permalink link uri",
    "language": "language lang dclanguage",
}
_NAMES = {name for names in USUAL_NAMES.values() for name in names.split()}
_METADATA = ("author", "publication", "volume", "page", "url", "language")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without case, punctuation, or a note such as “(dd/mm/yyyy)”."""
    return re.sub(r"(?<=.)\(.*\)\s*$|[\W_]+", "", name.lower())


def recognised(name: str, options: Options) -> bool:
    name = plain(name[:100])
    return name in _NAMES or name in map(plain, options.columns.values())


def match_columns(names: Iterable[str], options: Options) -> dict[str, str]:
    """Which name holds each part of a record."""
    return _match(tuple(names), tuple(options.columns.items()))


@lru_cache(maxsize=256)
def _match(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """A table that lacks a chosen column falls back on the usual names: a run may have several."""
    by_plain = {plain(name): name for name in reversed(names)} | {name: name for name in names}
    columns = {}
    for part, name in chosen:
        if found := by_plain.get(name) or by_plain.get(plain(name)):
            columns[part] = found
    for part, usual in USUAL_NAMES.items():
        candidates = (by_plain[name] for name in usual.split() if name in by_plain)
        if found := next((name for name in candidates if name not in columns.values()), None):
            columns.setdefault(part, found)
    return columns


def no_text(names: Iterable[str], options: Options) -> str:
    return (
        f"There is no “{options.columns.get('text', 'text')}” among the fields "
        f"({', '.join(names)[:200]}). Name the one that holds the text with --text-column "
        "or in the form."
    )


def record_of(row: Row, options: Options) -> Record | Refusal:
    fields = row.fields
    columns = match_columns(fields, options)
    try:
        if "text" not in columns:
            raise Mistake(no_text(fields, options))
        text = fields[columns["text"]]
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n\n".join(text)
        if not isinstance(text, str | None):
            raise Mistake(f"“{columns['text']}” must be a string.")
        return described(Record(text or "", line=row.line), fields, columns)
    except Mistake as mistake:
        return Refusal(f"{row.place}{mistake}", row.line)


def described(record: Record, fields: dict[str, Any], columns: dict[str, str]) -> Record:
    """Give a record the id, date and title in some fields, and the rest as metadata.

    A column that only stands in for a part, as “year” does for the date and “newspaper” for the
    publication, stays under its own name too, to be filtered on.
    """
    record.id = _scalar(fields, columns.get("id")) or record.id
    record.date = date_in(fields, columns) or record.date
    record.title = _scalar(fields, columns.get("title")) or record.title
    used = {
        name for part, name in columns.items() if part == "text" or plain(name) == part != "file"
    }
    record.metadata |= {
        name: value for name, value in fields.items() if name not in used and value != ""
    }
    for part in _METADATA:
        if part in columns and fields[columns[part]] not in ("", None):
            record.metadata[part] = fields[columns[part]]
    return record


def date_in(fields: dict[str, Any], columns: dict[str, str]) -> str:
    """The date column; or where it is absent or blank, the year, month and day columns."""
    date = _scalar(fields, columns.get("date"))
    if "date" not in columns or (date and not plain(columns["date"]).endswith("year")):
        return date
    names = {plain(name): name for name in fields}
    year, month, day = (_scalar(fields, names.get(part)) for part in ("year", "month", "day"))
    if not (year := date or year) or not month:
        return year
    return ("-" if month.isdigit() else " ").join(filter(None, [year, month, day]))


def _scalar(fields: dict[str, Any], name: str | None) -> str:
    value = fields.get(name) if name else None
    if isinstance(value, list) and len(value) < 2:
        value = value[0] if value else None
    if isinstance(value, dict | list | bool):
        raise Mistake(f"“{name}” must be a string or a number.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()
