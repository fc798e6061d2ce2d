"""The default method on the State of the Union, with real renamings and planted ones."""

import pytest

from core.names.answer import names_of
from core.names.chains import chain_of
from core.names.discovery import discover_names
from tests.names.conftest import entries, likely


def test_puerto_rico_offers_porto_rico(addresses):
    answer = names_of(addresses, "Puerto Rico")
    assert likely(answer) == ["Porto Rico"]
    assert answer["direct"][0]["relation"] == "spelling"


@pytest.mark.parametrize(("q", "other"), [("Haiti", "Hayti"), ("hayti", "Haiti")])
def test_an_old_spelling_is_found(addresses, q, other):
    assert likely(names_of(addresses, q)) == [other]


@pytest.mark.parametrize("q", ["Ratzinger", "Joseph Ratzinger", "Cardinal Joseph Ratzinger"])
def test_a_cardinal_becomes_a_pope(addresses, q):
    answer = names_of(addresses, q)
    assert likely(answer) == ["Benedict XVI"]
    entry = entries(answer)["Benedict XVI"]
    assert "Pope Benedict" in entry["forms"]
    assert (entry["relation"], entry["order"], entry["change_year"]) == ("renamed", "later", 2005)
    assert "took the name" in entry["evidence"][0]["text"]
    assert not entry["inferred"]


def test_the_popes_before_and_after_are_other_people(addresses):
    assert likely(names_of(addresses, "Pope Benedict XVI")) == ["Joseph Ratzinger"]
    assert likely(names_of(addresses, "Pope John Paul II")) == []
    assert likely(names_of(addresses, "Pope Francis")) == []


def test_a_marriage_that_no_sentence_tells_of_is_inferred(addresses):
    answer = names_of(addresses, "Helen Ashdown")
    assert likely(answer) == ["Helen Whitlock"]
    entry = entries(answer)["Helen Whitlock"]
    assert abs(entry["change_year"] - 1870) <= 1
    assert entry["inferred"]
    assert "falls out of use" in " ".join(entry["reasons"])
    before, after = (passage["text"] for passage in entry["evidence"])
    assert "Ashdown" in before
    assert "Whitlock" in after


def test_a_successor_in_office_is_no_renaming_even_with_the_same_given_name(addresses):
    answer = names_of(addresses, "Admiral James Corwin")
    assert likely(answer) == []
    [successor] = [entry for name, entry in entries(answer).items() if "Pellew" in name]
    assert "two people" in " ".join(successor["reasons"])


def test_a_chain_has_the_year(addresses):
    answer = names_of(addresses, "Norvana")
    [link] = chain_of(answer, lambda name: names_of(addresses, name))
    assert (link["old"], link["new"], link["relation"]) == ("Texas", "Norvana", "renamed")
    assert abs(link["year"] - 1850) <= 1


@pytest.mark.parametrize("q", ["Canada", "France", "Congress", "Lincoln", "Supreme Court", "Cuba"])
def test_most_names_were_never_changed(addresses, q):
    answer = names_of(addresses, q)
    assert likely(answer) == []
    assert answer["indirect"], "weak candidates are shown, apart from likely ones"


def test_a_known_period_confines_the_change(addresses):
    entry = entries(names_of(addresses, "Texas", periods=[(1851, 1853)]))["Norvana"]
    assert 1851 <= entry["change_year"] <= 1853


@pytest.mark.parametrize(("q", "other"), [("shew", "show"), ("show", "shew")])
def test_a_replaced_word_is_found_by_the_same_route(addresses, q, other):
    answer = names_of(addresses, q)
    assert answer["type"] == "word"
    assert likely(answer) == [other]
    assert abs(entries(answer)[other]["change_year"] - 1880) <= 3


def test_evidence_points_into_the_printed_text(addresses):
    corpus = addresses.corpus
    for entry in entries(names_of(addresses, "Texas")).values():
        for passage in entry["evidence"]:
            text = corpus.text(corpus.catalogue.find(passage["document"]))
            assert passage["text"] in text
            start, end = passage["marks"][0]
            assert text[passage["start"] : passage["end"]] == passage["text"][start:end]


def test_discovery_finds_the_changes_and_not_the_office_holders(addresses):
    found = discover_names(addresses)
    pairs = [{pair["old"], pair["new"]} for pair in found]
    for pair in (
        {"Texas", "Norvana"},
        {"Helen Ashdown", "Helen Whitlock"},
        {"Joseph Ratzinger", "Benedict XVI"},
        {"Hayti", "Haiti"},
    ):
        assert pair in pairs[:20]
    assert not any("Corwin" in pair["old"] or "John Paul" in pair["old"] for pair in found)
