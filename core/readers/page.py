"""PAGE XML: the regions of a scanned page. Its ``Created`` is the day of the OCR, and no date."""

from collections.abc import Iterator

from core.readers.markup import Element, every, first, name_of, root_of
from core.readers.prose import paragraphs
from core.readers.record import Options, Record, Records, Source

_LEVELS = (("TextLine", "\n"), ("Word", " "), ("Glyph", ""))


def read(source: Source, options: Options) -> Records:
    page = first(root_of(source, options), "Page")
    ordered = (id for order in every(page, "ReadingOrder") for id in _in_order(order))
    rank = {id: place for place, id in enumerate(dict.fromkeys(ordered))}

    def place(region: Element) -> int:
        """A table's cells are read where the table is; regions left out of the order come last."""
        ids = (element.get("id") for element in (region, *region.iterancestors()))
        return next((rank[id] for id in ids if id in rank), len(rank))

    regions = sorted(every(page, ".//TextRegion") + every(page, ".//TableCell"), key=place)
    yield Record(paragraphs(map(_text, regions)))


def _in_order(group: Element) -> Iterator[str]:
    for member in sorted(group, key=_index):
        if name_of(member) not in ("UserDefined", "Labels"):
            yield member.get("regionRef", "")
            yield from _in_order(member)


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index) if index.isdecimal() else 0


def _text(element: Element, level: int = 0) -> str:
    """Text may be repeated at every level. Lines are taken first, as they keep the breaks."""
    readings = sorted(every(element, "TextEquiv"), key=_index)
    found = first(readings[0], "Unicode", "PlainText") if readings else None
    own = "" if found is None else (found.text or "").strip()
    if (own and level) or level == len(_LEVELS):
        return own
    name, joint = _LEVELS[level]
    parts = [_text(part, level + 1) for part in sorted(every(element, name), key=_index)]
    if not any(parts) and any(map(_text, every(element, "TextRegion"))):
        return ""
    return joint.join(filter(None, parts)) or own
