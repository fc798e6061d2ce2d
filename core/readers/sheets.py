"""Metadata sheets: tables whose rows describe the files beside them."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from core.errors import Mistake
from core.readers import naming
from core.readers.fields import date_in, match_columns, plain
from core.readers.reading import rows_of
from core.readers.record import Options, Refusal, Row
from core.readers.walking import File
from core.text.dates import AmbiguousDate, Order, common_order, parse_date


class Index:
    """Finds a file by any ending of its path, with or without its file ending, in any case."""

    def __init__(self, files: Iterable[File]) -> None:
        self.by_name: dict[str, list[File]] = {}
        for file in files:
            name = posixpath.basename(file.place).lower()
            for key in {name, naming.stem(name), naming.stem(name).lstrip("0")}:
                self.by_name.setdefault(key, []).append(file)

    def find(self, given: Any, sheet: File) -> list[File]:
        """The files that fit best: by the folders given, and then by nearness to the sheet."""
        if not isinstance(given, str | int):
            return []
        *folders, name = naming.tidy(str(given)).strip().lower().replace("\\", "/").split("/")
        found = name and (self.by_name.get(name) or self.by_name.get(naming.stem(name)))
        if not found or len(found) == 1:
            return found or []

        def fit(file: File) -> tuple[int, int]:
            parts = file.place.lower().split("/")[:-1]
            return _shared(parts[::-1], folders[::-1]), _shared(
                parts, sheet.place.lower().split("/")
            )

        best = max(map(fit, found))
        return [file for file in found if fit(file) == best]


def _shared(a: list[str], b: list[str]) -> int:
    return len(posixpath.commonprefix([a, b]))


def file_column(sheet: File, first: list[Row], index: Index, options: Options) -> str | None:
    """The column that names files, if this table is a metadata sheet."""
    names = list(dict.fromkeys(name for row in first for name in row.fields))
    columns = match_columns(names, options)
    hits = {
        name: len({file for row in first for file in index.find(row.fields.get(name), sheet)})
        for name in names
        if _is_short(first, name)
    }
    text = columns.get("text")
    if text and hits.get(text, 0) * 2 > len(first):
        return text
    # “Speech” or “article” may head a column of titles as well as one of texts.
    if text and not ("file" in columns and text in hits and "text" not in plain(text)):
        return None
    if hits.get(columns.get("file", "")) or (columns.get("file") and not text and index.by_name):
        return columns["file"]
    best = max(hits, key=lambda name: (hits[name], name == columns.get("id")), default=None)
    enough = best and hits[best] * 2 >= min(len(first), len(index.by_name) // 2) and hits[best]
    return best if enough and not text else None


def _is_short(rows: list[Row], name: str) -> bool:
    return all(len(str(row.fields.get(name))) < 300 for row in rows)


@dataclass
class Descriptions:
    """What the sheets say of each file."""

    rows: dict[File, dict[str, Any]] = field(default_factory=dict)
    withheld: set[File] = field(default_factory=set)  # their rows must be mended first
    refused: list[tuple[str, str]] = field(default_factory=list)

    def add(self, sheet: File, column: str | None, index: Index, options: Options) -> None:
        """Take a sheet's rows. With no column, it describes the file that shares its name."""
        rows = list(rows_of(sheet.source(), options))
        order = options.date_order or common_order(
            _date(row, options) for row in rows if isinstance(row, Row)
        )
        seen: set[File] = set()
        for row in rows:
            if isinstance(row, Refusal):
                self._refuse(sheet, row.line, row.cause)
            elif isinstance(row, Row):
                given = row.fields.get(column) if column else naming.stem(sheet.place)
                files = index.find(given, sheet)
                try:
                    if given in ("", None):
                        raise Mistake(f"Its “{column}” is blank, so it describes no file.")
                    if len(files) != 1:
                        raise Mistake(_not_one(given, files))
                    if files[0] in seen:
                        raise Mistake(f"“{given}” is already described by an earlier row.")
                    seen.add(files[0])
                    fields = _settled(row, column, order, options)
                    self.rows[files[0]] = self.rows.get(files[0], {}) | fields
                except Mistake as mistake:
                    self._refuse(sheet, row.line, f"{row.place}{mistake}")
                    self.withheld.update(set(files) - self.rows.keys())
        if any(isinstance(row, Refusal) for row in rows):
            self._withhold_the_rest(sheet, seen, index)

    def _withhold_the_rest(self, sheet: File, seen: set[File], index: Index) -> None:
        """An unreadable row may give its file an id: read without it, the file would come twice."""
        folders = {posixpath.dirname(file.place) for file in seen or [sheet]}
        files = {file for files in index.by_name.values() for file in files} - self.rows.keys()
        for file in sorted(files - self.withheld, key=lambda file: file.name):
            if posixpath.dirname(file.place) in folders:
                self.withheld.add(file)
                self.refused.append((file.name, f"It waits until {sheet.name} can be read whole."))

    def _refuse(self, sheet: File, line: int | None, cause: str) -> None:
        self.refused.append((sheet.name, f"Line {line}: {cause}" if line else cause))


def _not_one(given: Any, files: list[File]) -> str:
    if not files:
        return f"There is no file “{given}” among those given."
    return f"“{given}” could be {files[0].name} or {files[1].name}. Give its folder too."


def _date(row: Row, options: Options) -> str:
    try:
        return date_in(row.fields, match_columns(row.fields, options))
    except Mistake:
        return ""


def _settled(row: Row, column: str | None, order: Order | None, options: Options) -> dict[str, Any]:
    """A row's fields, with a date that can be read only one way."""
    columns = match_columns(row.fields, options)
    fields, written = dict(row.fields), date_in(row.fields, columns)
    try:
        parse_date(written)
    except AmbiguousDate:
        fields[columns["date"]] = str(parse_date(written, order))
    if column and column == columns.get("text"):
        del fields[column]
    return fields
