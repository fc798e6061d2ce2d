"""Dates in the names of files and folders."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from core.errors import Mistake
from core.text.dates import MONTHS, AmbiguousDate, Date, Order, common_order, parse_date

# A date after this year is more likely that of the scan, if the path has an earlier one too.
_FIRST_SCANS = 1995
_OF_THE_COPY = re.compile(
    r"(?<![a-z])(?:scan(?:s|ned)?|digiti[sz]\w*?|export(?:s|ed)?|download(?:s|ed)?|backup|takeout"
    r"|upload(?:s|ed)?|batch|delivery|img|dsc|pxl|screenshot|retrieved|accessed)(?![a-z])"
    r"(?:[-_ .(]+(?:on|of))?[-_ .(]*"
    r"(?:(?:199|20\d)\d(?:[-_./]?\d\d){0,2}(?:[-_t]\d{4,6})?|\d\d?[-_.]\d\d?[-_.]20\d\d)"
    r"|(?<!\d)20\d\d(?:[-_.]?\d\d){0,2}[-_ ]+"
    r"(?:scans?|export|download|backup|batch|delivery)(?![a-z])"
)
_COUNTED = re.compile(
    r"(?<![a-z])(?:p|pp|page|no|nr|seq|id|item|box|folio|ms|reel|part)[-_ .]*\d{4}(?![-_.]?\d)"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{24,}"
)
_YEAR, _MONTH, _DAY = r"1\d{3}|20\d\d", r"0[1-9]|1[0-2]", r"0[1-9]|[12]\d|3[01]"
# A number that stands alone is a year only from the age of print: 1001 is more likely a serial.
_PRINTING = r"14[5-9]\d|1[5-9]\d\d|20[0-4]\d"
_MAY_BE_A_DATE = re.compile(rf"0+|(?:{_PRINTING})(?:(?:00|{_MONTH})(?:(?:00|{_DAY})(?:0\d)?)?)?")
_WORD = "|".join(sorted(MONTHS, key=len, reverse=True))
_GAP = r"[-_./, ]"
_FORMS = [
    (re.compile(rf"(?<!\d){pattern}(?!\d)"), form)
    for pattern, form in [
        (rf"({_YEAR})({_GAP})(\d\d?)\2(\d\d?)", r"\1-\3-\4"),
        (rf"({_YEAR})[-_/]?({_MONTH})/?({_DAY})(?:0\d)?", r"\1-\2-\3"),
        (rf"(\d\d?)([-_. ])(\d\d?)\2({_YEAR})", r"\1/\3/\4"),
        (rf"(\d\d?)(?:st|nd|rd|th)?[-_. ]*({_WORD})[-_., ]*({_YEAR})", r"\1 \2 \3"),
        (rf"(?<![a-z])({_WORD})[-_. ]*(\d\d?)(?:st|nd|rd|th)?[-_., ]+({_YEAR})", r"\2 \1 \3"),
        (rf"({_YEAR}){_GAP}*({_WORD}){_GAP}*(\d\d?)", r"\3 \2 \1"),
        (rf"(?<![a-z])({_WORD})[-_., ]*({_YEAR})", r"\1 \2"),
        (rf"({_YEAR}){_GAP}*({_WORD})(?![a-z])", r"\2 \1"),
        (rf"({_YEAR})[-–_]({_YEAR})", r"\1/\2"),
        (rf"({_YEAR})[-_./]({_MONTH})(?![a-z])", r"\2/\1"),
        (rf"(?<![a-z])(?:c|ca|circa)[-_. ]*({_YEAR})", r"c. \1"),
        (r"(1\d\d0|20\d0)s(?![a-z])", r"\1s"),
        (rf"(?<!\d[a-z])(?<!\b[a-z])({_PRINTING})(?![a-z]+\d)", r"\1"),
    ]
]


def dates_in(names: Sequence[str], order: Order | None) -> list[str | None]:
    """The date in each of these paths, which have no file endings.

    Files are judged together: ``1850`` is no year among ``0999`` and ``2301``, and one
    ``25.12.1850`` settles the order of day and month for the others in its folder.
    """
    shapes = [re.sub(r"\d+(?=[^/]*$)", "#", name) for name in names]
    families: dict[str, list[str]] = {}
    for name, shape in zip(names, shapes, strict=True):
        families.setdefault(shape, []).append(name)
    serials = {shape: _serial_places(family) for shape, family in families.items()}
    found = [
        _written(_without(name, serials[shape]).lower())
        for name, shape in zip(names, shapes, strict=True)
    ]
    by_folder: dict[str, list[str]] = {}
    for name, date in zip(names, found, strict=True):
        by_folder.setdefault(name.rpartition("/")[0], []).append(date or "")
    overall = order or common_order(filter(None, found))
    orders = {
        folder: order or common_order(dates) or overall for folder, dates in by_folder.items()
    }
    return [
        _settled(date, orders[name.rpartition("/")[0]])
        for name, date in zip(names, found, strict=True)
    ]


def _serial_places(family: list[str]) -> set[int]:
    """Which numbers in the names of like files are serial: those of which many are no date."""
    numbers = zip(*(re.findall(r"\d+", name.rpartition("/")[2]) for name in family), strict=True)
    return {
        place
        for place, column in enumerate(numbers)
        if any(len(number) > 3 for number in column)
        and sum(not _MAY_BE_A_DATE.fullmatch(number) for number in column)
        >= max(2, len(column) / 5)
    }


def _without(name: str, places: set[int]) -> str:
    folder, slash, file = name.rpartition("/")
    pieces = re.split(r"(\d+)", file)
    for place in places:
        pieces[2 * place + 1] = "#"
    return folder + slash + "".join(pieces)


def _written(path: str) -> str | None:
    """The date nearest the file's name, or a finer one that lies within it."""
    found = sorted(_candidates(_COUNTED.sub("#", _OF_THE_COPY.sub("#", path))), reverse=True)
    if not found:
        return None
    _, date, text = found[0]
    for _, other, other_text in found[1:]:
        within = date.first <= other.first and other.last <= date.last
        # A bare number in a folder that is named for a day is a page, unless that day is a scan's.
        a_page = text.isdigit() and other.first == other.last < _FIRST_SCANS * 10000
        a_scan = other.last < _FIRST_SCANS * 10000 <= date.first
        if within or a_page or a_scan:
            date, text = other, other_text
    return text


def _candidates(path: str) -> Iterator[tuple[int, Date, str]]:
    taken: set[int] = set()
    for pattern, form in _FORMS if re.search(_YEAR, path) else ():
        for match in pattern.finditer(path):
            span = range(*match.span())
            if taken.isdisjoint(span) and (date := _parsed(text := match.expand(form))):
                taken.update(span)
                yield match.end(), date, text


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Date | None:
    try:
        return parse_date(text)
    except AmbiguousDate:
        return parse_date(text, "dmy")
    except Mistake:
        return None


def _settled(text: str | None, order: Order | None) -> str | None:
    """In standard form; or as written if it is ambiguous, for the reader to refuse."""
    try:
        return text and str(parse_date(text, order))
    except Mistake:
        return text
