"""Hostile, huge and damaged input."""

import gzip
import json
import tarfile
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.readers import archives, reading, streams
from core.readers.record import Options, Source
from tests.readers import making
from tests.readers.making import alto, as_bytes, tarred, tei, write, zipped
from tests.readers.test_mets import PAGES, issue


def test_xml_loads_no_outside_entity_or_dtd(read, tmp_path):
    write(tmp_path, {"private.txt": "secret", "outside.dtd": '<!ENTITY x "secret">'})
    for doctype in (
        f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "file://{tmp_path}/private.txt">]>',
        f'<!DOCTYPE TEI SYSTEM "file://{tmp_path}/outside.dtd">',
        f'<!DOCTYPE TEI [<!ENTITY % d SYSTEM "file://{tmp_path}/outside.dtd"> %d;]>',
    ):
        result = read({"t.xml": doctype + tei("<p>Corn &x;</p>")})
        assert result.records == []
        assert "&x; on line 1 is defined outside the file" in result.refusal


def test_a_files_own_entities_and_the_standard_ones_are_written_out(read):
    doctype = '<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY co "Company">]>'
    assert (
        read({"t.xml": doctype + tei("<p>&co;&mdash;caf&eacute;</p>")}).only.text == "Company—café"
    )


@pytest.mark.parametrize("body", ["<p>&e9;</p>", '<p n="&e9;">x</p>'])
def test_entities_cannot_multiply(read, body):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    result = read({"t.xml": f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>' + tei(body)})
    assert "entit" in result.refusal


@pytest.mark.parametrize(
    "files",
    [
        {"t.xml": tei("<p>" * 300 + "</p>" * 300)},
        {"t.html": "<html>" + "<div>" * 3000 + "Corn"},
        {"t.json": '{"text": "x", "a": ' + "[" * 5000},
        {"t.jsonl": '{"text": "x", "a": ' + "[" * 30 + "]" * 30 + "}"},
    ],
)
def test_deep_nesting_is_refused(read, files):
    assert "nested more than" in read(files).refusal


def test_a_huge_element_is_refused(read):
    assert "over 10 MB" in read({"t.xml": tei(f"<p>{'Corn ' * 2_100_000}</p>")}).refusal


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_writes_nothing_outside(read, pack, tmp_path):
    names = ["../" * 12 + f"{tmp_path}/a.txt", f"{tmp_path}/b.txt", "..\\c.txt"]
    result = read({"pack": pack(dict.fromkeys(names, "x") | {"good.txt": "Corn"})})
    assert result.each("text") == ["Corn"]
    assert ["leads out of the archive" in cause for cause in result.refused] == [True] * 3
    assert list(tmp_path.iterdir()) == []


def test_links_in_an_archive_are_not_followed(read, tmp_path):
    link = tarfile.TarInfo("link.txt")
    link.type, link.linkname = tarfile.SYMTYPE, str(write(tmp_path, {"p": "secret"}) / "p")
    result = read({"a.tar": tarred({"link.txt": link})})
    assert result.records == []
    assert "link" in result.refusal


def test_links_out_of_a_folder_are_followed_only_when_allowed(read_paths, tmp_path):
    write(tmp_path, {"private/p.txt": "secret", "in/a.txt": "Corn"})
    (tmp_path / "in/out").symlink_to(tmp_path / "private")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    result = read_paths(tmp_path / "in")
    assert result.each("text") == ["Corn"]
    assert result.refusal == "in/out: This is a link that leads out of the folder."
    assert read_paths(tmp_path / "in", follow_links=True).each("text") == ["Corn", "secret"]


def test_archives_nest_only_so_deep(read):
    content = zipped({"a.txt": "Corn"})
    for _ in range(archives.DEEPEST_NESTING - 1):
        content = zipped({"inner.zip": content})
    assert read({"a.zip": content}).only.text == "Corn"
    assert "more than 4 deep" in read({"a.zip": zipped({"inner.zip": content})}).refusal


def test_what_swells_past_the_limit_is_refused_whole(read, monkeypatch):
    monkeypatch.setattr(streams, "ALWAYS_UNPACKED", 1_000_000)
    files = {"a.txt": "Corn", "b.txt": "x" * 3_000_000}
    small = zipped({"b.txt": "x" * 900_000})
    for content in (
        zipped(files),
        tarred(files, "gz"),
        gzip.compress(files["b.txt"].encode()),
        zipped({f"{number}.gz": gzip.compress(b"x" * 900_000) for number in range(5)}),
        zipped({f"{number}.zip": small for number in range(5)}),
    ):
        result = read({"pack": content})
        assert result.records == []
        assert result.refusal.startswith("in/pack: It unpacks to over 200 times its size")


ROW = {"date": "1848", "text": "Corn rose by half. " * 500}
LARGE = {
    "jsonl": ("", json.dumps(ROW) + "\n", ""),
    "json": ("[", json.dumps(ROW) + ",", "{}]"),
    "delimited": ("date,text\n", f"1848,{ROW['text']}\n", ""),
    "gale": (
        "<issue>",
        f"<article><text><p><wd>{ROW['text']}</wd></p></text></article>",
        "</issue>",
    ),
    "warc": ("", making.capture("http://example.org/", ROW["text"], "text/plain"), ""),
}


@pytest.mark.parametrize("format", LARGE)
def test_a_large_file_is_not_held_in_memory(tmp_path, format):
    start, each, end = map(as_bytes, LARGE[format])
    path = write(tmp_path, {"large": start + each * 2000 + end}) / "large"
    records = reading.as_given(Source(str(path), "large", "large", format), Options())
    next(records)
    tracemalloc.start()
    count = sum(1 for _ in records)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count >= 1999
    assert peak < path.stat().st_size / 10


SOUND = {
    "alto.xml": alto("Corn rose"),
    "page.xml": making.PAGE,
    "mets.xml": issue(),
    "tei.xml": tei("<p>Corn</p>"),
    "nitf.xml": making.NITF,
    "gale.xml": making.GALE,
    "p.hocr": making.HOCR,
    "p.html": "<html><head></head><body><p>" + "Corn rose. " * 20 + "</p></body></html>",
    "p.pdf": making.pdf("Corn"),
    "p.docx": making.docx("<w:p><w:r><w:t>Corn</w:t></w:r></w:p>"),
    "t.xlsx": making.workbook(A=[["text"], ["Corn"]]),
    "t.ods": making.ods([["text"], ["Corn"]]),
    "t.json": json.dumps([{"text": "Corn"}, {"text": "Tea"}]),
    "t.jsonl": json.dumps({"text": "Corn rose"}),
    "t.csv": 'id,text\na,"' + "Corn rose. " * 20 + '"\n',
    "t.txt.gz": gzip.compress(b"Corn rose by half"),
    "c.warc": making.capture("http://example.org/", "<p>" + "Corn rose. " * 20),
    "a.zip": zipped({"a.txt": "Corn"}),
    "a.tar": tarred({"a.txt": "Corn " * 2000, "b.txt": "Tea " * 4000}),
    "a.tgz": tarred({"a.txt": "Corn", "b.txt": "Tea"}, "gz"),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_file_that_is_cut_short_is_named(read, name):
    content = as_bytes(SOUND[name])
    beside = PAGES if name == "mets.xml" else {}
    assert read({name: content} | beside).refused == []
    for share in (0.2, 0.35, 0.5, 0.65, 0.8):
        refused = read({name: content[: int(len(content) * share)]} | beside).refused
        assert refused, share
        assert all(cause.startswith(f"in/{name}") and "cut short" in cause for cause in refused)


@pytest.mark.parametrize("rest", [b"", b"</wrong></p></text.cr></text></article></page></issue>"])
def test_the_records_before_the_damage_are_kept_and_the_broken_one_is_not(read, rest):
    result = read({"gale.xml": making.GALE.partition(b"Dear.")[0] + rest})
    assert (result.each("title"), len(result.refused)) == (["Corn"], 1)


@settings(max_examples=400)
@given(name=st.sampled_from(list(SOUND)), data=st.data())
def test_damage_never_stops_the_other_files(read, name, data):
    content = as_bytes(SOUND[name])
    at = data.draw(st.integers(0, len(content)))
    patch, gone = data.draw(st.binary(max_size=3)), data.draw(st.sampled_from([0, 1, 3, 40, 10**6]))
    beside = PAGES if name == "mets.xml" else {}
    result = read({name: content[:at] + patch + content[at + gone :], "z.txt": "Salt"} | beside)
    assert "Salt" in result.each("text")
    for record in result.records:
        assert reading.digest(record)
