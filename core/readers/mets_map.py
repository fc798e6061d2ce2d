"""The structure in a METS file: its pages and articles, and where the words of each are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.readers.markup import Element, every, first, name_of
from core.readers.mods import description

_ITEMS = {
    **dict.fromkeys(("article", "feuilleton"), "article"),
    **dict.fromkeys(("advert", "advertisement", "ad", "advertising"), "advert"),
    **dict.fromkeys(("deathnotice", "obituary", "familynotice"), "notice"),
    "weather": "weather",
}
_FURNITURE = ("titlesection", "heading", "publishingstmt")


class Area(NamedTuple):
    """The elements from ``begin`` to ``end`` in a file, or the whole of it."""

    file: str
    begin: str | None = None
    end: str | None = None


@dataclass
class Division:
    id: str
    kind: str
    areas: list[Area]
    fields: dict[str, Any]


class Map:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.by_id = {element.get("ID"): element for element in root.iterfind(".//*[@ID]")}
        maps = every(root, "structMap")
        self.logical = [one for one in maps if "logical" in one.get("TYPE", "").lower()] or maps
        self.physical = [one for one in maps if "physical" in one.get("TYPE", "").lower()] or maps
        self.links: dict[str, list[str]] = {}
        for link in every(root, "structLink/smLink"):
            start, end = (_xlink(link, side).lstrip("#") for side in ("from", "to"))
            self.links.setdefault(start, []).append(end)
        for group in every(root, "structLink/smLinkGrp"):
            ids = [
                _xlink(link, "href").rpartition("#")[2] for link in every(group, "smLocatorLink")
            ]
            if ids:
                self.links.setdefault(ids[0], []).extend(ids[1:])

    def files(self) -> Iterator[tuple[str, str, bool]]:
        """Each listed file's id and address, and whether it is said to hold a page's text."""
        for file in every(self.root, "fileSec//file"):
            if (location := first(file, "FLocat")) is not None:
                use = " ".join(e.get("USE", e.get("ID", "")) for e in (file, file.getparent()))
                href = _xlink(location, "href")
                xml = href.lower().endswith(".xml") or "xml" in file.get("MIMETYPE", "")
                yield file.get("ID", href), href, xml and bool(re.search("(?i)alto|ocr|text", use))

    def issue(self) -> dict[str, Any]:
        """What is said of the whole: by the issue's division, those around it, or the label."""
        divisions = [div for one in self.logical for div in every(one, ".//div")]
        issues = [div for div in divisions if _kind(div) == "issue"] or divisions[:2][::-1]
        around = [*issues[:1], *issues[0].iterancestors("{*}div"), *issues[1:2]] if issues else []
        around = [div for div in around if _kind(div) not in ("page", *_ITEMS, "chapter")]
        around += [div for one in self.physical for div in every(one, "div")]
        sections = [section for div in around for section in self._sections(div)]
        return description(sections or every(self.root, "dmdSec")[:1])

    def pages(self) -> list[Division]:
        divisions = [div for one in self.physical[:1] for div in every(one, ".//div")]
        pages = [div for div in divisions if _kind(div).endswith("page")] or [
            div for div in divisions if every(div, "fptr")
        ]
        found = []
        for number, page in enumerate(pages, 1):
            fields = description(self._sections(page))
            order = fields.pop("sequence", None) or page.get("ORDER") or str(number)
            label = page.get("ORDERLABEL", "").strip(" -")
            files = dict.fromkeys(area.file for area in self._areas(page))
            fields = {"page": fields.get("page") or label or order}
            found.append(Division(order, "page", [Area(file) for file in files], fields))
        return found

    def items(self) -> list[Division]:
        """Articles, adverts and the like, and then what a section holds outside them."""
        divisions = [div for one in self.logical[:1] for div in every(one, ".//div")]
        found = []
        for number, div in enumerate(divisions, 1):
            above = list(div.iterancestors("{*}div"))
            kind = _ITEMS.get(_kind(div))
            if any(_kind(outer) in (*_ITEMS, *_FURNITURE) for outer in above):
                continue
            if not kind and _kind(div) not in ("section", "table", "illustration"):
                continue
            if not kind and _kind(div) != "section" and "section" in map(_kind, above):
                continue
            fields = description(self._sections(div))
            fields.setdefault("title", div.get("LABEL", ""))
            sections = (outer.get("LABEL") for outer in above if _kind(outer) == "section")
            fields["section"] = next(sections, None)
            areas = list(self._areas(div, loose=not kind))
            found.append(Division(div.get("ID") or str(number), kind or "other", areas, fields))
        return found if any(item.areas and item.kind != "other" for item in found) else []

    def _sections(self, div: Element) -> list[Element]:
        return [self.by_id[id] for id in div.get("DMDID", "").split() if id in self.by_id]

    def _areas(self, div: Element, loose: bool = False, linked: bool = True) -> Iterator[Area]:
        for child in div:
            if name_of(child) == "fptr":
                if child.get("FILEID"):
                    yield Area(child.get("FILEID"))
                for area in every(child, ".//area"):
                    if area.get("BEGIN") or not area.get("COORDS"):
                        yield Area(area.get("FILEID"), area.get("BEGIN"), area.get("END"))
            elif not (loose and _kind(child) in (*_ITEMS, *_FURNITURE, "section")):
                yield from self._areas(child, loose, linked)
        for id in self.links.get(div.get("ID"), ()) if linked else ():
            if id in self.by_id:
                yield from self._areas(self.by_id[id], linked=False)


def _kind(div: Element) -> str:
    return re.sub(r".*:|[\W_]", "", div.get("TYPE", "").lower())


def _xlink(element: Element, name: str) -> str:
    """XLink has had several namespaces."""
    return next((text for key, text in element.attrib.items() if key.endswith(name)), "")
