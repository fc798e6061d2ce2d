"""Both engines give what a plain matcher gives, on random queries."""

import random
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.search import plain

pytestmark = pytest.mark.django_db

COMMON = ["war", "War", "WAR", "the", "of", "peace", "Peace"]
RARE = ["wars", "warm", "raw", "wra", "café", "cafe", "Cafe", "who", "WHO", "place", "pace", "tea"]
PATTERNS = ["wa*", "*ace", "p*ce", "w?r", "*a*", "W*", "c?fé", "zzz", "zz*"]


def record(number, chance):
    def words(most):
        weights = [6] * len(COMMON) + [1] * len(RARE)
        return " ".join(chance.choices(COMMON + RARE, weights, k=chance.randint(1, most)))

    date = chance.choice(["1900", "1901", "1902", "1905", ""])
    return {"id": str(number), "text": words(24), "title": words(3), "date": date}


RECORDS = [record(number, random.Random(number)) for number in range(60)]

word = st.sampled_from(COMMON + RARE + PATTERNS)
common = st.sampled_from(COMMON) | word
phrase = st.tuples(
    st.just("phrase"),
    st.lists(common, min_size=1, max_size=3) | st.lists(word, min_size=1, max_size=1),
    st.sampled_from([False, False, False, True]),
)
distance = st.integers(0, 6)
placed = st.recursive(
    phrase
    | st.tuples(st.just("fuzzy"), st.sampled_from(COMMON + RARE))
    | st.tuples(st.just("loose"), st.lists(common, min_size=2, max_size=4), distance),
    lambda inner: (
        st.tuples(st.just("near"), inner, inner, distance)
        | st.tuples(st.just("or"), st.lists(inner, min_size=2, max_size=2))
    ),
    max_leaves=3,
)
queries = st.recursive(
    placed | st.tuples(st.just("title"), phrase) | st.tuples(st.just("date"), st.just(1901)),
    lambda inner: (
        st.tuples(st.sampled_from(["and", "or"]), st.lists(inner, min_size=2, max_size=3))
        | st.tuples(st.just("not"), inner)
    ),
    max_leaves=4,
)


def expected(query, records=RECORDS):
    found = {record["id"]: plain.occurrences(query, record) for record in records}
    return {id: spans for id, spans in found.items() if spans is not None}


def check(api, query, records=RECORDS, **asked):
    wanted = expected(query, records)
    # Small pieces put the edges between them to the test.
    with mock.patch("core.query.pieces.WORDS_PER_PIECE", 250):
        answer = api.search(page_size=100, **asked)
        lines = api.get("search/concordance/", page_size=1000, **asked)["results"]
    assert {hit["id"]: hit["occurrences"] for hit in answer["results"]} == {
        id: len(spans) for id, spans in wanted.items()
    }
    charted = sum(row["occurrences"] for row in [*answer["timeline"], answer["undated"]])
    assert answer["occurrences"] == charted == sum(map(len, wanted.values()))
    found = {id: [] for id in wanted}
    for line in lines:
        text = RECORDS[int(line["document"])]["text"]
        assert text[line["start"] : line["end"]] == line["match"]
        found[line["document"]].append([len(text[: line[end]].split()) for end in ("start", "end")])
    assert found == wanted
    return answer


@settings(max_examples=250)
@given(queries)
def test_random_queries(api, query):
    check(api, query, q=plain.typed(query))


@settings(max_examples=100)
@given(placed, placed, distance)
def test_random_proximity(api, a, b, distance):
    check(api, ("near", a, b, distance), q=plain.typed(("near", a, b, distance)))


@settings(max_examples=50)
@given(queries, st.lists(st.sampled_from(COMMON + RARE), min_size=1, max_size=2))
def test_random_added_names_in_a_range_of_dates(api, query, name):
    records = [record for record in RECORDS if record["date"] >= "1901"]
    either = ("or", [query, ("phrase", name, False)])
    asked = {"q": plain.typed(query), "also": " ".join(name), "from": "1901"}
    answer = check(api, either, records, **asked)
    added = expected(either, records).keys() - expected(query, records).keys()
    assert {hit["id"] for hit in answer["results"] if hit["added_by"]} == added
    for measure in ("documents", "occurrences"):
        stacked = zip(*([r[measure] for r in s["timeline"]] for s in answer["stacks"]), strict=True)
        assert list(map(sum, stacked)) == [row[measure] for row in answer["timeline"]]


@settings(max_examples=30)
@given(phrase, st.sampled_from(["left", "right"]), st.integers(1, 4))
def test_a_page_of_a_sorted_concordance_is_a_slice_of_the_whole(api, query, side, page):
    asked = {"q": plain.typed(query), "sort": side}
    whole = api.rows("search/concordance.jsonl", **asked)
    beside = [plain.bare(line[side]).split()[:: -1 if side == "left" else 1][:4] for line in whole]
    assert beside == sorted(beside)
    lines = api.get("search/concordance/", page=page, page_size=7, **asked)["results"]
    assert lines == whole[7 * page - 7 : 7 * page]
