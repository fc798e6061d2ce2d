"""METS with ALTO: a document for each article where it marks them, else for each page."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from core.errors import Mistake
from core.readers import alto, formats
from core.readers.markup import root_of
from core.readers.mets_map import Division, Map
from core.readers.naming import page_id
from core.readers.record import Options, Record, Records, Refusal, Source, known
from core.readers.streams import DAMAGE, cause_of
from core.text.dates import first_date

# A section's text outside its articles is a document from this size; below it, a dateline or rule.
_FEWEST_LOOSE_WORDS = 30
_DATE_IN_LABEL = re.compile(r"[,.]?\s*(\d{4}-\d\d-\d\d).*")


def read(source: Source, options: Options) -> Records:
    structure = Map(root_of(source, options))
    issue = _issue(structure)
    parts = source.parts or {}
    damaged: dict[str, str] = {}

    @lru_cache(maxsize=16)
    def sheet(file: str) -> alto.Sheet:
        path, name, format = parts[file]
        try:
            if not path:
                raise Mistake("The file is missing.")
            part = Source(path, name, name, format)
            if format == "alto":
                return alto.sheet_of(part, options)
            return alto.Sheet([page.text for page in formats.reader(format).read(part, options)])
        except UnicodeError:
            damaged[file] = f"{name}: {options.wrong_encoding()}"
        except DAMAGE as error:
            damaged[file] = f"{name}: {cause_of(error)}"
        return alto.Sheet()

    pages, items = structure.pages(), structure.items()
    for division in pages + items:
        division.areas = [area for area in division.areas if area.file in parts]
    # Articles that are linked only to whole pages would each repeat those pages.
    items = items if any(area.begin for item in items for area in item.areas) else []
    for page in pages:
        page.areas = sorted(page.areas, key=lambda a: _preference(parts[a.file]))[:1]
    numbers = {area.file: page.fields["page"] for page in pages for area in page.areas}
    segmented = {area.file for item in items for area in item.areas}
    whole = [page for page in pages if page.areas and page.areas[0].file not in segmented]
    for division in items + whole:
        try:
            text = _text(division, sheet, damaged)
        except Mistake as mistake:
            yield Refusal(str(mistake))
            continue
        if any(area.file in damaged for area in division.areas):
            continue
        if division.kind != "other" or len(text.split()) >= _FEWEST_LOOSE_WORDS:
            page_number = numbers.get(division.areas[0].file) if division.areas else None
            yield _record(text, division, issue | known(page=page_number), source)
    for cause in damaged.values():
        yield Refusal(f"{cause} What stands on that page was left out.")


def _preference(part: list[str]) -> tuple[bool, int]:
    return not part[0], formats.SINGLE.index(part[2])


def _issue(structure: Map) -> dict[str, Any]:
    issue, label = structure.issue(), structure.root.get("LABEL", "")
    issue["date"] = issue.get("date") or first_date(_DATE_IN_LABEL.findall(label))
    title = issue.pop("title", "") or _DATE_IN_LABEL.sub("", label)
    issue["publication"] = issue.get("publication") or title
    if (address := structure.root.get("OBJID", "")).startswith("http"):
        issue.setdefault("url", address)
    for name in ("language", "sequence", "page"):
        issue.pop(name, None)
    return issue


def _text(division: Division, sheet: Callable[[str], alto.Sheet], damaged: dict[str, str]) -> str:
    words: dict[tuple[str, int], str] = {}
    exact = [area for area in division.areas if area.begin]
    for file, begin, end in exact or division.areas:
        page = sheet(file)
        if file in damaged:
            continue
        places = range(len(page.words))
        if begin and page.spans:
            if missing := {begin, end or begin} - page.spans.keys():
                raise Mistake(f"{division.id} points to {min(missing)}, which its page lacks.")
            places = range(page.spans[begin].start, page.spans[end or begin].stop)
        words |= {(file, place): page.words[place] for place in places}
    return "".join(words.values()).strip()


def _record(text: str, division: Division, issue: dict[str, Any], source: Source) -> Record:
    fields = issue | known(**division.fields)
    date, title, edition = (fields.pop(name, None) for name in ("date", "title", "edition"))
    fields.pop("sequence", None)
    if division.kind != "page":
        id, fields["type"] = f"{source.id}/{division.id}", division.kind
    else:
        id = f"{source.id}/page-{division.id}"
        title = ", ".join(filter(None, [fields.get("publication"), f"page {fields['page']}"]))
        if "lccn" in fields and date:
            id = page_id(fields["lccn"], date, edition or "1", division.id)
    return Record(text, id, date, title or "", known(**fields))
