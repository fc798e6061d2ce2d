import csv
import datetime
import gzip
import io
import json
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.making import ods, workbook

ROWS = [
    ["ID", "Date", "Title", "Full Text"],
    ["a", "25.12.1850", "Corn, tea", "Café"],
    ["b", "03.04.1851", "Tea", "Dear"],
]
WANTED = [("a", "1850-12-25", "Corn, tea", "Café"), ("b", "1851-04-03", "Tea", "Dear")]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def table(rows=ROWS, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


def parts(result):
    assert result.refused == []
    return [(r.id, r.date, r.title, r.text) for r in result.records]


SAVED = {
    "plain.csv": table(),
    "semicolons.csv": table(delimiter=";"),
    "hint.csv": "sep=;\r\n" + table(delimiter=";"),
    "tabs.txt": table(delimiter="\t").encode("utf-16"),
    "no-ending": table(delimiter="|").encode("utf-8-sig"),
    "mac.csv": table(lineterminator="\r"),
    "titled.csv": table([["Letters, by date"], ["Text"], [], *ROWS]),
    "margins.csv": table([["", *row, ""] for row in [[""] * 4, *ROWS, [""] * 4]]),
    "two-headers.csv": table([*ROWS[:2], [], ROWS[0], ROWS[2]]),
    "packed.csv.gz": gzip.compress(table().encode()),
    "book.xlsx": workbook(Notes=[["About"], ["x"]], Letters=[["Letters"], [], *ROWS]),
    "book.ods": ods(ROWS),
    "list.json": json.dumps(OBJECTS, indent=1),
    "answer.json": json.dumps({"query": {"title": "x"}, "zone": [{"records": OBJECTS}]}),
    "lists.json": json.dumps({"about": {"text": "x"}, "one": OBJECTS[:1], "two": OBJECTS[1:]}),
    "keyed.json": json.dumps({o["ID"]: {k: o[k] for k in ROWS[0][1:]} for o in OBJECTS}),
    "joined.json": "".join(json.dumps(one, indent=1) for one in OBJECTS),
    "lines.txt": "\r\n".join(map(json.dumps, OBJECTS)),
    "lines.jsonl.xz": lzma.compress("\n\n".join(map(json.dumps, OBJECTS)).encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(read, name):
    assert parts(read({name: SAVED[name]})) == WANTED


@settings(max_examples=60)
@given(
    texts=st.lists(st.text('aé ,;|\t"\n').map(lambda text: f"x{text}x"), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_cell_survives_any_separator(read, texts, separator, quoting):
    rows = [["date", "text"], *(["1848", text] for text in texts)]
    result = read({"t.csv": table(rows, delimiter=separator, quoting=quoting)})
    assert (result.each("text"), result.refused) == (texts, [])


def test_a_very_long_cell(read):
    text = "Corn rose.\n" * 50_000 + "End"
    assert read({"t.csv": table([["text", "year"], [text, 1848]])}).only.text == text


def test_tsv_without_quoting_keeps_its_quotation_marks(read):
    result = read({"t.tsv": 'id\ttext\na\t"No," he said.\nb\t"Yes\nc\tTea\n'})
    assert result.each("text") == ['"No," he said.', '"Yes', "Tea"]


def test_usual_names_become_the_fields_that_citations_read(read):
    header = ["Text", "AUTHOR", "Newspaper", "Vol.", "Source URL", "Year", "Month", "Note"]
    row = ["1234", "Lee", "The Post", "7", "https://example.org", "1848", "March", ""]
    record = read({"t.csv": table([header, row])}).only
    assert record.date == "1848-03"
    fields = {"author": "Lee", "publication": "The Post", "volume": "7", "Newspaper": "The Post"}
    assert record.metadata.items() >= (fields | {"url": "https://example.org"}).items()
    assert record.metadata.keys().isdisjoint({"AUTHOR", "Text", "Note"})


def test_columns_can_be_named(read):
    files = {"t.csv": "Exported today\nWann;Brief\n1848;Corn\n"}
    assert "(Wann, Brief)" in read(files).refusal
    record = read(files, columns={"text": "brief", "date": "Wann"}).only
    assert (record.date, record.text) == ("1848", "Corn")
    slip = read(files, columns={"text": "Brief", "date": "Wenn"})
    assert slip.records == []
    assert "no column “Wenn”" in slip.refusal


def test_a_value_that_is_a_usual_name_is_not_taken_for_the_header(read):
    result = read({"t.csv": "Wann;Art;Brief\n1848;Article;Corn\n1849;Advert;Tea\n"})
    assert result.records == []
    assert "(Wann, Art, Brief)" in result.refusal


def test_the_order_of_day_and_month_is_settled_for_each_file(read):
    files = {
        "a.csv": "date,text\n03/04/1850,x\n25/12/1850,x\n",
        "b.csv": "date,text\n03/04/1850,x\n12/25/1850,x\n",
        "c.csv": "date,text\n03/04/1850,x\n",
    }
    result = read(files)
    assert result.each("date") == ["1850-04-03", "1850-12-25", "1850-03-04", "1850-12-25"]
    assert result.refusal.startswith("in/c.csv, line 2: “03/04/1850” could be day/month")
    assert read({"c.csv": files["c.csv"]}, date_order="mdy").only.date == "1850-03-04"


def test_a_table_takes_the_date_of_its_path_only_if_it_has_none(read):
    assert read({"1848.csv": "id,text\na,x\n"}).only.date == "1848"
    assert read({"1848.csv": "date,text\n,x\n1850,y\n"}).each("date") == [None, "1850"]


def test_excel_dates_keep_the_precision_shown(read):
    day = datetime.datetime(1948, 3, 1)
    rows = [["date", "text"], [day, "a"], [day, "b"], [1848.0, 12], ["c. 1850", "d_x000D_\ne"]]
    result = read({"t.xlsx": workbook({"A3": "mmm-yy"}, Letters=rows)})
    assert result.each("date") == ["1948-03-01", "1948-03", "1848", "1845/1855"]
    assert result.each("text") == ["a", "b", "12", "d\ne"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"b,1848,Corn, tea\n", "4 cells"),
        (b"the rest of a text\n", "1 of the header's 3 cells"),
        (b'b,1848,"He said "no" twice"\n', "lone quotation mark"),
        (b"b,1848,Caf\xe9\n", "not utf-8"),
        (b"b,30 February 1848,x\n", "no day 30"),
        (b"a,1848,again\n", "already used on line 2"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(read, row, cause):
    result = read({"t.csv": b"id,date,text\na,1848,x\n" + row + b"c,1848,z\n"})
    assert result.each("id") == ["a", "c"]
    assert result.refusal.startswith("in/t.csv, line 3")
    assert cause in result.refusal


def test_identical_records_without_ids_are_all_kept_under_stable_ids(read):
    ids = read({"a.csv": "text\nCorn\nCorn\nTea\n"}).each("id")
    assert len(set(ids)) == 3
    assert set(read({"b.csv": "text\nTea\nCorn\nCorn\n"}).each("id")) == set(ids)


def test_texts_inside_a_json_record_are_its_metadata(read):
    record = {"replies": [{"text": "No"}], "text": "Corn"}
    for content in (record, [record], {"data": [record]}):
        assert read({"t.json": json.dumps(content)}).only.text == "Corn"


def test_rows_without_text_are_counted(read):
    result = read({"t.csv": "id,text\na,\nb,x\n", "u.csv": "id,text\n"})
    assert result.only.id == "b"
    assert result.passed_over == {"record with no text": 1, "table with no rows": 1}


@pytest.mark.parametrize("paper", [{"id": "1", "title": "The Post"}, {"value": "The Post"}])
def test_trove(read, paper):
    article = {
        "id": "7",
        "heading": "CORN.",
        "title": paper,
        "date": "1886-01-30",
        "page": 18,
        "troveUrl": "https://example.org/7",
        "articleText": "<p><span>  Corn  &amp; <tea  Com-</span><span>  pany</span></p> <p>End</p>",
    }
    for content in (
        article,
        {"article": article},
        {"category": [{"records": {"article": [article]}}]},
    ):
        record = read({"t.json": json.dumps(content)}).only
        assert (record.id, record.title, record.date) == ("7", "CORN.", "1886-01-30")
        assert record.text == "Corn & <tea Com-\npany\n\nEnd"
        assert record.metadata.items() >= {"publication": "The Post", "page": "18"}.items()


TEXTS = {"texts/001.txt": "Corn", "texts/002.txt": "Tea", "texts/salt-1850.txt": "Salt"}


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [
        ("File name", "001.txt", "002.TXT"),
        ("path", "C:\\Letters\\texts\\001.txt", "./texts/002.txt"),
        ("Letter", "1", "2"),
        ("text", "texts/001.txt", "texts/002.txt"),
    ],
)
def test_a_metadata_sheet_describes_the_files_beside_it(read, column, first, second):
    rows = [[column, "date", "author"], [first, "25/12/1848", "Lee"], [second, "03/04/1849", "Ray"]]
    objects = json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    for name, sheet in {
        "m.csv": table(rows),
        "m.xlsx": workbook(A=rows),
        "m.json": objects,
    }.items():
        result = read({name: sheet, **TEXTS})
        assert [(r.text, r.date, r.metadata.get("author")) for r in result.records] == [
            ("Corn", "1848-12-25", "Lee"),
            ("Tea", "1849-04-03", "Ray"),
            ("Salt", "1850", None),
        ]
        assert result.refused == []


def test_a_sheet_names_its_bad_rows(read):
    result = read({"m.csv": "file,id,date\n001,a,1848\n002,b,soon\n009,c,1848\n", **TEXTS})
    assert result.each("id") == ["a", "in/texts/salt-1850"]
    assert [cause[:28] for cause in result.refused] == [
        "in/m.csv: Line 3: “soon” is ",
        "in/m.csv: Line 4: There is n",
    ]


def test_files_wait_for_a_sheet_that_cannot_be_read(read):
    files = {"m.csv": "file,id,author\na,x,Müller\n".encode("cp1252"), "a.txt": "Corn"}
    result = read(files)
    assert result.records == []
    assert "not utf-8" in result.refused[0]
    assert read(files, encoding="cp1252").only.metadata["author"] == "Müller"


def test_each_folder_may_have_its_own_sheet(read):
    sheets = {"a/m.csv": "file,date\n1.txt,1848\n", "b/m.csv": "file,date\n1.txt,1849\n"}
    assert read(sheets | {"a/1.txt": "x", "b/1.txt": "y"}).each("date") == ["1848", "1849"]


def test_a_json_file_describes_its_namesake(read):
    record = read({"a.txt": "Corn", "a.json": '{"date": "1848", "title": "News"}'}).only
    assert (record.text, record.date, record.title) == ("Corn", "1848", "News")
