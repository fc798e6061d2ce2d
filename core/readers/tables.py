"""What all tables share: finding the header, and naming each row's cells by it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TypeAlias

from core.readers.fields import recognised
from core.readers.record import Options, Refusal, Row, Rows, Skip

ROWS_SEARCHED = 30
_VALUE = re.compile(r"(?s).{80}|[\W\d]{0,9}\d{4}[\W\d]*$")

Line: TypeAlias = tuple[int, Sequence[str]]


def header_among(rows: Sequence[Sequence[str]], options: Options) -> tuple[int, int]:
    """Which row is the header, and how many usual names it has.

    It is the first with the most usual names, or failing any, the first that is full. A lone
    cell above wider rows is a title, whatever it says.
    """
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(Counter(filter(None, widths)).items(), key=lambda w: w[::-1], default=(0, 0))[0]
    names = [
        sum(recognised(cell, options) for cell in row) if width * 2 > usual else 0
        for row, width in zip(rows, widths, strict=True)
    ]
    # One usual name beside a date or a sentence is a value, such as the category “Article”.
    names = [
        0 if count == 1 and any(map(_VALUE.match, row)) else count
        for row, count in zip(rows, names, strict=True)
    ]
    if any(names):
        return names.index(max(names)), max(names)
    return next((at for at, width in enumerate(widths) if width >= usual), 0), 0


def named(lines: Iterable[Line | Refusal], options: Options, place: str = "") -> Rows:
    filled = (line for line in lines if isinstance(line, Refusal) or any(map(str.strip, line[1])))
    first = list(islice(filled, ROWS_SEARCHED))
    cells = [() if isinstance(line, Refusal) else line[1] for line in first]
    if not any(cells):
        yield from (line for line in first if isinstance(line, Refusal))
        return
    at = header_among(cells, options)[0]
    header = cells[at]
    if at == len(first) - 1 < ROWS_SEARCHED - 1:
        yield Skip("table with no rows")
    names = _distinct(header)
    for line in chain(first[at + 1 :], filled):
        if isinstance(line, Refusal):
            yield line
            continue
        number, row = line
        if any(map(str.strip, row[len(names) :])):
            cause = (
                f"{place}This row has {len(row)} cells and the header has {len(names)}. "
                "A cell that holds the separator must be in quotation marks."
            )
            yield Refusal(cause, number)
        elif row != header:
            padded = zip(names, chain(row, [""] * len(names)), strict=False)
            yield Row({name: _tidy(cell) for name, cell in padded if name}, number, place)


def _distinct(header: Sequence[str]) -> list[str]:
    """Names for the columns. Those left unnamed at either edge are margins or row numbers."""
    names = [" ".join(cell.split()) for cell in header]
    given = [at for at, name in enumerate(names) if name]
    seen: Counter[str] = Counter()
    del names[given[-1] + 1 :]
    for at in range(given[0], len(names)):
        name = names[at] or f"column {at + 1}"
        seen[name] += 1
        names[at] = name if seen[name] == 1 else f"{name} {seen[name]}"
    return names


def _tidy(cell: str) -> str:
    return cell.strip().replace("\r\n", "\n").replace("\r", "\n")
