import shutil

from ingest.models import Document, Problem
from tests.readers.making import write


def live():
    documents = Document.objects.filter(state=Document.State.LIVE)
    return dict(documents.values_list("identifier", "text__printed"))


def test_deliveries_that_share_their_file_names_are_all_kept(ingest, tmp_path):
    files = {"a/texts/1.txt": "Corn rose again today", "b/texts/1.txt": "Salt fell sharply here"}
    write(tmp_path, files)
    ingest(tmp_path / "a/texts")
    ingest(tmp_path / "b/texts")
    before = live()
    assert sorted(before.values()) == list(files.values())

    ingest(shutil.copytree(tmp_path / "b/texts", tmp_path / "moved/texts"))
    assert live() == before

    ingest(write(tmp_path / "b/texts", {"1.txt": "Wholly rewritten"}))
    assert live().keys() == before.keys()
    assert sorted(live().values()) == ["Corn rose again today", "Wholly rewritten"]
    assert not Problem.objects.exists()

    ingest(write(tmp_path / "c/texts", {"1.txt": "Corn rose again yesterday"}))
    assert live().keys() == before.keys()
    assert "--replace" in Problem.objects.get().cause
