"""The staff pages: what they let in, and what they keep out."""

import os
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import Mistake
from ingest import housekeeping, runs
from ingest.manage import sources
from ingest.models import Collection, Document, Run
from tests.ops.test_runs import work

HERE = "/manage/c/test/"
START = {"start": ""}


@pytest.fixture
def staff(admin_client):
    assert admin_client.post("/manage/new/", {"slug": "test"}).url == f"{HERE}add/"
    return admin_client


@pytest.fixture
def shelf(tmp_path, settings):
    """An import folder with links that lead out of it, to a private file beside it."""
    shelf = tmp_path / "shelf"
    (shelf / "papers").mkdir(parents=True)
    (shelf / "papers" / "1850-03-04.txt").write_text("Tea from Ceylon.")
    for folder in ("private", "shelf-private"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "diary.txt").write_text("My confession.")
    (shelf / "way-out").symlink_to(tmp_path / "private")
    (shelf / "papers" / "link.txt").symlink_to(tmp_path / "private" / "diary.txt")
    (shelf / "papers" / "linked").symlink_to(tmp_path / "private")
    (shelf / "loop").symlink_to(shelf / "loop")
    os.mkfifo(shelf / "papers" / "pipe")
    settings.TEVO_IMPORT_FOLDER = str(shelf)
    return shelf


def upload(client, name, content, **more):
    return client.post(f"{HERE}upload/", {"files": SimpleUploadedFile(name, content), **more})


def texts():
    return dict(Document.objects.filter(state=1).values_list("identifier", "text__printed"))


def test_a_new_collection_is_closed_and_its_name_is_checked(staff):
    assert not Collection.objects.get().public
    for slug in ("test", "a/b", ""):
        assert "slug" in staff.post("/manage/new/", {"slug": slug}).context["form"].errors


def test_the_preview_asks_what_a_table_cannot_say_and_the_run_uses_it(staff):
    table = "Nr;Tag;Inhalt\n7;03/04/1850;Thé de Ceylan\n8;never;Café\n".encode("cp1252")
    preview = upload(staff, "Tee.csv", table).url
    assert staff.get(preview).context["found"].needs_encoding
    assert "not a text encoding" in staff.post(preview, START | {"encoding": "rot13"}).text
    form = {"encoding": "cp1252", "id": "Nr", "date": "Tag", "text": "Inhalt"}
    assert staff.post(preview, form).context["found"].needs_date_order
    form["date_order"] = "dmy"
    assert "1850-04-03" in staff.post(preview, form).text
    assert not Run.objects.exists()
    run = staff.post(preview, form | START).url
    assert staff.post(preview, form | START).url == run
    work()
    assert texts() == {"7": "Thé de Ceylan"}
    assert "1 added, 1 refused" in staff.get(run).text
    assert b"Tee.csv,3," in staff.get(f"{run}refused.csv").getvalue()
    assert not any(housekeeping.uploads_folder().glob(f"{Collection.objects.get().key.hex}/*"))
    assert staff.get(preview).status_code == 400


def test_an_upload_replaces_its_namesake_only_if_the_admin_says_so(staff):
    def add(text, **form):
        preview = upload(staff, "data.csv", f"id,text\n1,{text}\n".encode()).url
        response = staff.post(preview, START | form)
        work(until="prepare")
        runs.abandon(Collection.objects.get(), "There is no need to build.")
        return response

    add("Tea.")
    assert "namesake" in add("Rice.").context["form"].errors
    add("Green tea.", namesake="same")
    assert texts() == {"1": "Green tea."}
    add("Rice.", namesake="other")
    assert texts() == {"1": "Green tea."}


@pytest.mark.parametrize("name", ["../x.txt", "/x.txt", "a/../../x.txt", "a\\..\\x", "a" * 300, ""])
def test_an_upload_cannot_name_a_place_outside_its_folder(staff, name):
    assert upload(staff, "x.txt", b"Tea.", names=name).status_code == 400
    assert upload(staff, "x.txt", b"Tea.", batch="../..").status_code == 400
    assert not any(housekeeping.uploads_folder().parent.rglob("x.txt"))


def test_the_browser_cannot_reach_outside_the_import_folder(staff, shelf):
    listing = staff.get(f"{HERE}add/").text + staff.get(f"{HERE}add/?in=papers").text
    assert "1850-03-04.txt" in listing and "way-out" not in listing and "link.txt" not in listing
    private = shelf.parent / "private"
    outside = ["..", "../shelf-private", str(private), "way-out", "way-out/diary.txt", "loop", "\0"]
    for name in [*outside, "papers/link.txt", "papers/pipe", "papers/../../private"]:
        assert staff.get(f"{HERE}add/", {"in": name}).status_code == 400
        assert staff.post(f"{HERE}preview/", START, query_params={"path": name}).status_code == 400
    assert "confession" not in staff.get(f"{HERE}preview/?path=.").text
    run = staff.post(f"{HERE}preview/?path=papers", START | {"follow_links": "on"}).url
    work()
    assert list(texts().values()) == ["Tea from Ceylon."]
    assert "link.txt" in staff.get(run).text
    staff.post(f"{HERE}delete/", {"slug": "test"})
    assert (shelf / "papers" / "1850-03-04.txt").exists() and not Collection.objects.exists()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["..", ".", "", "papers", "way-out", "linked", "private", "~"])))
def test_no_name_leads_out_of_the_import_folder(shelf, parts):
    try:
        path = sources.imported("/".join(parts))
    except Mistake:
        return
    assert Path(os.path.realpath(path)) in (shelf, shelf / "papers")


def test_with_no_import_folder_nothing_on_the_server_can_be_named(staff):
    assert "no import folder" in staff.get(f"{HERE}preview/?path=.").text


def test_cancel_retry_withdraw_and_rebuild(staff):
    run = staff.post(upload(staff, "1850.txt", b"Tea.").url, START).url
    assert "was cancelled" in staff.post(f"{run}cancel/", follow=True).text
    again = staff.post(f"{run}retry/").url
    work()
    assert list(texts().values()) == ["Tea."]
    assert "too late" in staff.post(f"{again}cancel/", follow=True).text
    withdrawal = staff.post(f"{again}withdraw/").url
    rebuild = staff.post(f"{HERE}rebuild/").url
    assert "Waiting for" in staff.get(rebuild).text
    work()
    assert "1 withdrawn" in staff.get(withdrawal).text and texts() == {}
    assert staff.get(rebuild).context["run"].status == "done"
    assert "Nothing was deleted" in staff.post(f"{HERE}delete/", {"slug": "other"}).text


def test_describing_keeps_the_build_and_new_settings_start_a_rebuild(staff, ingest, admin_user):
    build = ingest({"text": "Tea."}, repair=True).collection.build
    form = {"title": "<b>Tea</b>", "note": "1916 is missing.", "repair": "on", "preset": "default"}
    page = staff.post(f"{HERE}describe/", form | {"readers": admin_user.pk}, follow=True).text
    assert "&lt;b&gt;Tea" in page and "<b>Tea" not in page
    collection = Collection.objects.get()
    assert (collection.build, collection.public, collection.runs.count()) == (build, False, 1)
    assert list(collection.readers.all()) == [admin_user]
    staff.post(f"{HERE}describe/", form | {"preset": "thesis"})
    assert collection.runs.last().rebuild
