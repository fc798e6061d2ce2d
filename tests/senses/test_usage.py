"""Senses from usage, on real text with planted changes and traps."""

import numpy as np
import orjson
import pytest
from django.conf import settings

from core.evaluation.new_senses import find_sense, with_shuffled_dates
from core.senses import parts
from core.senses.answer import Inquiry, senses_of
from core.senses.comparison import compare
from core.senses.discovery import discover_words
from core.senses.sorting import paths_of
from core.senses.term import Term
from tests.senses.texts import PLANTED, one_change

SCHOOL = ["children", "teachers", "students", "high", "education", "college"]


def documents_by_path(build, answer):
    found = {path["id"]: [] for path in answer["paths"]}
    for cluster, spans in answer["uses"].items():
        numbers = build.corpus.document_at(np.array(spans)[:, 0])
        found[cluster.partition("u")[0]] += build.corpus.catalogue.id.take(numbers)
    return found


def school_paths(answer):
    """The planted sense may be parted by subject, so it is all the paths that begin after it."""
    return [path for path in answer["paths"] if path["first_year"] >= PLANTED]


def test_a_planted_sense_is_found_dated_and_told(addresses, ask):
    answer = ask(addresses, "vessel")
    assert find_sense(answer, PLANTED, SCHOOL).path in school_paths(answer)
    path = min(school_paths(answer), key=lambda path: path["first_year"])
    assert path["first_year"] <= PLANTED + 4
    assert path["first_passage"]["date"].startswith(str(path["first_year"]))
    assert answer["change"]["changed"]
    assert answer["summary"].startswith("A new sense of “vessel”")
    assert answer["forms"][:2] == ["vessels", "vessel"]
    assert answer["change"]["score"] > 2 * ask(addresses, "gradually", end="")["change"]["score"]


def test_an_answer_holds_together(addresses, ask):
    answer = orjson.loads(orjson.dumps(ask(addresses, "vessel")))
    spans = [tuple(span) for spans in answer["uses"].values() for span in spans]
    assert len(set(spans)) == len(spans) == sum(period["uses"] for period in answer["periods"])
    for index, period in enumerate(answer["periods"]):
        rows = [[path[key][index] for key in ("low", "shares", "high")] for path in answer["paths"]]
        if period["uses"] < 5:
            assert rows == [[None] * 3] * len(rows)
        else:
            assert all(low <= share <= high for low, share, high in rows)
            assert sum(share for _, share, _ in rows) == pytest.approx(1, abs=0.001)
    for path in answer["paths"]:
        assert path["label"] and all(unit["label"] for unit in path["units"])
        assert {source["field"] for source in path["sources"]} == {"author", "party", "delivery"}
        for passage in path["passages"]:
            assert passage["text"][slice(*passage["marks"][0])].lower().startswith("vessel")


def test_shuffled_dates_show_no_change(addresses, ask):
    answer = ask(with_shuffled_dates(addresses), "vessel")
    assert len(answer["paths"]) > 1
    assert not answer["change"]["changed"]


@pytest.mark.parametrize(
    ("word", "trap"), [("cotton", "verbose"), ("wheat", "reprint"), ("patience", "french")]
)
def test_one_writer_reprints_or_another_language_make_no_sense(addresses, ask, word, trap):
    answer = ask(addresses, word)
    assert answer["paths"]
    for documents in documents_by_path(addresses, answer).values():
        assert np.mean([id.startswith(trap) for id in documents]) < 0.5
    assert not {"spoon", "que"} & {term for path in answer["paths"] for term in path["terms"][:8]}


@pytest.mark.parametrize("term", ["Great Britain", "gradually"])
def test_a_phrase_or_an_adverb_of_one_sense_has_one_path(addresses, ask, term):
    answer = ask(addresses, term, end="1830" if " " in term else "")
    assert len(answer["paths"]) == 1
    assert not answer["change"]["changed"]
    assert "one sense" in answer["summary"]


@pytest.mark.parametrize(
    ("term", "scope", "said"),
    [
        ("zebra crossing", {}, "does not occur"),
        ("telescope", {}, "too little text"),
        ("vessel", {"start": "2500"}, "No dated document"),
    ],
)
def test_an_empty_answer_says_why(addresses, ask, term, scope, said):
    answer = ask(addresses, term, **scope)
    assert answer["paths"] == []
    assert said in answer["summary"]


@pytest.mark.parametrize("method", ["usage", "lists"])
@pytest.mark.parametrize("date", [None, "1900"])
def test_a_collection_of_one_document(ingest, ask, method, date):
    nouns = ["dog", "horse", "child", "farmer", "sailor", "judge", "baker", "goat", "crow", "nurse"]
    text = " ".join(f"The {a} saw a cat and a {b} by the gate." for a in nouns for b in nouns)
    answer = ask(ingest({"text": text, "date": date}).build, "cat", method=method)
    assert not answer["change"]["changed"]
    assert ("No dated document" in answer["summary"]) == (date is None)
    if method == "usage":
        assert len(answer["paths"]) == (date is not None)


def test_case_5_more_text_or_noise_makes_and_ends_no_sense(decades, ask):
    answer = ask(decades, "plant", width=120)
    assert len(answer["paths"]) > 1
    assert not answer["change"]["changed"]
    for path in answer["paths"]:
        shares = [share for share in path["shares"] if share is not None]
        assert len(shares) == 6 and min(shares) > 0 and np.ptp(shares) < 0.15
        assert path["first_year"] < 1900


def test_case_6_a_period_without_documents_is_a_gap(decades, ask):
    answer = ask(decades, "radio", width=120)
    (path,) = answer["paths"]
    assert [period["start"] for period in answer["periods"] if period["gap"]] == [1930]
    assert path["shares"][3:6] == [1, None, 1]


def test_the_width_of_periods_does_not_change_the_senses(addresses, ask):
    usual, wide = ask(addresses, "wheat"), ask(addresses, "wheat", width=1200)
    assert len(wide["periods"]) < len(usual["periods"])
    assert [(p["label"], p["uses"]) for p in wide["paths"]] == [
        (p["label"], p["uses"]) for p in usual["paths"]
    ]


def test_occurrences_outside_the_sample_are_sorted(addresses, ask):
    answer = orjson.loads(orjson.dumps(ask(addresses, "vessel")))
    sampled = {
        start: id.partition("u")[0] for id, own in answer["uses"].items() for start, _ in own
    }
    spans = Term(addresses, "vessel").spans().pairs()[::5]
    found = paths_of(addresses, answer, spans)
    year = addresses.corpus.catalogue.year[addresses.corpus.document_at(spans[:, 0])]
    school = {path["id"] for path in school_paths(answer)}
    sure = [
        (one["path"] in school, when)
        for one, (start, _), when in zip(found, spans, year, strict=True)
        if one["sure"] and start not in sampled
    ]
    assert len(sure) > 40
    assert not any(is_school for is_school, when in sure if when < PLANTED)
    assert np.mean([is_school for is_school, when in sure if when > 1960]) > 0.6
    assert all(
        one["path"] == sampled[start]
        for one, (start, _) in zip(found, spans, strict=True)
        if start in sampled
    )


def test_sorting_needs_no_sorter_for_one_path_or_none(addresses, ask):
    assert paths_of(addresses, ask(addresses, "gradually", end=""), [[5, 6]])[0]["path"] == "p1"
    assert paths_of(addresses, ask(addresses, "telescope"), [[5, 6]])[0]["path"] is None
    assert paths_of(addresses, ask(addresses, "vessel"), []) == []


def test_two_periods_and_two_collections_are_compared(addresses, decades):
    def compared(q, other, first, second):
        sides = [{"q": q, "encoder": settings.TEVO_ENCODER} | side for side in (first, second)]
        return compare(addresses, sides, str(other.folder.relative_to(other.folder.parents[2])))

    periods = compared("vessel", addresses, {"end": "1815"}, {"start": "1995"})
    assert periods["differs"]
    assert any(
        p["sides"][0]["share"] < 0.1 < 0.5 < p["sides"][1]["share"] for p in periods["paths"]
    )
    collections = compared("plant", decades, {}, {"end": "1899"})
    assert all(side["share"] > 0 for side in collections["paths"][0]["sides"])
    assert "too little text" in compared("telescope", decades, {}, {})["summary"]


def test_a_cluster_has_a_graph(addresses, ask):
    answer = ask(addresses, "vessel")
    largest = max(answer["uses"], key=lambda id: len(answer["uses"][id]))
    cluster, names = parts.cluster_of(Inquiry(addresses, "vessel"), answer, largest)
    drawn = parts.drawn(parts.term_graph(cluster, names, "vessel", True))
    assert {node["role"] for node in drawn["nodes"]} == {"term", "member", "context"}


def test_the_planted_word_is_discovered_first(built, ask):
    build = built(one_change)
    entry, *_ = discover_words(build, settings.TEVO_ENCODER, lambda q: ask(build, q), most=3)
    assert entry["term"].startswith("vessel") and abs(entry["year"] - PLANTED) <= 2
    assert entry["new"]["shares"][1] == 0 and len(entry["new"]["shares"]) == len(entry["periods"])


def test_nothing_is_discovered_where_nothing_changed(decades, ingest):
    assert discover_words(decades, settings.TEVO_ENCODER, most=2) == []
    assert discover_words(ingest({"text": "No date."}).build, settings.TEVO_ENCODER) == []


def test_the_same_question_gets_the_same_answer(addresses, ask):
    assert senses_of(addresses, q="wheat", encoder=settings.TEVO_ENCODER) == ask(addresses, "wheat")
