"""A Word document: its text, with tracked changes accepted, and then its notes."""

import zipfile

from lxml import etree

from core.errors import Mistake
from core.readers.markup import SEALED, Element, every, name_of, value
from core.readers.prose import LINE, PARAGRAPH, paragraphs, text_of
from core.readers.record import Options, Record, Records, Source, at_most_a_record, known

_EDGES: dict[str, str | tuple[str]] = {
    "p": PARAGRAPH,
    "br": LINE,
    "cr": LINE,
    "tab": " ",
    "noBreakHyphen": ("-",),
    # ``Fallback`` repeats a text box for older programs.
    **dict.fromkeys(("del", "moveFrom", "instrText", "Fallback", "pPr", "rPr"), ("",)),
    **dict.fromkeys(("posOffset", "align", "pctWidth", "pctHeight"), ("",)),
}


def read(source: Source, options: Options) -> Records:
    with zipfile.ZipFile(source.path) as package:
        names = package.namelist()
        main = min(name for name in names if name.startswith("word/document"))
        parts = [_part(package, name) for name in (main, "word/footnotes.xml", "word/endnotes.xml")]
        properties = _part(package, "docProps/core.xml")
    styles = every(parts[0], ".//pPr/pStyle")
    titles = (style.getparent().getparent() for style in styles if "Title" in style.attrib.values())
    heading = next((text_of(title, _layout) for title in titles), "")
    yield Record(
        paragraphs(text_of(part, _layout) for part in parts if part is not None),
        title=value(properties, "title") or heading,
        metadata=known(author=value(properties, "creator")),
    )


def _part(package: zipfile.ZipFile, name: str) -> Element | None:
    if name not in package.namelist():
        return None
    parser = etree.XMLParser(remove_blank_text=True, **SEALED)
    try:
        with package.open(name) as file:
            return etree.fromstring(at_most_a_record(file), parser)
    except (etree.XMLSyntaxError, RuntimeError) as error:
        raise Mistake(f"The document is damaged: {error}.") from None


def _layout(element: Element) -> str | tuple[str]:
    return _EDGES.get(name_of(element), "")
