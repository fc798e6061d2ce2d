"""An Excel workbook."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from core.readers.record import Options, Rows, Source
from core.readers.tables import Line
from core.readers.workbooks import damage_named, of_sheets, written


def rows(source: Source, options: Options) -> Rows:
    with source.open() as file, damage_named():
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield from of_sheets({sheet.title: _lines(sheet) for sheet in book.worksheets}, options)


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs write wrong ones
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [_shown(cell) for cell in cells]


def _shown(cell: Any) -> str:
    """Excel stores “March 1948” as the first of March; only the cell's format keeps it a month."""
    if isinstance(cell.value, datetime.date):
        format = re.sub(r'\[.*?\]|".*?"', "", cell.number_format.lower())
        if "y" in format and "d" not in format:
            return cell.value.isoformat()[: 7 if "m" in format else 4]
    return unescape(written(cell.value))
