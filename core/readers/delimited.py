"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from core.errors import Mistake
from core.readers.fields import match_columns
from core.readers.record import LARGEST_RECORD, Options, Refusal, Rows, Source, too_long
from core.readers.tables import ROWS_SEARCHED, Line, header_among, named

_SEPARATORS = ",;\t|"
_WRONG_BYTES = re.compile("[\udc80-\udcff]")

csv.field_size_limit(LARGEST_RECORD)


def header_of(head: str, options: Options) -> tuple[str, int, list[list[str]]]:
    """The separator, the number of usual names in the header, and the rows from the header on."""
    choices = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(head, newline=""), **_dialect(separator))
        first = list(islice((row for row in reader if any(map(str.strip, row))), ROWS_SEARCHED))
        at, names = header_among(first, options)
        choices.append((separator, names, first[at:]))

    def merit(choice: tuple[str, int, list[list[str]]]) -> tuple[int, int]:
        _, names, table = choice
        return names, sum(len(row) == len(table[0]) > 1 for row in table)

    return max(choices, key=merit)


def rows(source: Source, options: Options) -> Rows:
    # Bytes that are not of the encoding are let through here, so that they cost one row only.
    with source.open_text(options, errors="surrogateescape") as file:
        head = file.read(1 << 16)
    if "\0" in head[:4]:
        raise Mistake(options.wrong_encoding())
    separator, _, table = header_of(head, options)
    dialect = _dialect(separator) | {"strict": True}
    if separator == "\t" and table and _is_unquoted(source, options, len(table[0])):
        dialect["quoting"] = csv.QUOTE_NONE
    with source.open_text(options, errors="surrogateescape") as file:
        yield from named(_lines(file, dialect, table[0] if table else [], options), options)


def _dialect(separator: str) -> dict[str, Any]:
    return {"delimiter": separator, "skipinitialspace": True}


def _bounded(file: IO[str]) -> Iterator[str]:
    while line := file.readline(LARGEST_RECORD):
        if len(line) == LARGEST_RECORD:
            raise Mistake(too_long("A line"))
        yield line


def _is_unquoted(source: Source, options: Options, width: int) -> bool:
    """TSV proper gives quotation marks no meaning, but spreadsheets write it as they do CSV.

    It is the first if every line is a whole row, and some cell opens with a mark but is no
    well-quoted cell.
    """
    stray = False
    with source.open_text(options, errors="surrogateescape") as file:
        for number, line in enumerate(_bounded(file)):
            cells = line.rstrip("\r\n").split("\t")
            if len(cells) == width:
                quoted = (cell for cell in cells if cell.startswith('"'))
                stray = stray or any(map(_is_stray, quoted))
            elif line.strip() and (number > ROWS_SEARCHED or '"' in line):
                return False
    return stray


def _is_stray(cell: str) -> bool:
    return cell == '"' or not cell.endswith('"') or '"' in cell[1:-1].replace('""', "")


def _lines(
    file: IO[str], dialect: dict[str, Any], header: list[str], options: Options
) -> Iterator[Line | Refusal]:
    text = match_columns(header, options).get("text")
    # Programs leave out empty cells at a row's end, but a row that stops before its text is broken.
    needed = header.index(text) + 1 if text else 0
    last = ""

    def watched(lines: Iterable[str]) -> Iterator[str]:
        nonlocal last
        for last in lines:
            yield last.removesuffix("\x1a")

    reader = csv.reader(watched(_bounded(file)), **dialect)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Refusal(_cause(error, reader.line_num), number)
            continue
        if any(not cell.isascii() and _WRONG_BYTES.search(cell) for cell in cells):
            if number == 1:
                raise Mistake(options.wrong_encoding())
            yield Refusal(options.wrong_encoding(), number)
        elif len(cells) < len(header) and any(cells) and not last.endswith(("\n", "\r")):
            yield Refusal("The file is cut short: its last row lacks cells.", number)
        elif len(cells) < needed and any(map(str.strip, cells)):
            cause = (
                f"This row has {len(cells)} of the header's {len(header)} cells. "
                "A cell that holds a line break must be in quotation marks."
            )
            yield Refusal(cause, number)
        else:
            yield number, cells


def _cause(error: csv.Error, line: int) -> str:
    if "end of data" in str(error):
        return "A quotation mark opens a cell here and never closes. The file may be cut short."
    if "field limit" in str(error):
        return too_long("A cell")
    return (
        f"A quoted cell that starts here has a lone quotation mark on line {line}. "
        'Inside such a cell, write each mark twice ("").'
    )
