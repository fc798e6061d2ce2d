"""Faults that users have reported in other archive tools, through the API on both engines."""

import codecs
from urllib.parse import quote

import orjson
import pytest

from tests.search.shared import filler, marked, points

pytestmark = pytest.mark.django_db


def case(name, *records):
    """Records that one filter sets apart from the rest."""
    return [{"id": f"{name}-{n}", "case": name} | record for n, record in enumerate(records)]


def texts(name, *texts):
    return case(name, *({"text": text, "date": "1900"} for text in texts))


AWKWARD = 'Åbo; „Müller“\nsecond, "line"'
BOOK = "The chapter went on and on, as such books do. " * 26_100 + "Finis"
RECORDS = [
    *case(
        "adverts",
        *[{"text": "Drink cola.", "date": "1950", "kind": "advert"}] * 2,
        *[{"text": "On cola nuts.", "date": "1950", "kind": "article"}] * 3,
    ),
    *case(
        "rates",
        {"text": f"tariff {filler(99)}", "date": "1900", "paper": "A"},
        {"text": filler(900), "date": "1900", "paper": "B"},
    ),
    *texts("reform", *["Reform! We want reform, and reform now."] * 150),
    *texts("democrats", "social democrat, social democrats"),
    *case("radio", *({"text": "the radio", "date": date} for date in ("1925", "1945"))),
    *case("many", *({"text": f"ditto {n}", "date": f"{1800 + n % 50}"} for n in range(10_001))),
    *texts("cigars", "cheap cigarettes", "cigars are cheap"),
    *texts("friends", "their friends, their family", "friends and family"),
    *texts("war", "war and peace", "war at sea", "peace at last"),
    *texts("cafe", "Coca-Cola at the café."),
    *texts("petersburg", "St Petersburg fell quiet, as did St Paul.", "Leningrad held.", "St Paul"),
    *texts("book", BOOK),
    *texts("brien", "Mr O'Brien came.", "Mr O’Brien went.", "O'Brien's hat", "un coup d'état"),
    *case(
        "thorpe",
        {"text": "The town of Mauch Chunk.", "date": "1900"},
        {"text": "Jim Thorpe wins the decathlon.", "date": "1912"},
        {"text": "The town of Jim Thorpe.", "date": "1960"},
    ),
    *case("old", *({"text": "comet", "date": d} for d in ("1899-12-31", "1665-11-07", "0987"))),
    *case("vague", *({"text": "barricade", "date": d} for d in ("1848", "1848-03", "1840s", ""))),
    *case(
        "range",
        *({"text": "gold", "date": d} for d in ("1847-12-31", "1848-01-01", "1849-12-31", "1850")),
    ),
    *case(
        "excel",
        {"text": f"herring {AWKWARD}", "title": AWKWARD, "date": "1900", "note": AWKWARD},
        {"text": "herring", "title": "=1+1", "date": "1902", "note": "@SUM(A1)"},
    ),
    *texts("print", "The Congreſs ſat in Parlia-\nment, ﬁrm as Cæsar.", *["parliament"] * 3),
]


def test_list_chart_facets_and_export_agree_under_a_filter(api):
    asked = {"q": "cola", "filter": ["kind:advert"]}
    answer = api.search(**asked)
    assert answer["count"] == len(answer["results"]) == len(api.rows(**asked)) == 2
    assert points(answer) == {"1950": 2}
    assert {"field": "kind", "values": [{"value": "advert", "count": 2}]} in answer["facets"]


def test_rates_are_of_the_filtered_text(api):
    assert points(api.search("tariff", filter="paper:A"), "per_million") == {"1900": 10_000}
    assert points(api.search("tariff", filter="case:rates"), "per_million") == {"1900": 1000}


def test_counts_are_exact(api):
    answer = api.search("reform")
    assert (answer["count"], answer["occurrences"]) == (150, 450)
    assert points(answer, "occurrences") == {"1900": 450}


@pytest.mark.parametrize(("q", "occurrences"), [("democrat*", 2), ('"social democrat"~2', 1)])
def test_wildcards_and_proximity_count_each_match_once(api, q, occurrences):
    assert api.search(q)["occurrences"] == occurrences


def test_a_decade_without_documents_is_a_gap(api):
    answer = api.search("radio", filter="case:radio", interval="decade")
    assert [row["date"] for row in answer["timeline"]] == ["1920s", "1940s"]
    assert [(gap["start"], gap["end"]) for gap in answer["gaps"]] == [("1930s", "1930s")]


def test_the_last_of_10_001_documents_is_reached_and_exported(api):
    answer, found = api.search("ditto", page_size=1000), []
    while answer["next"]:
        found += answer["results"]
        answer = api.client.get(answer["next"]).json()
    assert answer["count"] == 10_001 and len(answer["results"]) == 1
    ids = [hit["id"] for hit in found + answer["results"]]
    assert len(set(ids)) == 10_001
    assert [row["id"] for row in api.rows(q="ditto")] == ids
    assert len(api.rows("search/concordance.jsonl", q="ditto")) == 10_001


def test_wildcards_work_inside_quotes(api):
    (hit,) = api.search('"cheap cigar*"')["results"]
    assert marked(hit) == ["cheap cigarettes"]


def test_a_phrase_keeps_its_small_words(api):
    assert api.ids('"friends and family"') == {"friends-1"}


def test_minus_narrows(api):
    assert api.ids("war") == {"war-0", "war-1"}
    assert api.ids("war -peace") == api.ids("war NOT peace") == {"war-1"}


@pytest.mark.parametrize(("q", "marks"), [("coca cola", ["Coca", "Cola"]), ("cafe", ["café"])])
def test_hyphens_and_accents_hide_nothing(api, q, marks):
    (hit,) = api.search(q)["results"]
    assert marked(hit) == marks


@pytest.mark.parametrize("also", ["St Petersburg", "Leningrad>St Petersburg"])
def test_an_added_name_is_marked_whole_and_only_whole(api, also):
    hits = api.search("Leningrad", also=also)["results"]
    assert {hit["id"]: (marked(hit), hit["added_by"]) for hit in hits} == {
        "petersburg-0": (["St Petersburg"], ["St Petersburg"]),
        "petersburg-1": (["Leningrad"], []),
    }


def test_the_last_word_of_a_long_book_is_found(api):
    assert len(BOOK) > 1_200_000
    (hit,) = api.search("finis")["results"]
    assert marked(hit) == ["Finis"]
    (line,) = api.get("search/concordance/", q="finis")["results"]
    assert (line["start"], line["end"]) == (len(BOOK) - 5, len(BOOK))


@pytest.mark.parametrize("q", ["O'Brien", "O’Brien", "o'brien"])
def test_apostrophes_hide_nothing(api, q):
    answer = api.client.get(f"/api/collections/shared/search/?q={quote(q)}").json()
    assert sorted(marked(hit)[0] for hit in answer["results"]) == ["O'Brien", "O'Brien", "O’Brien"]
    assert points(answer) == {"1900": 3}


def test_an_elided_article_hides_nothing(api):
    assert api.ids("etat") == api.ids("d’état") == {"brien-3"}


def test_an_added_name_keeps_to_its_own_years(api):
    for q in ('"Mauch Chunk"', "Mauch Chunk"):
        assert api.ids(q, also="Mauch Chunk>Jim Thorpe@1954-") == {"thorpe-0", "thorpe-2"}
        assert len(api.ids(q, also="Mauch Chunk>Jim Thorpe")) == 3


@pytest.mark.parametrize("date", ["1899-12-31", "1665-11-07", "0987"])
def test_old_dates_pass_through_everything(api, date):
    asked = {"q": "comet", "from": date, "to": date}
    answer = api.search(**asked)
    (hit,), (row,) = answer["results"], api.rows(**asked)
    assert hit["date"] == row["date"] == api.get(f"documents/{hit['id']}/")["date"] == date
    assert [row["year"] for row in answer["timeline"] if row["documents"]] == [int(date[:4])]


def test_dates_keep_their_precision_and_the_undated_count_apart(api):
    answer = api.search("barricade", sort="date")
    assert [hit["date"] for hit in answer["results"]] == ["1840s", "1848", "1848-03", None]
    assert points(answer) == {"1848": 2}
    assert answer["undated"]["documents"] == answer["imprecise"]["documents"] == 1
    assert points(api.search("barricade", interval="decade")) == {"1840s": 3}
    assert points(api.search("barricade", interval="month")) == {"1848-03": 1}


def test_a_range_of_years_includes_its_last_day(api):
    assert api.ids("gold", from_="1848", to="1849") == {"range-1", "range-2"}
    assert (
        api.ids("gold date:1848/1849") == api.ids("gold date:1848-1849") == {"range-1", "range-2"}
    )


def test_a_spreadsheet_gets_text_as_text(api):
    assert api.download("search/export.csv", q="herring").startswith(codecs.BOM_UTF8)
    plain, formula = api.rows(q="herring", sort="date")
    assert plain["title"] == plain["note"] == orjson.loads(plain["metadata"])["note"] == AWKWARD
    assert "Åbo; „Müller“\nsecond" in plain["snippet"]
    assert (formula["title"], formula["note"]) == ("'=1+1", "'@SUM(A1)")


def test_a_charts_csv_equals_its_points(api):
    asked = {"q": "herring", "also": "cola", "compare": "gold", "from": "1840"}
    answer = api.search(**asked)
    expected = [
        {"series": series["name"]} | {name: str(value) for name, value in point.items()}
        for series in answer["stacks"] + answer["compared"]
        for point in series["timeline"]
    ]
    assert {row["series"] for row in expected} == {"herring", "cola", "gold"}
    assert api.rows("search/timeline.csv", **asked) == expected


def test_search_sees_through_the_printers_habits(api):
    for q, printed in [("congress", "Congreſs"), ("firm", "ﬁrm"), ("caesar", "Cæsar")]:
        assert [marked(hit) for hit in api.search(q)["results"]] == [[printed]]
    for q in ('"sat in parliament"', '"in parlia ment firm"'):
        (hit,) = api.search(q)["results"]
        assert "in Parlia-\nment" in marked(hit)[0]
    assert api.search("parliament")["occurrences"] == 4


def test_an_address_gives_the_same_view_after_a_rebuild(api):
    address = (
        "/api/collections/shared/search/?q=town+OR+war+OR+cola+OR+Leningrad&from=1900&to=1955"
        "&also=Leningrad%3ESt+Petersburg&not_in=Coca-Cola"
    )
    before, build = api.client.get(address).json(), api.archive.build
    api.rebuild()
    assert api.archive.build is not build
    assert before["count"] == 10 and type(api.client)().get(address).json() == before
