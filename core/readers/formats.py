"""The formats, and the module that reads each."""

import importlib
from types import ModuleType

NAMES = {
    "mets": "METS/ALTO",
    "alto": "ALTO",
    "page": "PAGE XML",
    "hocr": "hOCR",
    "tei": "TEI",
    "nitf": "NITF",
    "gale": "Gale XML",
    "warc": "WARC",
    "plain": "Text",
    "html": "HTML",
    "docx": "DOCX",
    "pdf": "PDF",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "delimited": "CSV or TSV",
    "xlsx": "Excel",
    "xls": "Excel 97 or OpenDocument",
}
# These have ``rows``; the others have ``read``.
TABULAR = ("jsonl", "json", "delimited", "xlsx", "xls")
OCR = ("alto", "page", "hocr")
# Formats in which a file is one document, best first.
SINGLE = (*OCR, "tei", "nitf", "plain", "html", "docx", "pdf")


def reader(format: str) -> ModuleType:
    """Imported on first use, so that a run loads only the libraries it needs."""
    return importlib.import_module(f"core.readers.{format}")
