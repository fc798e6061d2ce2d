"""Dates as archives give them: a range of days that keeps its precision."""

import calendar
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.errors import Mistake

Order: TypeAlias = Literal["dmy", "mdy"]

CIRCA_YEARS = 5
LONGEST_DATE = 200

_ENGLISH = "january february march april may june july august september october november december"
# Old short forms, then French, German, Dutch, Spanish and Italian.
_OTHER_MONTHS = (
    "jany janvier janv januar jänner januari enero gennaio",
    "feby février fevrier févr februar februari febrero febbraio",
    "mars märz maerz mrz maart marzo",
    "avril avr abril aprile",
    "mai mei mayo maggio",
    "juin juni junio giugno",
    "juillet juil juli julio luglio",
    "augt août aout augustus agosto",
    "septr septembre septiembre settembre",
    "octr octobre oktober okt octubre ottobre",
    "novr novembre noviembre",
    "decr décembre decembre déc dezember dez diciembre dicembre",
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(_ENGLISH.split(), 1)
    for length in range(3, len(name) + 1)
} | {name: number for number, names in enumerate(_OTHER_MONTHS, 1) for name in names.split()}
_NO_DATE = {"", "-", "?", "n.d", "n. d", "nd", "s.d", "n/a", "na", "none", "null", "nan"} | {
    "undated",
    "unknown",
    "no date",
}
_TIME = re.compile(
    r"(?<=\d)(?:t|,? +(?:at +)?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?"
    r"(?:z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?$|(?<=^\d{8})t\d{4,6}(?:z|[+-]\d+)?$"
)
_FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|the|of|day|le|den|de)\b"
)
_PART = r"(?:spring|summer|autumn|fall|winter|early|mid|late)(?: of)?[-, ]+"
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-./ ] ?(\d\d?)[-./ ] ?(\d{4})")


class AmbiguousDate(Mistake):
    """Day and month could stand in either order."""


@dataclass(frozen=True, order=True)
class Date:
    """The first and last day it may be, as YYYYMMDD."""

    first: int
    last: int

    def __str__(self) -> str:
        """``1848-03-03``, ``1848-03``, ``1848``, ``1840s``, or two of these with a slash."""
        year, month = self.first // 10000, self.first // 100 % 100
        if self.first == self.last:
            return f"{year:04}-{month:02}-{self.first % 100:02}"
        if self == _date(year, month):
            return f"{year:04}-{month:02}"
        if self == _date(year):
            return f"{year:04}"
        if year % 10 == 0 and self == _years(year, year + 9):
            return f"{year:04}s"
        ends = [(day // 10000, day // 100 % 100, day % 100) for day in (self.first, self.last)]
        for precision in (1, 2, 3):
            start, end = (_date(*parts[:precision]) for parts in ends)
            if (start.first, end.last) == (self.first, self.last):
                break
        return f"{start}/{end}"


def parse_date(text: str, order: Order | None = None) -> Date | None:
    """Read a date, or None where the text says there is none."""
    if len(text) > LONGEST_DATE:
        raise Mistake(f"“{text[:40]}…” is too long to be a date.")
    plain = _plain(text)
    if plain in _NO_DATE:
        return None
    try:
        date = _single(plain, order) or _range(plain, order)
    except AmbiguousDate:
        raise AmbiguousDate(
            f"“{text}” could be day/month or month/day. Choose the date order, dmy or mdy."
        ) from None
    except ValueError as error:
        raise Mistake(f"“{text}” is not a date: {error}.") from None
    if date is None and re.fullmatch(r"\d{5}(\.\d+)?", plain):
        raise Mistake(
            f"“{text}” is not a date. If it is a spreadsheet's number for a day, "
            "format its column as dates and save it again."
        )
    if date is None:
        raise Mistake(
            f"“{text}” is not a date. Give the year in full, as in 1848, 1848-03, 1848-03-25, "
            "25 March 1848, 1840s or 1848/1849."
        )
    return date


def order_shown(text: str) -> Order | None:
    """The order of day and month, where this date can only be read one way."""
    plain = re.sub(r"[\[\]()]", "", _plain(text[:LONGEST_DATE]))
    if match := _DAY_AND_MONTH.fullmatch(plain):
        a, b = int(match[1]), int(match[2])
        if min(a, b) <= 12 < max(a, b) <= 31:
            return "dmy" if a > 12 else "mdy"
    return None


def common_order(dates: Iterable[str]) -> Order | None:
    """The order of day and month in a file, if some of its dates show it and none disagree."""
    shown = set(map(order_shown, dates)) - {None}
    return shown.pop() if len(shown) == 1 else None


def first_date(texts: Iterable[str]) -> str | None:
    """The first of these that is a date: in standard form, or as written if it is ambiguous."""
    for text in texts:
        try:
            if date := parse_date(text):
                return str(date)
        except AmbiguousDate:
            return text
        except Mistake:
            continue
    return None


def _plain(text: str) -> str:
    plain = re.sub("[‐-―−]", "-", " ".join(text.lower().split()))
    return _TIME.sub("", plain).strip(" .,'")


def _date(year: int, month: int | None = None, day: int | None = None) -> Date:
    if not 1 <= year <= 2999:
        raise ValueError(f"there is no year {year}")
    if month is None:
        return Date(year * 10000 + 101, year * 10000 + 1231)
    if not 1 <= month <= 12:
        raise ValueError(f"there is no month {month}")
    base, days = year * 10000 + month * 100, calendar.monthrange(year, month)[1]
    if day is None:
        return Date(base + 1, base + days)
    julian_leap_day = (month, day) == (2, 29) and year % 4 == 0
    if not (1 <= day <= days or julian_leap_day):
        raise ValueError(f"that month has no day {day}")
    return Date(base + day, base + day)


def _years(first: int, last: int) -> Date:
    return Date(_date(first).first, _date(last).last)


def _single(text: str, order: Order | None) -> Date | None:
    if match := re.fullmatch(r"(\d{4})\.? ?\[(?:i\. ?e\.,? ?)?(\d{4})\??\]", text):
        return _years(*sorted(map(int, match.groups())))
    text = re.sub(r"[\[\]()]", "", text).strip(" .,")
    if match := re.fullmatch(r"(?:c|ca|circa|about|approx|~)\.? ?(\d{3,4})\??|(\d{4})[?~]", text):
        year = int(match[1] or match[2])
        return _years(year - CIRCA_YEARS, year + CIRCA_YEARS)
    if match := re.fullmatch(rf"{_PART}(\d{{4}}s?|\d\d[a-z]{{2}} century)", text):
        return _single(match[1], order)
    if match := re.fullmatch(r"(\d\d)(?:--|uu|xx|\?\?)\??", text):
        return _years(int(match[1]) * 100, int(match[1]) * 100 + 99)
    if match := re.fullmatch(r"(?:the )?(\d{3})(?:0['’]?s|[-xu?]\??)", text):
        return _years(int(match[1]) * 10, int(match[1]) * 10 + 9)
    if match := re.fullmatch(r"(\d\d)(?:st|nd|rd|th) century", text):
        return _years(int(match[1]) * 100 - 100, int(match[1]) * 100 - 1)
    if match := re.fullmatch(r"(\d{4})([-/])(\d\d?)", text):
        year, tail = int(match[1]), match[3]
        later = int(match[1][: -len(tail)] + tail)
        if later > year and (int(tail) > 12 or (match[2] == "/" and later == year + 1)):
            return _years(year, later)
    if match := (
        re.fullmatch(r"(\d{3,4})(?:\.0)?", text)
        or re.fullmatch(r"(\d{4})[-./](\d\d?)(?:[-./](\d\d?))?", text)
        or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text)
    ):
        # Catalogues write an unknown month or day as 00.
        return _date(int(match[1]), *(int(part or 0) or None for part in match.groups()[1:]))
    if match := re.fullmatch(r"(\d{4})(0[1-9]|1[0-2])", text):
        return _date(int(match[1]), int(match[2]))
    if match := re.fullmatch(r"(\d\d?)[-./](\d{4})", text):
        return _date(int(match[2]), int(match[1]))
    if match := _DAY_AND_MONTH.fullmatch(text):
        a, b, year = map(int, match.groups())
        order = order or order_shown(text)
        if order is None and a != b and max(a, b) <= 12:
            raise AmbiguousDate
        return _date(year, a, b) if order == "mdy" else _date(year, b, a)
    return _worded(text)


def _worded(text: str) -> Date | None:
    """A date whose month is a word, with its parts in any order."""
    # Until 1752 England's year began on 25 March, and the months before are given both years.
    dual = re.fullmatch(r"(.*[a-z].* )(1[5-7]\d\d)/(\d{1,4})", text)
    if dual and (year := str(int(dual[2]) + 1)).endswith(dual[3]):
        text = dual[1] + year
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|d|er)\b", "", _FILLER.sub("", text))
    parts = re.findall(r"[^\W\d]+|\d+", text)
    months = [MONTHS[part] for part in parts if part in MONTHS]
    years = [int(part) for part in parts if part.isdecimal() and len(part) in (3, 4)]
    days = [int(part) for part in parts if part.isdecimal() and len(part) < 3]
    if len(months) == len(years) == 1 and len(days) == len(parts) - 2 <= 1:
        return _date(years[0], months[0], *days)
    return None


def _range(text: str, order: Order | None) -> Date | None:
    if len(text) > 80:
        return None
    text = re.sub(r"^(?:between|from) ", "", text.strip("[]"))
    for joint in re.finditer(r"/|-| to | and | or |\.\.", text):
        left, right = text[: joint.start()].strip(), text[joint.end() :].strip()
        # “3-5 March 1848” and “March-April 1848” say once what both ends share.
        if left.isdecimal() and len(left) < 3 and re.match(r"\d\d?\w* [^\W\d]", right):
            left += right[right.index(" ") :]
        elif left.rstrip(".").rpartition(" ")[2] in MONTHS and _worded(right):
            left += right[-5:]
        if not (re.search(r"\d{4}", left) and re.search(r"\d{4}", right)):
            continue
        start, end = _single(left, order), _single(right, order)
        if start and end:
            if end.last < start.first:
                raise ValueError("it ends before it starts")
            return Date(start.first, end.last)
    return None
