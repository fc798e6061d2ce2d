import pytest

from tests.pages.archive import records
from tests.pages.conftest import Site
from tevo.models import Decision


def sense(site, id, **parameters):
    """The path, as the page shows it, of *cell* in one document."""
    answer = site.api("senses/", q="cell", decisions="applied", **parameters)
    uses = site.api("senses/uses/", q="cell", decisions="applied", page_size=1000, **parameters)
    held = [use["path"] for use in uses["results"] if use["document"].startswith(id)]
    return next((path for path in answer["paths"] if path["id"] in held), None)


def decide(site, action, path, **fields):
    fields |= {"method": "usage", "build": site.built.archive.collection.build}
    return site.post("senses/decide/?q=cell", action=action, part=path["id"], **fields)


def test_only_those_signed_in_may_decide(stranger):
    response = stranger.post("names/decide/", action="add", q="Halvern", other="Osterby")
    assert response["Location"].startswith("/sign-in/")
    assert not Decision.objects.exists()


def test_a_rejected_name_is_no_longer_offered_but_stays_computed(historian, stranger):
    assert stranger.api("names/synonyms.txt", q="Quorvia") == "Quorvia, Belmara\n"
    historian.post("names/decide/", action="reject", q="belmara", other="Quorvia", note="<two>")
    answer = stranger.api("names/", q="Quorvia")
    assert answer["indirect"][0]["likely"]
    assert [(one["name"], one["action"], one["by"]) for one in answer["decisions"]] == [
        ("belmara", "reject", "historian")
    ]
    assert "Rejected by historians" in stranger.page("search/names/", q="Quorvia")
    assert "&lt;two&gt;" in stranger.page("names/", q="Quorvia")
    assert "Quorvia" not in stranger.api("names/synonyms.txt")
    assert stranger.api("suggest/", q="Quorv", thorough=True)["results"][0]["also"] == []
    assert "name" not in [note["kind"] for note in stranger.api("notes/", id="1905/0")["results"]]


def test_an_added_name_is_offered_with_its_years_from_both_sides(historian):
    historian.post("names/decide/", action="add", q="Halvern", other="Osterby", first_year=1970)
    sidebar = historian.page("search/names/", q="Halvern", also="Halvern>Osterby")
    assert "Vouched for by historians" in sidebar
    assert "Osterby%401970-" in sidebar
    assert "earlier name, until about 1970" in historian.page("search/names/", q="Osterby")
    assert "Halvern,Osterby,1970,renamed,,added,historian" in historian.api(
        "names/export.csv", q="Osterby"
    )


@pytest.mark.parametrize(
    "fields",
    [{"other": "halvern"}, {"other": "!"}, {"other": "X", "first_year": 1900, "last_year": 1800}],
)
def test_a_senseless_decision_is_refused(historian, fields):
    assert historian.post("names/decide/", action="add", q="Halvern", **fields).status_code == 400


def test_only_its_maker_or_staff_undoes_a_decision(historian, built, admin_client):
    for other in ("Osterby", "Wendlow"):
        historian.post("names/decide/", action="add", q="Halvern", other=other)
    first, second = Decision.objects.all()
    assert Site(built, "rival").post(f"decisions/{first.pk}/undo/").status_code == 400
    response = historian.post(f"decisions/{first.pk}/undo/", next="//elsewhere.example/")
    assert response["Location"] == "/c/news/decisions/"
    admin_client.post(f"/c/news/decisions/{second.pk}/undo/")
    assert historian.api("names/", q="Halvern")["decisions"] == []
    assert "undone by admin" in historian.page("decisions/")


def test_senses_are_merged_and_hidden_apart_from_what_was_computed(historian):
    computed = historian.api("senses/", q="cell")["paths"]
    prison, biology = sense(historian, "190"), sense(historian, "1995")
    decide(historian, "merge", biology, into=prison["id"])
    merged = sense(historian, "1995")
    assert merged["id"] == prison["id"]
    assert merged["shares"] == pytest.approx(
        list(map(sum, zip(prison["shares"], biology["shares"], strict=True)))
    )
    assert historian.page("senses/detail/", q="cell", part=biology["units"][0]["clusters"][0]["id"])
    decide(historian, "hide", merged)
    assert sense(historian, "190") is sense(historian, "1995") is None
    apart = historian.api("senses/", q="cell")
    assert apart["paths"] == computed
    assert [one["action"] for one in apart["decisions"]] == ["merge", "hide"]


def test_a_decision_made_on_an_older_build_is_refused(historian):
    fields = {"action": "hide", "method": "usage", "part": sense(historian, "190")["id"]}
    assert historian.post("senses/decide/?q=cell", build="earlier", **fields).status_code == 400


def test_a_renamed_sense_is_found_again_in_other_views_and_builds(historian, built):
    prison = sense(historian, "190")
    decide(historian, "rename", prison, label="a room in a gaol")
    assert sense(historian, "190", filter="paper:Herald")["label"] == "a room in a gaol"

    # Earlier text moves every position, and changes the sample.
    built.ingest(list(records(range(1860, 1900), seed=2)))
    assert sense(historian, "187")["label"] == "a room in a gaol"
    assert sense(historian, "1995")["label"] != "a room in a gaol"
    assert "renamed to “a room in a gaol”, by historian" in historian.page("senses/", q="cell")
