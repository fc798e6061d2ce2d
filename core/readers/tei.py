"""TEI, P4 or P5: one text, or a corpus of them."""

import re
from collections.abc import Iterator

from core.readers.language import code
from core.readers.markup import (
    XML_ID,
    XML_LANG,
    Element,
    elements,
    every,
    first,
    listed,
    name_of,
    value,
    values,
    words_in,
)
from core.readers.prose import JOIN, LINE, PARAGRAPH, paragraphs, text_of
from core.readers.record import Options, Record, Records, Source, known
from core.text.dates import first_date

_PARAGRAPHS = (
    "p ab head div div1 div2 div3 lg sp u list table opener closer trailer epigraph argument "
    "titlePart byline docImprint text front body back"
)
_LINES = "l item row speaker stage salute signed dateline addrLine label"
_EDGES: dict[str, str | tuple[str]] = {
    **dict.fromkeys(_PARAGRAPHS.split(), PARAGRAPH),
    **dict.fromkeys(_LINES.split(), LINE),
    **dict.fromkeys(("cell", "s", "space", "figure"), " "),
    **dict.fromkeys(("fw", "figDesc", "desc", "del", "rdg", "index", "binaryObject"), ("",)),
    "note": (" ",),
}
_EDITORS_READINGS = ("corr", "reg", "expan")


def read(source: Source, options: Options) -> Records:
    number = 0
    for tei in elements(source, options, "TEI", "TEI.2"):
        record = _record(tei)
        if tei.getparent() is not None:
            number += 1
            record.id = f"{source.id}/{tei.get(XML_ID) or tei.get('id') or number}"
        yield record


def _record(tei: Element) -> Record:
    header, body = first(tei, "teiHeader"), first(tei, "text", "sourceDoc")
    printed = first(header, "fileDesc/sourceDesc")
    # Notes follow the text, so that they do not break the sentence they are anchored in.
    notes = [_note(note) for note in every(body, ".//note")]
    language = body is not None and (body.get(XML_LANG) or tei.get(XML_LANG))

    def scope(*units: str) -> str:
        paths = [f".//biblScope[@{key}='{unit}']" for unit in units for key in ("unit", "type")]
        return value(printed, *paths, *(f"{path}/@from" for path in paths))

    return Record(
        paragraphs(["" if body is None else text_of(body, _layout), *notes]),
        date=first_date(_dates(header, printed, body)),
        title=value(header, "fileDesc/titleStmt/title[@type='main']", "fileDesc/titleStmt/title"),
        metadata=known(
            author=listed(map(_name, every(header, "fileDesc/titleStmt/author")))
            or value(printed, ".//author")
            or value(header, ".//correspAction[@type='sent']/persName"),
            publication=value(printed, ".//title[@level='j']"),
            volume=scope("volume", "vol"),
            page=scope("page", "pp"),
            url=value(header, *(f".//idno[@type='{t}']" for t in ("URL", "url", "URLWeb", "URI"))),
            language=code(language or value(header, ".//langUsage/language/@ident")),
        ),
    )


def _dates(header: Element, printed: Element, body: Element) -> Iterator[str]:
    """Dates of the work, best first. The file's own ``publicationStmt`` dates the digital copy."""
    digital = every(printed, ".//bibl[@type='digitalSource']/date")
    found = [
        *every(header, ".//correspAction[@type='sent']/date"),
        *every(printed, ".//*[@type='firstEdition']//date"),
        *every(printed, ".//date[@type='publication']"),
        *every(printed, ".//origDate"),
    ]
    # A source may itself be a digital edition, with its own source nested inside.
    sources = sorted(every(printed, ".//date"), key=_sources_above, reverse=True)
    found += [date for date in sources if date not in digital and not _is_incidental(date)]
    found += every(header, "profileDesc/creation//date") + every(body, ".//docDate")
    for date in found:
        start = date.get("from") or date.get("notBefore")
        end = date.get("to") or date.get("notAfter")
        yield date.get("when") or date.get("when-iso") or date.get("value") or ""
        yield f"{start}/{end}" if start and end else ""
        yield (text := words_in(date))
        # An imprint may wrap its year in words: “printed in the yeare, 1642.”
        if years := re.findall(r"(?<!\d)[12]\d{3}(?!\d)", text):
            yield f"{min(years)}/{max(years)}"
        yield start or end or ""
    for citation in every(printed, "p") + every(printed, "bibl"):
        years = re.findall(r"(?<![\d/-])1[4-9]\d\d(?![\d/-])", citation.text or "")
        yield years[0] if len(set(years)) == 1 and not len(citation) else ""


def _sources_above(date: Element) -> int:
    return sum(name_of(above) == "sourceDesc" for above in date.iterancestors())


def _is_incidental(date: Element) -> bool:
    """An author's lifetime, or the day on which a source was acquired, scanned or consulted."""
    apart = {"author", "editor", "person", "acquisition", "provenance", "additional", "respStmt"}
    return bool(re.search("(?i)access|download|scan|digit", date.get("type", ""))) or any(
        name_of(above) in apart for above in date.iterancestors()
    )


def _name(author: Element) -> str:
    return " ".join([*values(author, ".//forename", ".//surname")]) or words_in(author)


def _note(note: Element) -> str:
    return text_of(note, lambda element: "" if element is note else _layout(element))


def _layout(element: Element) -> str | tuple[str]:
    name = name_of(element)
    if name in ("lb", "pb", "cb"):
        if element.get("break") != "no":
            return LINE if name == "lb" else " "
        before = element.getprevious()
        text = element.getparent().text if before is None else before.tail
        return LINE if (text or "").rstrip().endswith(("-", "¬")) else JOIN
    if name == "g" and element.get("ref", "").startswith("char:EOL"):
        return (JOIN,)
    if name == "gap":  # the Text Creation Partnership shows each lost letter as a dot
        return ("•" * words_in(element).count("•") or " ",)
    if name in _EDITORS_READINGS and name_of(element.getparent()) == "choice":
        printed = any(name_of(other) not in _EDITORS_READINGS for other in element.getparent())
        return ("",) if printed or element.getprevious() is not None else ""
    if name == "w" and not element.tail and element.get("join") not in ("right", "both"):
        after = element.getnext()
        if after is not None and name_of(after) == "w":
            return (words_in(element) + " ",)
    return _EDGES.get(name, "")
