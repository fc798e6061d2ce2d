"""hOCR: the words of scanned pages, as classes in HTML."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.errors import Mistake
from core.readers.html import declared_encoding, parsed
from core.readers.markup import Element
from core.readers.prose import LINE, PARAGRAPH, paragraphs, text_of
from core.readers.record import LARGEST_RECORD, Options, Record, Records, Source, too_long

_PAGE = re.compile(r"""<div\s[^<>]*class=["']ocr_page\b""")
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_BLOCKS = {"ocr_page", "ocr_carea", "ocr_par", "ocrx_block"}


def read(source: Source, options: Options) -> Records:
    pages = (parsed(page.encode(), "utf-8", "utf-8") for page in _pages(source, options))
    yield Record(paragraphs(text_of(page, _layout) for page in pages))


def _pages(source: Source, options: Options) -> Iterator[str]:
    """The markup of one page at a time, since that of a book is a hundred times its text."""
    with source.open() as file:
        declared = declared_encoding(file.read(8192))
    held = ""
    with source.open_text(Options(declared) if declared else options) as file:
        while block := file.read(1 << 20):
            held += block
            searched = max(1, len(held) - len(block) - 1000)
            starts = [0, *(match.start() for match in _PAGE.finditer(held, searched))]
            yield from (held[start:end] for start, end in pairwise(starts))
            held = held[starts[-1] :]
            if len(held) > LARGEST_RECORD:
                raise Mistake(too_long("A page"))
    if held.count("</div") < len(re.findall(r"<div\b[^<>]*(?<!/)>", held)):
        raise EOFError
    yield held


def _layout(element: Element) -> str | tuple[str]:
    classes = set(element.get("class", "").split())
    if element.tag in ("head", "script", "style", "del"):  # ``del`` is a less likely reading
        return ("",)
    if classes & {"ocrx_word", "ocr_word"} and len(element):
        # Its letters may be set out one to a line, followed by the choices for each.
        letters = element.xpath(".//*[@class='ocrx_cinfo' and contains(@title, 'x_bboxes')]/text()")
        rest = element.xpath(".//text()[not(ancestor::del or ancestor::*[@class='ocrx_cinfo'])]")
        word = (
            "".join(rest).strip()
            or "".join(letters)
            or "".join("".join(element.itertext()).split())
        )
        return (f" {word} ",)
    if classes & _BLOCKS or element.tag == "p":
        return PARAGRAPH
    if classes & _LINES or element.tag == "br":
        return LINE
    return " " if classes & {"ocrx_word", "ocr_word"} else ""
