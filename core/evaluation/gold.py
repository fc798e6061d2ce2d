"""Gold files: CSV lists of renamings, of stable and distinct names, and of new senses."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import Mistake
from core.text.tokens import keys_of


@dataclass(frozen=True)
class NameCase:
    """One name to ask for. ``answer`` is its other name, if it has one."""

    corpus: str
    query: str
    answer: str | None
    year: int | None
    also_right: tuple[str, ...]
    entity: str
    is_not: str | None = None

    def is_answer(self, names: list[str]) -> bool:
        return self.answer is not None and keys_of(self.answer) in map(keys_of, names)

    def is_right(self, names: list[str]) -> bool:
        keys = list(map(keys_of, names))
        return self.is_answer(names) or any(keys_of(name) in keys for name in self.also_right)


def read_rows(path: Path, *needed: str) -> list[dict[str, str]]:
    """The rows that are not empty, with spaces trimmed, under lower-case column names."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = [[cell.strip() for cell in line] for line in csv.reader(file, strict=True)]
    except (OSError, UnicodeError, csv.Error) as error:
        raise Mistake(f"{path} cannot be read as CSV in UTF-8: {error}") from error
    header, *rows = [line for line in lines if any(line)] or [[]]
    header = [name.lower().replace(" ", "_") for name in header]
    if missing := [name for name in needed if name not in header]:
        raise Mistake(f"The first row of {path} needs a comma-separated column named {missing[0]}.")
    if wide := next((row for row in rows if any(row[len(header) :])), None):
        raise Mistake(f"In {path}, “{','.join(wide)}” has more cells than the first row.")
    return [dict.fromkeys(header, "") | dict(zip(header, row, strict=False)) for row in rows]


def name_cases(path: Path, collection: str | None = None) -> list[NameCase]:
    """Both directions of each ``old,new`` pair; or each ``name``, stable or with its ``is_not``.

    Given a ``collection``, only its rows are read, and the file needs no column ``corpus``.
    """
    cases = []
    for row in read_rows(path, *([] if collection else ["corpus"])):
        corpus = row.get("corpus", collection or "")
        also = tuple(name for name in row.get("also_right", "").split("|") if keys_of(name))
        columns = ["old", "new"] if "old" in row else ["name"]
        if not all(column in row for column in columns):
            raise Mistake(f"{path} needs comma-separated columns old and new, or a column name.")
        if not all(keys_of(row[column]) for column in columns):
            raise Mistake(f"In {path}, the row “{','.join(row.values())}” lacks a name.")
        if collection not in (None, corpus):
            continue
        if "old" in row:
            year = year_in(row, "year", path) if row.get("year") else None
            for query, answer in ((row["old"], row["new"]), (row["new"], row["old"])):
                cases.append(NameCase(corpus, query, answer, year, also, row["old"]))
        else:
            name = row["name"]
            cases.append(NameCase(corpus, name, None, None, also, name, row.get("is_not") or None))
    return cases


def folds_of(cases: Sequence[NameCase], folds: int) -> dict[str, int]:
    """Deal the entities out in turn, so that both names of a renaming are in one fold."""
    entities = dict.fromkeys(case.entity for case in cases)
    return {entity: place % folds for place, entity in enumerate(entities)}


def year_in(row: dict[str, str], column: str, path: Path) -> int:
    if not row[column].strip().isdecimal():
        raise Mistake(f"In {path}, “{row[column]}” is not a year.")
    return int(row[column])
