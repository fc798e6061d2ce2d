"""What a search answers beyond its counts, on both engines."""

from unittest import mock

import pytest

from tests.search.shared import filler, marked, points

pytestmark = pytest.mark.django_db


def record(id, date, text, **fields):
    return {"id": id, "date": date, "text": text} | fields


RECORDS = [
    record("a", "1950", "Ceylon tea, Ceylon rubber.", paper="Times", tags=["trade", "asia"]),
    record("b", "1960", f"Ceylon {filler(50)} tea", paper="Herald", title="The WHO reports"),
    record("c", "1980", "Sri Lanka, once Ceylon, sells tea.", paper="Times", title="Who sells?"),
    record("d", "1990", "😀 Sri Lanka sells tea.", paper="Times", tags=["trade"]),
    record("e", "1990", "Papua New Guinea and Guinea.", title="Sri Lanka"),
    record("f/1", "1991", "Papua New Guinea, where the WHO works."),
    record("g", "1991", f"who vitriolic {filler(60)} acid {filler(60)} vitriolic acid, who"),
    *(record(f"s{n}", "1910", f"The steam engine roared. {filler(30)}") for n in range(4)),
    *(record(f"t{n}", "2010", f"The search engine failed. {filler(30)}") for n in range(4)),
]


def order(api, q, **parameters):
    return [hit["id"] for hit in api.search(q, **parameters)["results"]]


def test_relevance_favours_frequent_hits_in_short_documents(api):
    assert order(api, "Ceylon") == ["a", "c", "b"]
    assert order(api, "Ceylon", sort="date") == order(api, "Ceylon", sort="-date")[::-1] == [*"abc"]


def test_exact_case_counts_in_the_text_and_in_fields(api):
    assert api.ids("who") == {"f/1", "g"} and api.ids("=WHO") == {"f/1"}
    assert api.ids("title:who") == {"b", "c"} and api.ids("title:=WHO") == {"b"}


def test_fields_can_be_searched_and_a_slip_is_named(api):
    assert api.ids("tea paper:her*") == {"b"}
    assert api.ids("tags:trade -tags:asia") == {"d"}
    assert "paper, tags" in api.mistake(q="papr:Times")
    assert "paper, tags" in api.mistake(q="tea", filter="papr:Times")


def test_the_words_behind_a_pattern_are_shown(api):
    assert api.search("s*l* sea~ lorem")["stands_for"] == [
        {"word": "s*l*", "forms": ["sells"]},
        {"word": "sea", "forms": ["tea"]},
    ]


def test_marks_count_code_points(api):
    (hit,) = api.search('"Sri Lanka sells"')["results"]
    assert marked(hit) == ["Sri Lanka sells"]
    (line,) = api.get("search/concordance/", q='"Sri Lanka sells"')["results"]
    assert (line["start"], line["end"], line["right"]) == (2, 17, "tea.")


def test_the_first_snippet_has_the_words_together(api):
    (hit,) = api.search("vitriolic acid")["results"]
    assert "vitriolic acid" in hit["snippets"][0]["text"] and len(hit["snippets"]) == 3


def test_proximity_in_place_of_and(api):
    assert api.ids("Ceylon tea") == {*"abc"}
    assert api.ids("Ceylon tea", within=5) == {*"ac"}


def test_the_gain_from_a_name_is_stacked(api):
    answer = api.search("Ceylon", also="Ceylon>Sri Lanka")
    assert answer["added"] == [{"name": "Sri Lanka", "documents": 1}]
    ceylon, lanka = answer["stacks"]
    assert points(ceylon) == {"1950": 1, "1960": 1, "1980": 1} and points(lanka) == {"1990": 1}
    assert points(lanka, "occurrences") == {"1980": 1, "1990": 1}


def test_names_that_overlap_are_one_occurrence(api):
    answer = api.search("Lanka", also="Sri Lanka")
    assert answer["occurrences"] == 2
    assert [(marked(h), h["added_by"]) for h in answer["results"]] == [(["Sri Lanka"], [])] * 2


def test_a_name_found_in_a_title_is_credited(api):
    (hit,) = api.search("title:Ceylon", also="Ceylon>Sri Lanka")["results"]
    assert (hit["id"], hit["added_by"]) == ("e", ["Sri Lanka"])


def test_hits_inside_a_longer_name_can_be_left_out(api):
    answer = api.search("Guinea", not_in="Papua New Guinea")
    assert (answer["count"], answer["occurrences"]) == (1, 1)


def test_stacks_by_a_field_add_up(api):
    stacks = api.search("tea OR Guinea", by="paper")["stacks"]
    totals = {stack["name"]: sum(points(stack).values()) for stack in stacks}
    assert totals == {"Times": 3, "Herald": 1, "all others": 2}


def test_compared_queries_share_the_filters(api):
    (other,) = api.search("Ceylon", compare="tea", filter="paper:Times")["compared"]
    assert points(other) == {"1950": 1, "1980": 1, "1990": 1}


def test_facets_list_every_value_of_any_field(api):
    values = api.get("search/facets/", q="tea", field="tags")["results"]
    assert values == [{"value": "trade", "count": 2}, {"value": "asia", "count": 1}]
    assert api.ids("tea", filter=["paper:Herald", "paper:Times"]) == {*"abcd"}
    assert api.ids("tea", filter=["tags:asia", "paper:Times"]) == {"a"}


def test_collocates_follow_the_period(api):
    early, late = api.get("search/collocates/", q="engine", width=50)["results"]
    assert {row["word"]: row["count"] for row in early["collocates"]} == {"steam": 4, "roared": 4}
    assert {row["word"]: row["count"] for row in late["collocates"]} == {"search": 4, "failed": 4}


def test_an_unknown_word_is_no_mistake(api):
    answer = api.search("zyzzyva")
    assert (answer["count"], answer["results"], answer["next"], points(answer)) == (0, [], None, {})
    for route in ("search/concordance/", "search/collocates/"):
        assert api.get(route, q="zyzzyva", sort="left")["results"] == []
    assert api.rows(q="zyzzyva") == api.search("tea", from_="2500")["timeline"] == []
    assert api.search("tea", page=99)["results"] == []


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({}, "“q”"),
        ({"q": "tea ("}, "character 5"),
        ({"q": "tea", "from": "1990", "to": "1950"}, "before they start"),
        ({"q": "tea", "from": "soon"}, "not a date"),
        ({"q": "tea", "interval": "week"}, "“interval”"),
        ({"q": "tea", "filter": "Times"}, "FIELD:VALUE"),
        ({"q": "tea", "page": 0}, "“page”"),
        ({"q": "tea", "by": "colour"}, "“colour”"),
        ({"q": "tea", "compare": "("}, "“(”"),
        ({"q": "tea\0"}, "“q”"),
    ],
)
def test_a_mistake_is_named(api, asked, cause):
    assert cause in api.mistake(**asked)


def test_too_much_work_is_refused_before_it_starts(api):
    with mock.patch("core.query.matcher.MOST_STEPS", 1000):
        assert "too broad" in api.mistake(q='"lorem lorem lorem lorem"~9')
    with mock.patch("fokas.concordance.MOST_SORTED", 100):
        assert "Sort by date" in api.mistake("search/concordance.csv", q="lorem", sort="left")


def test_several_collections_are_searched_as_one(api, new_api):
    other = new_api().ingest([record("a", "1950", "Assam tea is black", region="India")])
    asked = {"q": "tea", "with": "fresh"}
    answer = api.search(**asked, sort="date")
    found = [(hit["collection"], hit["id"]) for hit in answer["results"]]
    assert found[:2] == [("shared", "a"), ("fresh", "a")] and answer["count"] == 5
    assert points(answer, "per_million")["1950"] == 250_000
    lines = api.rows("search/concordance.csv", **asked, sort="left")
    assert [line["left"].split()[-1] for line in lines][:3] == ["Assam", "Ceylon", "lorem"]
    assert api.search(**asked, filter="region:India")["count"] == 1
    assert api.search("tea region:India", with_="fresh")["count"] == 1

    type(other.collection).objects.filter(slug="fresh").update(public=False)
    for route in ("search/", "search/export.csv", "search/concordance/"):
        assert "open to you" in api.mistake(route, 404, **asked)


def test_added_and_changed_documents_are_found_as_after_a_rebuild(engine, new_api):
    kept = [record(str(n), "1900", f"walrus {filler(n)}") for n in range(1, 40)]
    api = new_api().ingest([*kept, record("x", "1900", "walrus and carpenter")])
    assert api.ids("carpenter") == {"x"}
    api.ingest([*kept, record("x", "1900", "oysters"), record("y", "1890", "walrus oysters")])
    assert api.ids("carpenter") == set() and api.ids("oysters") == {"x", "y"}
    assert api.search("walrus OR oysters") == api.rebuild().search("walrus OR oysters")
