import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Mistake
from core.readers.path_dates import dates_in
from core.text.dates import AmbiguousDate, Date, parse_date

days = st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31))


def number(day):
    return day.year * 10000 + day.month * 100 + day.day


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("3rd March 1848", "1848-03-03"),
        ("Friday, March 3d, 1848", "1848-03-03"),
        ("25.12.1850", "1850-12-25"),
        ("1er août 1914", "1914-08-01"),
        ("3. März 1848", "1848-03-03"),
        ("11 February 1705/6", "1706-02-11"),
        ("29 February 1700", "1700-02-29"),
        ("1899-12-31T23:30:00-05:00", "1899-12-31"),
        ("Sept. 1848", "1848-09"),
        ("1848-03-00", "1848-03"),
        ("0987", "0987"),
        ("Spring 1848", "1848"),
        ("c. 1850", "1845/1855"),
        ("1840s", "1840s"),
        ("[184-?]", "1840s"),
        ("1706 [1705]", "1705/1706"),
        ("1848-49", "1848/1849"),
        ("3-5 March 1848", "1848-03-03/1848-03-05"),
        ("March–April 1848", "1848-03/1848-04"),
        ("18th century", "1700/1799"),
        ("n.d.", "None"),
    ],
)
def test_dates_keep_their_precision(text, standard):
    assert str(parse_date(text)) == standard


@pytest.mark.parametrize("text", ["3/4/50", "Mar-48", "1848-02-30", "18264", "1850/1840", "soon"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(Mistake, match="is not a date"):
        parse_date(text)


@given(days, st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%d %B %Y", "%a, %b %d, %Y"]))
def test_a_day_is_read_in_any_usual_form(day, form):
    assert parse_date(day.strftime(form)) == Date(number(day), number(day))


@given(days)
def test_day_and_month_are_never_guessed(day):
    for order, form in (("dmy", "%d/%m/%Y"), ("mdy", "%m/%d/%Y")):
        assert str(parse_date(day.strftime(form), order)) == day.isoformat()
        if day.day <= 12 and day.day != day.month:
            with pytest.raises(AmbiguousDate):
                parse_date(day.strftime(form))
        else:
            assert str(parse_date(day.strftime(form))) == day.isoformat()


@given(days, days)
def test_any_range_survives_its_standard_form(a, b):
    date = Date(*sorted([number(a), number(b)]))
    assert parse_date(str(date)) == date


PIECES = ["1848", "1705", "0000", "03", "3", "31", "²", "٣", "march", "c.", "s", "late", " to "]


@given(st.text() | st.lists(st.sampled_from([*PIECES, *"-/. []?"]), max_size=7).map("".join))
def test_any_text_is_a_date_or_a_mistake(text):
    try:
        date = parse_date(text)
    except Mistake:
        return
    assert date is None or (date.first <= date.last and parse_date(str(date)) == date)


@pytest.mark.parametrize(
    ("path", "date"),
    [
        ("post/1916/01/02/ed-1/seq-1/ocr", "1916-01-02"),
        ("0002647/1824/0217/page", "1824-02-17"),
        ("00280654255/1865100201/1234", "1865-10-02"),
        ("times_1785-2009/1970/0FFO-1970-JAN01", "1970-01-01"),
        ("1987/02/02/0000001", "1987-02-02"),
        ("letters/3rd March 1848", "1848-03-03"),
        ("letters/1848/March/to-ann", "1848-03"),
        ("letters/1840s/to-ann", "1840s"),
        ("letters_1840-1855/to-ann", "1840/1855"),
        ("letters/Washington1790", "1790"),
        ("2019-05-03/letters/1850", "1850"),
        ("letters/1850/2019-05-03", "1850"),
        ("scans 2019-05-03/a", None),
        ("drive-download-20240501T1200/a", None),
        ("letters/IMG_20190503_1200", None),
        ("letters/page_1850", None),
        ("letters/A1850", None),
        ("letters/1001", None),
        ("sn83045462/00008228", None),
    ],
)
def test_dates_in_paths(path, date):
    assert dates_in([path], None) == [date]


@given(days, st.sampled_from(["%Y/%m/%d/a", "a_%Y%m%d_0001", "%Y-%m-%d a", "%Y/%d %B %Y"]))
def test_any_day_is_found_in_a_path(day, form):
    assert dates_in(["in/" + day.strftime(form)], None) == [day.isoformat()]


def test_serial_numbers_are_no_dates():
    assert dates_in([f"in/{number}" for number in (12, 999, 1850, 2301)], None) == [None] * 4
    assert dates_in([f"in/{n}" for n in (19870312, 32699408, 5958959)], None) == [None] * 3
    assert dates_in(["in/1850_1", "in/1851_2"], None) == ["1850", "1851"]


def test_file_names_settle_the_order_of_day_and_month_together(read):
    files = {"03.04.1850.txt": "x", "25.12.1850.txt": "y"}
    assert read(files).each("date") == ["1850-04-03", "1850-12-25"]
    assert "date order" in read({"03.04.1850.txt": "x"}).refusal
