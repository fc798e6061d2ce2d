import csv
import io

import pytest

from tests.pages.archive import TURN, records
from tevo import occurrences

TEXTS = {record["id"]: record["text"] for record in records()}


def marked(site, id):
    answer = site.api("notes/", id=id)
    assert answer["complete"]
    return {TEXTS[id][note["start"] : note["end"]]: note for note in answer["results"]}


def test_discovery_finds_what_changed_and_nothing_else(stranger):
    words = stranger.api("discover/words/")["results"]
    assert words[0]["term"] == "cell"
    assert abs(words[0]["year"] - TURN) <= 3
    likely = [pair for pair in stranger.api("discover/names/")["results"] if pair["likely"]]
    assert [(pair["old"], pair["new"], pair["year"]) for pair in likely] == [
        ("Quorvia", "Belmara", TURN)
    ]
    assert stranger.api("discover/names/", **{"from": "1960"})["results"] == []
    assert "Quorvia → Belmara" in stranger.page("discover/", list="names")
    assert '?q=Quorvia">Quorvia' in stranger.page("")


def test_an_old_document_is_marked_and_a_late_one_is_not(stranger):
    notes = marked(stranger, "1905/0")
    assert {word: note["kind"] for word, note in notes.items()} == {
        "cell": "sense",
        "Quorvia": "name",
    }
    assert "Belmara" in notes["Quorvia"]["hint"]
    assert marked(stranger, "1995/1") == {}


def test_a_mark_follows_the_occurrence_and_not_the_year(stranger):
    assert "cell" not in marked(stranger, "1961/0")
    old, new = (stranger.api("gloss/", id=id, word="cell")["sense"] for id in ("1960/0", "1961/0"))
    assert old["id"] == stranger.api("gloss/", id="1905/0", word="cell")["sense"]["id"] != new["id"]


def test_a_gloss_has_passages_from_then_and_later(stranger):
    gloss = stranger.api("gloss/", id="1905/0", at=TEXTS["1905/0"].index("cell") + 1)
    assert gloss["text"] == "cell"
    assert abs(int(gloss["sense"]["passage"]["date"]) - 1905) < 10
    assert gloss["sense"]["passage"]["document"] != "1905/0"
    assert int(gloss["later"]["passage"]["date"]) > 1980
    assert "later name, from about 1950" in stranger.page("gloss/", id="1905/0", word="quorvia")


@pytest.mark.parametrize(
    "asked", [{"word": "zebra"}, {"word": "?"}, {"at": 99999}, {"at": 0, "until": 200}]
)
def test_asking_about_no_word_is_a_mistake(stranger, asked):
    response = stranger.get("/api/collections/news/gloss/", id="1905/0", **asked)
    assert response.status_code == 400


def test_a_search_by_sense_says_which_counts_are_exact(stranger, monkeypatch):
    path = stranger.api("gloss/", id="1995/1", word="cell")["sense"]["id"]
    whole = stranger.api("senses/passages/", q="cell", part=path, page_size=200)
    assert (whole["occurrences"], whole["read"], whole["estimate"]) == (200, 200, None)
    assert 90 <= whole["count"] == len(whole["results"]) <= 95
    assert all(int(line["date"]) >= TURN for line in whole["results"])
    exported = csv.DictReader(io.StringIO(stranger.api("senses/passages.csv", q="cell", part=path)))
    assert len(list(exported)) == whole["count"]

    monkeypatch.setattr(occurrences, "BATCH", 60)
    part = stranger.api("senses/passages/", q="cell", part=path, only_from="1901")
    assert (part["occurrences"], part["read"]) == (198, 60)
    assert part["estimate"]["low"] <= whole["count"] <= part["estimate"]["high"]
    assert "is an estimate" in stranger.page(
        "senses/passages/", q="cell", part=path, only_from="1901"
    )


def test_the_collection_page_charts_what_its_csv_holds(stranger):
    rows = list(csv.DictReader(io.StringIO(stranger.api("quality.csv"))))
    assert sum(int(row["documents"]) for row in rows) == 200
    assert "200 documents" in stranger.page("about/")


def test_an_archives_markup_stays_text(ingest, client):
    evil = "<script>alert(1)</script>"
    record = {
        "id": f"a/../{evil}",
        "date": "1900",
        "title": evil,
        "text": f"Tea {evil}",
        evil: evil,
    }
    ingest(record | {"url": "javascript:alert(1)"}, slug="evil", title=evil, note=evil)
    search = client.get("/c/evil/search/", {"q": "tea"})
    link = search.content.decode().partition('<article class="hit">')[2].split('href="')[1]
    pages = [search, client.get(link.partition("?")[0]), client.get("/c/evil/about/")]
    pages += [client.get(f"/c/evil/{page}/", {"q": evil}) for page in ("names", "senses", "search")]
    for page in pages:
        assert page.status_code == 200
        assert b"&lt;script&gt;" in page.content
        assert b"<script>alert" not in page.content
        assert b'href="javascript' not in page.content
