"""What the readers of spreadsheets share."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

from core.errors import Mistake
from core.readers.fields import match_columns
from core.readers.record import Options, Refusal, Row, Rows, Skip
from core.readers.tables import Line, named


def of_sheets(sheets: Mapping[str, Iterable[Line]], options: Options) -> Rows:
    """The rows of the sheets that have a text column, else a file column, else most usual names."""
    tables = []
    for name, lines in sheets.items():
        rows = named(lines, options, f"Sheet “{name}”: " if len(sheets) > 1 else "")
        if first := next(rows, None):
            columns = match_columns(first.fields if isinstance(first, Row) else (), options)
            merit = (
                (2, 0) if "text" in columns else (1, 0) if "file" in columns else (0, len(columns))
            )
            tables.append((merit, chain([first], rows), not isinstance(first, Refusal)))
    best = max((merit for merit, _, _ in tables), default=None)
    for merit, table, sound in tables:
        yield from table if merit == best or not sound else [Skip("worksheet with no texts")]


def written(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


@contextmanager
def damage_named() -> Iterator[None]:
    """The libraries let all kinds of error out of a damaged workbook."""
    try:
        yield
    except (Mistake, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no ``Exception``
        raise Mistake(f"The workbook is damaged, or needs a password: {error}") from error
