"""What the MODS or Dublin Core records in a METS file say of an issue, page or article."""

import re
from collections.abc import Iterable
from typing import Any

from core.readers.language import code
from core.readers.markup import Element, every, listed, value, values
from core.readers.record import known
from core.text.dates import first_date


def description(sections: Iterable[Element]) -> dict[str, Any]:
    """The fields of some ``dmdSec`` elements; the first to give a field wins."""
    fields: dict[str, Any] = {}
    for section in sections:
        for mods in every(section, ".//mods"):
            fields = _mods(mods) | fields
        for data in every(section, "mdWrap[@MDTYPE='DC']"):
            dates = values(data, ".//issued", ".//date")
            title, author = value(data, ".//title"), listed(values(data, ".//creator"))
            fields = known(date=first_date(dates), title=title, author=author) | fields
    return fields


def _mods(mods: Element) -> dict[str, Any]:
    def detail(*kinds: str) -> str:
        return value(mods, *(f".//detail[@type='{kind}']/number" for kind in kinds))

    origins = [origin for origin in every(mods, ".//originInfo") if not _is_of_the_scan(origin)]
    origins.sort(key=lambda origin: origin.getparent() is not mods)
    dates = (
        date
        for origin in origins
        for date in values(origin, "dateIssued[@keyDate='yes']", "dateIssued", "dateCreated")
    )
    titles = [
        " ".join(values(title, "nonSort", "title"))
        for title in every(mods, "titleInfo")
        if not title.get("type")
    ]
    languages = list(values(mods, "language/languageTerm[@type='code']"))
    return known(
        # The software behind most newspaper METS writes 17.02.1824, always with the day first.
        date=first_date(re.sub(r"^(\d\d)\.(\d\d)\.(\d{4})$", r"\3-\2-\1", date) for date in dates),
        title=" ".join(dict.fromkeys(titles)) or value(mods, "titleInfo/title"),
        author=listed(map(_author, every(mods, "name"))),
        publication=value(mods, "relatedItem[@type='host']/titleInfo/title"),
        volume=detail("volume"),
        issue=detail("issue"),
        edition=detail("edition"),
        page=detail("page number", "page"),
        sequence=value(mods, "part/extent[@unit='pages']/start"),
        place=value(mods, "originInfo/place/placeTerm[@type='text']"),
        lccn=value(mods, ".//identifier[@type='lccn']"),
        url=value(mods, "location/url", "identifier[@type='purl']", "identifier[@type='uri']"),
        language=len(languages) == 1 and code(languages[0]),
    )


def _is_of_the_scan(origin: Element) -> bool:
    edition = value(origin, "edition").lower()
    return origin.get("eventType", "").startswith("digiti") or "electronic" in edition


def _author(name: Element) -> str:
    roles = {role.lower() for role in values(name, "role/roleTerm")}
    if roles and not roles & {"aut", "author", "cre", "creator"}:
        return ""
    parts = values(name, "namePart[@type='given']", "namePart[@type='family']")
    return " ".join(parts) or value(name, "displayForm", "namePart")
