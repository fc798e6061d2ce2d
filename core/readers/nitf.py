"""NITF, the News Industry Text Format, as in the New York Times Annotated Corpus."""

import re

from core.readers.markup import Element, elements, every, listed, name_of, value, values
from core.readers.prose import LINE, PARAGRAPH, paragraphs, text_of
from core.readers.record import Options, Record, Records, Source, known
from core.text.dates import first_date

_EDGES: dict[str, str | tuple[str]] = {
    **dict.fromkeys(("p", "block", "hl2", "bq", "pre", "table", "media", "fn"), PARAGRAPH),
    **dict.fromkeys(("br", "li", "dt", "dd", "tr", "caption", "media-caption", "credit"), LINE),
    **dict.fromkeys(("td", "th"), " "),
    **dict.fromkeys(("media-object", "nitf-table-metadata"), ("",)),
}
_REPEATS = ("lead_paragraph", "online_lead_paragraph")


def read(source: Source, options: Options) -> Records:
    for number, nitf in enumerate(elements(source, options, "nitf"), 1):
        record = _record(nitf)
        if nitf.getparent() is not None:
            record.id = f"{source.id}/{number}"
        yield record


def _record(nitf: Element) -> Record:
    def meta(name: str) -> str:
        return value(nitf, f"head/meta[@name='{name}']/@content")

    def text(repeats: bool) -> str:
        def layout(element: Element) -> str | tuple[str]:
            if not repeats and element.get("class") in _REPEATS:
                return ("",)
            return _EDGES.get(name_of(element), "")

        return paragraphs(text_of(part, layout) for part in every(nitf, "body/body.content"))

    dates = [
        value(nitf, "head/pubdata/@date.publication"),
        "-".join(
            filter(None, (meta(f"publication_{p}") for p in ("year", "month", "day_of_month")))
        ),
        *values(nitf, ".//date.release/@norm", ".//date.issue/@norm", ".//story.date/@norm"),
    ]
    full = bool(value(nitf, "body/body.content/block[@class='full_text']"))
    bylines = list(values(nitf, ".//byline[@class='normalized_byline']")) or [
        value(nitf, ".//byline/person", ".//byline")
    ]
    return Record(
        text(repeats=not full) or value(nitf, ".//abstract", ".//hedline/hl1"),
        date=first_date(dates),
        title=value(nitf, ".//hedline/hl1", "head/title"),
        metadata=known(
            author=listed(re.sub("(?i)^by ", "", byline) for byline in bylines),
            publication=value(nitf, "head/pubdata/@name"),
            volume=value(nitf, "head/pubdata/@volume"),
            issue=value(nitf, "head/pubdata/@issue", "head/pubdata/@number"),
            page=meta("print_page_number") or value(nitf, "head/pubdata/@position.sequence"),
            url=value(nitf, "head/pubdata/@ex-ref"),
            identifier=value(nitf, ".//doc-id/@id-string"),
            desk=meta("dsk"),
            section=meta("print_section") or value(nitf, "head/pubdata/@position.section"),
            subject=listed(values(nitf, ".//classifier[@type='descriptor']", ".//keyword/@key")),
        ),
    )
