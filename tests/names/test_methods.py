"""NEER's methods and filters, and collections with too little to go on."""

import io

import orjson
import pytest
from django.core.management import call_command

from core.errors import Mistake
from core.names.answer import METHODS, names_of
from core.names.chains import chain_of
from core.names.discovery import discover_names
from tests.names.conftest import entries, gazette_records, likely


def found(build, q, method, periods=((1972, 1972),)):
    return set(entries(names_of(build, q, method, periods)))


def test_neer_finds_the_other_name_in_a_known_period_or_a_burst(gazette):
    assert found(gazette, "Ceylon", "cooccurrence") >= {"Sri Lanka", "Colombo", "London"}
    assert "Sri Lanka" in found(gazette, "Ceylon", "neer")
    assert "Sri Lanka" in found(gazette, "Ceylon", "neer", periods=())
    assert "Sri Lanka" not in found(gazette, "Ceylon", "neer", periods=[(1955, 1956)])


def test_correlation_keeps_what_moves_with_the_name(gazette):
    assert found(gazette, "Sri Lanka", "neer") >= {"Colombo", "London"}
    assert found(gazette, "Sri Lanka", "corr") == {"Colombo"}


def test_document_frequency_drops_what_is_ten_times_as_common(ingest):
    rare = {"date": "1900", "text": "From Port Arvon we sailed to Belka and to London. " * 5}
    common = [{"date": "1900", "text": f"The Port in London had {n} ships."} for n in range(12)]
    build = ingest(rare, *common).build
    assert found(build, "Port Arvon", "neer", [(1900, 1900)]) >= {"Belka", "London"}
    assert found(build, "Port Arvon", "df", [(1900, 1900)]) == {"Belka"}


def test_the_forest_only_filters(gazette):
    assert found(gazette, "Ceylon", "forest") < found(gazette, "Ceylon", "neer")


def test_the_ranker_dates_the_change_and_keeps_neighbours_apart(gazette):
    answer = names_of(gazette, "Ceylon")
    assert likely(answer) == ["Sri Lanka"]
    entry = answer["indirect"][0]
    assert (entry["change_year"], entry["years"]) == (1972, [1972, 1989])
    assert "formerly" in entry["evidence"][0]["text"]
    assert likely(names_of(gazette, "Guinea")) == []
    assert likely(names_of(gazette, "Papua New Guinea")) == []


def test_every_method_can_be_chosen_in_the_api_and_the_command(ingest, client):
    ingest(*gazette_records())
    for method in METHODS:
        answer = client.get(f"/api/collections/test/names/?q=Ceylon&method={method}").json()
        call_command(
            "names", "test", "Ceylon", method=method, json=True, stdout=(out := io.StringIO())
        )
        assert answer["method"] == method
        assert entries(orjson.loads(out.getvalue())).keys() == entries(answer).keys()


def test_an_unknown_method_and_an_empty_name_are_mistakes(gazette):
    with pytest.raises(Mistake, match="no method"):
        names_of(gazette, "Ceylon", "magic")
    with pytest.raises(Mistake, match="words"):
        names_of(gazette, " ... ")


STATED = "They sailed to Zembla, formerly Ruritania, and traded in Zembla for tea and coffee."
SMALL = {
    "one word": [{"text": "tea"}],
    "no names": [{"date": f"190{n}", "text": "tea and coffee were sold."} for n in range(3)],
    "one name": [{"date": "1900", "text": "Tea from Zembla"}],
    "undated": [{"text": STATED}, {"text": "They left Ruritania with tea."}],
    "one year": [{"date": "1900", "text": STATED}],
    "two years": [{"date": "1900", "text": "In Ruritania."}, {"date": "1901", "text": STATED}],
    "partly dated": [
        {"text": STATED},
        *({"date": f"190{n}", "text": "In Ruritania."} for n in (1, 5)),
    ],
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", SMALL)
def test_small_and_undated_collections_are_answered(ingest, kind):
    build = ingest(*SMALL[kind]).build
    for q in ("Zembla", "Ruritania", "tea", "to Zembla", "and", "the", "Atlantis", "1900"):
        for method in METHODS:
            answer = names_of(build, q, method, [(1900, 1901)] * (q == "Ruritania"))
            assert all(0 <= entry["confidence"] <= 1 for entry in entries(answer).values())
            chain_of(answer, lambda name: names_of(build, name))
    assert names_of(build, "Atlantis")["indirect"] == []
    for pair in discover_names(build) + discover_names(build, words=True):
        assert (pair["old"], pair["new"]) == ("Ruritania", "Zembla")
    if STATED in [record["text"] for record in SMALL[kind]]:
        entry = entries(names_of(build, "Zembla"))["Ruritania"]
        assert (entry["likely"], entry["order"]) == (True, "earlier")
