import re
from html.parser import HTMLParser

import pytest
from django.utils import timezone

from fokas.keeping import styles
from fokas.keeping.references import Reference
from tests.search.shared import Api

SITE = "http://testserver/c/shelf"


def meta_tags(response):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            if tag == "meta" and "name" in (given := dict(attributes)):
                found.setdefault(given["name"], []).append(given["content"])

    found = {}
    Reader().feed(response.text.partition("</head>")[0])
    return found


def ris_tags(text):
    lines = text.split("\r\n")[:-1]
    assert all(re.fullmatch(r"[A-Z][A-Z0-9]  - .*", line) for line in lines)
    return [(line[:2], line[6:]) for line in lines]


@pytest.mark.parametrize(
    ("id", "note"),
    [
        (
            "pt/73 #1",
            "Richard Kirwan, “Experiments on Acids,” Philosophical Transactions 73 (1783): 15–84, "
            f"shelf, {SITE}/documents/pt%2F73%20%231/. "
            "Scan or source: https://scans.example/73?page=15&size=large",
        ),
        (
            "news",
            "“Will There Be War?” The Daily Ardmoreite, June 26, 1916, p. 1, shelf, "
            f"{SITE}/documents/news/.",
        ),
        ("bare", f"“bare,” n.d., shelf, {SITE}/documents/bare/."),
    ],
)
def test_a_chicago_note(api, id, note):
    assert api.get("cite/", id=id)["chicago"] == note
    assert api.client.get(re.search(rf"{SITE}\S+/", note)[0]).status_code == 200


def test_bibtex(api):
    text = api.download("cite.bib", id="pt/73 #1").decode()
    assert re.match(r"@article\{[a-z0-9-]+,\n", text)
    fields = dict(re.findall(r"(?m)^  (\w+) = \{(.*)\},$", text))
    assert (
        fields.items()
        >= {
            "author": "Richard Kirwan",
            "journal": "Philosophical Transactions",
            "volume": "73",
            "pages": "15--84",
            "year": "1783",
            "note": r"Scan or source: https://scans.example/73?page=15\&size=large",
        }.items()
    )
    assert "  month = jun,\n" in api.get("cite/", id="news")["bibtex"]


def test_ris(api):
    tags = ris_tags(api.download("cite.ris", id="pt/73 #1").decode())
    assert (tags[0], tags[-1]) == (("TY", "JOUR"), ("ER", ""))
    assert {("AU", "Kirwan, Richard"), ("VL", "73"), ("SP", "15"), ("EP", "84")} <= set(tags)
    news = ris_tags(api.get("cite/", id="news")["ris"])
    assert {("TY", "NEWS"), ("DA", "1916/06/26/")} <= set(news)


def test_odd_text_stays_text_and_a_decade_stays_a_decade(api):
    cited = api.get("cite/", id="odd")
    assert [tag for tag, _ in ris_tags(cited["ris"])].count("ER") == 1
    assert "PY  -" not in cited["ris"] and "1840s" in cited["chicago"]
    assert "date = {184X}" in cited["bibtex"]
    assert r"=100\% of \textbraceleft{}A\textbraceright{} \& B\textbraceright{}" in cited["bibtex"]
    assert cited["bibtex"].count("{") == cited["bibtex"].count("}")
    assert "author = {Müller, Anna and {Society of Arts and Trades}}" in cited["bibtex"]
    page = api.client.get("/c/shelf/documents/odd/").text
    assert "Cite this document" in page and '<b>"_' not in page and 'href="javascript' not in page


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ("Kirwan, Richard", ["Kirwan, Richard"]),
        ("J. Priestley, William Henly", ["Priestley, J.", "Henly, William"]),
        ("Lloyd George, David; Ada Byron", ["Lloyd George, David", "Byron, Ada"]),
        ("Board of Trade", ["Board of Trade"]),
    ],
)
def test_authors_are_told_apart(given, names):
    reference = Reference("document", "T", "C", "U", timezone.localdate(), authors=(given,))
    assert [value for tag, value in ris_tags(styles.ris(reference)) if tag == "AU"] == names


def test_a_documents_page_tells_zotero_what_it_is(api):
    tags = meta_tags(api.client.get("/c/shelf/documents/pt%2F73%20%231/?q=acid"))
    assert tags["citation_journal_title"] == ["Philosophical Transactions"]
    assert (tags["citation_author"], tags["z.pages"]) == (["Kirwan, Richard"], ["15-84"])
    assert tags["citation_public_url"] == [f"{SITE}/documents/pt%2F73%20%231/"]
    tags = meta_tags(api.client.get("/c/shelf/documents/news/"))
    assert tags["z.itemType"] == ["newspaperArticle"] and "citation_journal_title" not in tags


def test_a_view_is_cited_with_its_parameters_and_build(api):
    address = "/c/shelf/search/?q=acid&also=Carranza&from=1700&to="
    note = api.get("cite/", view=address)["chicago"]
    assert note.startswith("“Search for ‘acid’, 1700–,” shelf, TeVo + fokas, accessed ")
    assert f"{SITE}/search/?q=acid&also=Carranza&from=1700." in note
    assert "Parameters: q=acid; also=Carranza; from=1700." in note
    assert f"Build {api.collection.build[:12]} of shelf: 4 documents, 15 words" in note
    page = api.client.get(address)
    assert "Cite this view" in page.text and meta_tags(page)["z.itemType"] == ["webpage"]


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        ({}, 400),
        ({"id": "none"}, 404),
        ({"view": "/c/other/search/?q=a"}, 400),
        ({"view": "http://["}, 400),
        ({"view": "/c/shelf/search/?q=a&with=closed"}, 404),
    ],
)
def test_what_cannot_be_cited(api, asked, status):
    assert api.mistake("cite/", status, **asked)


def test_a_closed_collection_is_not_cited(api):
    type(api.collection).objects.update(public=False)
    assert "open to you" in api.mistake("cite.ris", 404, id="news")


def test_the_fingerprint_follows_the_documents_and_not_the_build(db, tmp_path):
    def fingerprint():
        note = api.get("cite/", view="/c/small/")["chicago"]
        return re.search(r"fingerprint (\w+)", note)[1]

    api = Api("small", tmp_path).ingest([{"id": "1", "text": "tea"}])
    first = fingerprint()
    api.rebuild()
    assert fingerprint() == first
    api.ingest([{"id": "1", "text": "ale"}])
    assert fingerprint() != first
