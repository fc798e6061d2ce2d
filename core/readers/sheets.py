"""Metadata sheets: tables whose rows describe the files beside them."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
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
        self.files = list(files)

    @cached_property
    def _by_tail(self) -> dict[str, list[File]]:
        by_tail: dict[str, list[File]] = {}
        for file in self.files:
            whole = set(_tails(file.place.lower()))
            bare = _tails(naming.stem(file.place).lower())
            # Spreadsheets drop the zeros of “0007”.
            for key in {*whole, *bare, bare[-1].lstrip("0")}:
                by_tail.setdefault(key, []).append(file)
        return by_tail

    def find(self, given: Any, sheet: File) -> list[File]:
        """The files that fit best: from the sheet's own folder, else by the longest ending."""
        if not isinstance(given, str | int) or not str(given).strip():
            return []
        name = naming.tidy(str(given)).strip().lower().replace("\\", "/")
        folder = posixpath.dirname(sheet.place).lower()
        for tail in [posixpath.normpath(posixpath.join(folder, name)), *_tails(name)]:
            if found := self._by_tail.get(tail) or self._by_tail.get(naming.stem(tail)):
                return [f for f in found if f.place.lower().startswith(folder + "/")] or found
        return []


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def file_column(
    sheet: File, first: list[dict[str, Any]], index: Index, options: Options
) -> str | None:
    """The column that names files, if this table is a metadata sheet."""
    names = list(dict.fromkeys(name for row in first for name in row))
    columns = match_columns(names, options)
    text, file = columns.get("text"), columns.get("file")
    if not index.files or (text and any(len(str(row.get(text))) >= 300 for row in first)):
        return None
    hits = {
        name: len({found for row in first for found in index.find(row.get(name), sheet)})
        for name in names
    }
    if text and hits[text] * 2 > len(first):
        return text
    if text:
        # “Speech” or “article” may head a column of titles as well as one of texts.
        return file if file and hits[file] and "text" not in plain(text) else None
    if file and hits[file]:
        return file
    best = max(hits, key=lambda name: (hits[name], name == columns.get("id")), default=None)
    return best if best and hits[best] * 2 >= min(len(first), len(index.files)) else file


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
        folder = posixpath.dirname(sheet.place) + "/"
        files = set(index.files) - self.rows.keys()
        for file in sorted(files - self.withheld, key=lambda file: file.name):
            if folder == "/" or file.place.startswith(folder):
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
    if text := columns.get("text"):
        cell = fields.pop(text)
        fields |= {} if text == column else {f"{text} in sheet": cell}
    return fields
