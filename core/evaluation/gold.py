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
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, restval="")
            if missing := [name for name in needed if name not in (reader.fieldnames or ())]:
                raise Mistake(f"{path} needs a comma-separated column named {missing[0]}.")
            return [row for row in reader if any(row.values())]
    except (OSError, UnicodeError) as error:
        raise Mistake(f"{path} cannot be read: {error}") from error


def name_cases(path: Path) -> list[NameCase]:
    """Both directions of each ``old,new`` pair; or each ``name``, stable or with its ``is_not``."""
    cases = []
    for row in read_rows(path, "corpus"):
        also = tuple(filter(None, row.get("also_right", "").split("|")))
        if "old" in row and "new" in row:
            year = year_in(row, "year", path) if row.get("year") else None
            for query, answer in ((row["old"], row["new"]), (row["new"], row["old"])):
                cases.append(NameCase(row["corpus"], query, answer, year, also, row["old"]))
        elif "name" in row:
            name = row["name"]
            cases.append(NameCase(row["corpus"], name, None, None, also, name, row.get("is_not")))
        else:
            raise Mistake(f"{path} needs the columns old and new, or the column name.")
    return cases


def folds_of(cases: Sequence[NameCase], folds: int) -> dict[str, int]:
    """Deal the entities out in turn, so that both names of a renaming are in one fold."""
    entities = dict.fromkeys(case.entity for case in cases)
    return {entity: place % folds for place, entity in enumerate(entities)}


def year_in(row: dict[str, str], column: str, path: Path) -> int:
    if not row[column].strip().isdecimal():
        raise Mistake(f"In {path}, “{row[column]}” is not a year.")
    return int(row[column])
