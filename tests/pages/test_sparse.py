"""Every page answers, and says something, however little a collection holds."""

import pytest

from ingest import questions
from tests.pages.archive import records
from tests.pages.conftest import Site

TEA = "Tea, coffee and sugar came from Ceylon."
PAGES = [
    "",
    "about/",
    "decisions/",
    *(f"discover/?list={kind}" for kind in ("senses", "names", "words")),
    *(
        f"{page}q={q}"
        for q in ("tea", "Ceylon", "Quorvia", "nothing")
        for page in (
            "search/?",
            "search/?view=concordance&",
            "search/?view=collocates&",
            "search/names/?",
            "names/?",
            "names/?method=forest&",
            "senses/?",
            "senses/?from=2500&",
            "senses/detail/?period=0&",
            "senses/compare/?b_from=1950&",
        )
    ),
]


@pytest.mark.parametrize(
    ("given", "preset"),
    [
        ([{"id": "a", "text": TEA}], "default"),
        ([{"id": "a", "text": TEA, "date": "0987-03-02"}], "default"),
        ([{"id": "a", "text": TEA, "date": "1840s"}, *records(range(1945, 1955))], "thesis"),
    ],
    ids=["undated", "one day", "thesis"],
)
def test_no_page_fails(ingest, monkeypatch, given, preset):
    monkeypatch.setattr(questions, "PATIENCE_SECONDS", 0)
    ingest(*given, slug="sparse", preset=preset)
    site = Site(None, "historian")
    for page in [*PAGES, "documents/a/?q=tea", "gloss/?id=a&word=tea", "gloss/?id=a&word=Ceylon"]:
        assert site.get(f"/c/sparse/{page}").status_code == 200, page
    assert site.get("/api/collections/sparse/notes/?id=a").json()["complete"]
