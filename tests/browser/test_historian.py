"""Discovering, reading, correcting and citing, in an archive whose changes are known."""

import orjson
import pytest
from selenium.webdriver import ActionChains

from tests.pages.archive import records


@pytest.fixture(scope="module", autouse=True)
def news(site, tmp_path_factory):
    path = tmp_path_factory.mktemp("news") / "news.jsonl"
    path.write_bytes(b"\n".join(map(orjson.dumps, records())))
    site.tevo("ingest", str(path), "--collection", "weekly", "--public")
    yield
    site.tevo("remove", "weekly", "--yes")


def test_from_the_front_page_to_a_cited_chart(visitor):
    visitor.go("/c/weekly/")
    visitor.follow("Discover")
    assert visitor.all(".ranked .spark")
    assert visitor.audit() == []
    visitor.follow("cell", ".ranked")
    visitor.press("Cite this view")
    assert "/c/weekly/senses/?q=cell" in visitor.text(".keep")
    assert b"cell" in visitor.download("BibTeX", "bib")
    visitor.follow("Search for only this sense")
    assert "count is complete" in visitor.text()
    assert visitor.audit() == []


def test_a_reader_is_warned_and_can_ask_about_any_word(visitor):
    visitor.go("/c/weekly/documents/1905%2F0/")
    visitor.until(lambda: {e.text for e in visitor.all(".noted")} == {"cell", "Quorvia"})
    visitor.press("cell", "#text")
    visitor.until(lambda: "at the end of the collection" in visitor.text(".drawer"))
    assert visitor.audit() == []
    visitor.press("Close")

    ActionChains(visitor.driver).double_click(visitor.control("Quorvia", "#text")).perform()
    visitor.until(lambda: "Belmara: later name" in visitor.text(".drawer"))
    visitor.press("Close")
    visitor.type("#ask-word input", "tea\n")
    visitor.until(lambda: visitor.text(".drawer h2") == "tea")


def test_a_historian_corrects_a_sense_and_a_name(visitor):
    visitor.sign_in("reader")
    visitor.go("/c/weekly/senses/?q=cell")
    visitor.press("Rename, merge or hide")
    visitor.type(".path [name=label]", "my own label")
    visitor.leave(visitor.find(".path [value=rename]").click)
    assert "my own label" in visitor.text(".legend")
    assert "by reader" in visitor.text(".decided")
    assert visitor.audit() == []
    visitor.follow("Undo")
    assert "my own label" not in visitor.text(".legend")

    visitor.go("/c/weekly/names/?q=Halvern")
    visitor.press("Add a name that you know")
    visitor.type("[name=other]:not([type=hidden])", "Osterby")
    visitor.leave(visitor.find("[value=add]").click)
    visitor.follow("Search with Osterby")
    assert visitor.all(".hit")
    assert "added by reader" in visitor.text(".offer.on")


def test_the_collection_page_charts_the_quality_of_the_text(visitor):
    visitor.go("/c/sotu/about/")
    assert "Recognition rate" in visitor.text("[data-chart]")
    assert visitor.audit() == []
    visitor.leave(ActionChains(visitor.driver).click(visitor.all(".bars .point")[1]).perform)
    assert visitor.all(".hit")
