"""Folders, archives, doubles and ids."""

import os
import shutil

import pytest

from core.readers import walking
from core.readers.preview import preview
from core.readers.record import Options
from tests.readers.making import alto, docx, pdf, tarred, write, zipped

LETTERS = {"letters/1848/a.txt": "Corn", "letters/1849/a.txt": "Tea"}


def test_images_and_system_files_are_counted(read):
    result = read(
        {
            "a.txt": "Corn",
            "scan": b"\x89PNG\r\n",
            "b.TIF": b"II*\0",
            ".DS_Store": b"\0\0",
            "Thumbs.db": b"\xd0\xcf\x11\xe0",
            "~$a.docx": b"\x01",
            "__MACOSX/._a.txt": b"\0\x05",
            ".git/objects/x": b"x",
            "README.md": "About",
            "blank.txt": "",
        }
    )
    assert result.only.text == "Corn"
    assert result.passed_over == {
        "image": 2,
        "system file": 5,
        "read-me or licence": 1,
        "empty file": 1,
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.bin", bytes(range(256)), "not text"),
        ("a.xml", "<recipes><p>Soup</p></recipes>", "not METS"),
        ("a.rtf", r"{\rtf1 Corn}", "RTF is not read"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Save it as plain DOCX"),
        ("a.csv", "", "empty"),
        ("a.txt", "Corn rose".encode("utf-16-le"), "--encoding"),
    ],
)
def test_what_cannot_be_read_is_named(read, name, content, cause):
    result = read({name: content, "good.txt": "Corn"})
    assert result.each("text") == ["Corn"]
    assert result.refusal.startswith(f"in/{name}: ")
    assert cause in result.refusal


def test_a_page_delivered_several_ways_is_one_document(read):
    page = {"alto/1.xml": alto("Corn rose"), "txt/1.txt": "Com rose", "1_text.pdf": pdf("Com")}
    result = read(page | {"2.txt": "Salt is dear", "2.pdf": pdf("Salt is dear")})
    assert sorted(result.each("text")) == ["Corn rose", "Salt is dear"]
    assert result.passed_over.total() == 3


def test_different_documents_that_share_a_name_are_both_kept(read):
    other = docx("<w:p><w:r><w:t>Salt is dear</w:t></w:r></w:p>")
    assert read({"a.txt": "Corn rose", "a.docx": other}).each("id") == ["in/a.docx", "in/a.txt"]


def test_a_chronicling_america_page_is_the_same_in_any_layout(read):
    layouts = ["sn12345678/1916/01/02/ed-1/seq-3/ocr.txt", "19160102/sn12345678-ed-1_seq-3.txt"]
    record = read(dict.fromkeys(layouts, "Corn")).only
    assert (record.id, record.date) == ("sn12345678/1916-01-02/ed-1/seq-3", "1916-01-02")


def test_ids_are_the_same_wherever_and_however_a_folder_is_kept(read_paths, tmp_path):
    folder = write(tmp_path / "here", LETTERS) / "letters"
    moved = shutil.copytree(folder, tmp_path / "2024" / "letters")
    packed = {"letters.zip": zipped(LETTERS), "letters.tar.gz": tarred(LETTERS, "gz")}
    write(tmp_path, packed)
    for root in (folder, moved, *(tmp_path / name for name in packed)):
        result = read_paths(root)
        assert result.each("id") == ["letters/1848/a", "letters/1849/a"]
        assert result.each("date") == ["1848", "1849"]


def test_ids_do_not_clash_across_named_folders(read_paths, tmp_path):
    write(tmp_path, dict.fromkeys(["a/texts/1.txt", "b/texts/1.txt", "1916/02/01/1.txt"], "Corn"))
    result = read_paths(tmp_path / "a/texts", tmp_path / "b/texts", tmp_path / "1916/02/01")
    assert result.each("id") == ["1916/02/01/1", "a/texts/1", "b/texts/1"]
    assert result.each("date") == ["1916-02-01", None, None]


def test_a_file_that_is_named_twice_is_read_once(read_paths, tmp_path):
    folder = write(tmp_path, LETTERS) / "letters"
    assert len(read_paths(folder / "1848/a.txt", folder, folder).records) == 2


def test_nested_archives(read):
    inner = tarred({"./1848/café.txt": "Corn", "p.jpg": b"\xff\xd8\xff"}, "xz")
    result = read({"outer": zipped({"inner.tar.xz": inner, "__MACOSX/._x": "x"})})
    assert (result.only.id, result.only.date) == ("in/outer/inner/1848/café", "1848")
    assert result.passed_over == {"image": 1, "system file": 1}


def test_a_name_that_is_not_utf8_can_be_stored(read):
    assert read({os.fsdecode(b"caf\xe9.txt"): "Corn"}).only.id == "in/caf\\xe9"


def test_the_preview(tmp_path):
    files = {"t.csv": "When,Date,Text\nx,03/04/1850,Corn\ny,1851,Tea\n", "p.png": b"", **LETTERS}
    found = preview([(write(tmp_path / "in", files), "in")], Options(), tmp_path / "scratch")
    assert (found.formats, found.passed_over) == ({"Text": 2, "CSV or TSV": 1}, {"image": 1})
    assert [record.date for record in found.records] == ["1848", "1849", "1851"]
    (table,) = found.tables
    assert table.columns == ["When", "Date", "Text"]
    assert table.mapping == {"text": "Text", "date": "Date"}
    assert (found.needs_date_order, found.needs_encoding, found.complete) == (True, False, True)


def test_a_quick_preview_stops_early_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(walking, "QUICK_FILES", 2)
    files = {"0.csv": "file,date\na,1848\nc,1849\n", "a.txt": "x", "b.txt": "y", "c.txt": "z"}
    found = preview([(write(tmp_path / "in", files), "in")], Options(), tmp_path, quick=True)
    assert (len(found.records), found.refused, found.complete) == (1, [], False)
