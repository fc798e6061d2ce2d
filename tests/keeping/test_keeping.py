import csv
import io

import pytest
from django.contrib.auth.models import User

from fokas.models import Entry, ReadingList, SavedSearch
from tests.search.shared import Api

SEARCH = "/c/shelf/search/?q=acid&from=1700"


@pytest.fixture
def reader(api, client):
    client.force_login(User.objects.create_user("reader"))
    return client


def add(client, id="news", name="Mexico", note="", slug="shelf"):
    fields = {"id": id, "name": name, "note": note, "next": f"/c/{slug}/documents/{id}/"}
    return client.post(f"/c/{slug}/keep/document/", fields)


def save(client, name="Acids", address=SEARCH):
    return client.post("/c/shelf/keep/search/", {"name": name, "next": address})


def exported(client, ending):
    address = ReadingList.objects.get().get_absolute_url().rstrip("/")
    return client.get(f"{address}.{ending}").getvalue().decode("utf-8-sig")


def test_a_search_is_saved_renamed_exported_and_forgotten(reader):
    assert "Save this search" in reader.get(SEARCH).text
    assert save(reader).url == SEARCH
    save(reader, "Strong acids")
    assert "Saved as “Strong acids”</summary>" in reader.get(SEARCH).text
    assert f'href="{SEARCH.replace("&", "&amp;")}">Strong acids' in reader.get("/kept/").text
    assert f"http://testserver{SEARCH}" in reader.get("/kept/searches.csv").getvalue().decode()
    reader.post(f"/kept/searches/{SavedSearch.objects.get().pk}/forget/")
    assert not SavedSearch.objects.exists()


def test_only_the_collections_own_pages_can_be_saved(reader):
    for address in ("javascript:alert(1)", "/sign-out/", "/c/other/search/?q=a"):
        assert save(reader, address=address).status_code == 400
    assert save(reader, address=f"//elsewhere.example{SEARCH}").url == "/kept/"
    assert SavedSearch.objects.get().address == SEARCH


def test_a_second_note_loses_nothing(reader):
    for note in ("First\r\nthought", "", "Second", "Second"):
        assert add(reader, note=note).url == "/c/shelf/documents/news/"
    assert Entry.objects.get().note == "First\nthought\n\nSecond"
    assert "First\nthought" in reader.get("/c/shelf/documents/news/").text


def test_a_list_is_edited(reader):
    add(reader), add(reader, "bare"), add(reader, name="Other")
    mexico = ReadingList.objects.get(name="Mexico")
    address, (news, bare) = mexico.get_absolute_url(), mexico.entries.all()
    reader.post(f"/kept/entries/{news.pk}/", {"note": "<i>Villa</i>"})
    reader.post(f"/kept/entries/{bare.pk}/", {"remove": ""})
    assert reader.post(f"{address}rename/", {"name": "Other"}).status_code == 400
    reader.post(f"{address}rename/", {"name": "1916"})
    page = reader.get(address).text
    assert "<h1>1916</h1>" in page and "&lt;i&gt;Villa" in page and "documents/bare" not in page
    assert reader.post(f"{address}delete/").url == "/kept/"
    assert [str(one) for one in ReadingList.objects.all()] == ["Other"]


def test_a_list_is_exported_with_its_notes(reader):
    add(reader, note="=Åbo;\nsecond line"), add(reader, "pt/73 #1")
    news, article = csv.DictReader(io.StringIO(exported(reader, "csv"), newline=""))
    assert (news["note"], news["date"]) == ("'=Åbo;\nsecond line", "1916-06-26")
    assert article["volume"] == "73" and article["citation"].startswith("Richard Kirwan")
    assert "annote = {=Åbo; second line}" in exported(reader, "bib")
    assert "N1  - =Åbo;\r\nN1  - second line\r\n" in exported(reader, "ris")
    assert exported(reader, "ris").count("ER  - ") == exported(reader, "bib").count("@article") == 2


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"id": "none"}, 404),
        ({"name": " "}, 400),
        ({"note": "x" * 20_001}, 400),
        ({"note": "\0"}, 400),
    ],
)
def test_bad_input_keeps_nothing(reader, fields, status):
    assert add(reader, **fields).status_code == status
    assert not ReadingList.objects.exists()


def test_nobody_else_sees_or_changes_them(reader):
    add(reader, note="my hunch"), save(reader)
    list_page, entry = ReadingList.objects.get().get_absolute_url(), Entry.objects.get()
    pages = [list_page, list_page.rstrip("/") + ".csv"]
    actions = [f"{list_page}rename/", f"{list_page}delete/", f"/kept/entries/{entry.pk}/"]
    actions.append(f"/kept/searches/{SavedSearch.objects.get().pk}/forget/")

    def statuses():
        posted = [reader.post(action, {"name": "x", "note": "x"}) for action in actions]
        return {response.status_code for response in [*map(reader.get, pages), *posted]}

    reader.logout()
    assert statuses() == {302} and add(reader).url.startswith("/sign-in/?next=/c/shelf/documents/")
    reader.force_login(User.objects.create_superuser("admin"))
    assert statuses() == {404}
    seen = reader.get("/kept/").text + reader.get("/c/shelf/documents/news/").text
    assert not any(word in seen for word in ("Mexico", "Acids", "my hunch"))
    assert (Entry.objects.get().note, SavedSearch.objects.count()) == ("my hunch", 1)


def test_a_collection_that_closes_shows_nothing_but_the_users_own_notes(api, reader):
    add(reader, note="my hunch"), save(reader)
    type(api.collection).objects.update(public=False)
    page = reader.get(ReadingList.objects.get().get_absolute_url()).text
    for text in (page, *(exported(reader, ending) for ending in ("csv", "bib", "ris"))):
        assert "my hunch" in text and "Ardmoreite" not in text and "Be War" not in text
    assert "no longer open to you" in reader.get("/kept/").text
    assert add(reader, "bare").status_code == save(reader).status_code == 404


def test_notes_outlive_the_removal_and_return_of_their_collection(reader, tmp_path):
    records = [{"id": "b", "title": "The letter", "date": "1900", "text": "tea"}]
    api = Api("small", tmp_path).ingest(records)
    add(reader, "b", note="my hunch", slug="small")
    api.remove()
    assert "my hunch" in exported(reader, "csv") and "The letter" not in exported(reader, "csv")
    Api("small", tmp_path).ingest([{"id": "a", "title": "Earlier", "text": "ale"}, *records])
    assert "The letter" in exported(reader, "csv")
