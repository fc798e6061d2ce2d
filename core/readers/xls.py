"""A workbook from Excel 97 to 2003, or an OpenDocument spreadsheet."""

from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from core.readers.record import Options, Rows, Source
from core.readers.tables import Line
from core.readers.workbooks import damage_named, of_sheets, written


def rows(source: Source, options: Options) -> Rows:
    with (
        damage_named(),
        source.open() as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        yield from of_sheets({name: _lines(book, name) for name in book.sheet_names}, options)


def _lines(book: CalamineWorkbook, name: str) -> Iterator[Line]:
    for number, cells in enumerate(
        book.get_sheet_by_name(name, load_merged_cells=False).iter_rows(), 1
    ):
        yield number, list(map(written, cells))
