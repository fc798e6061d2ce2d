"""The formats in which a file is a page, an article or an issue."""

import gzip

import pytest

from tests.readers import making
from tests.readers.making import alto, capture, docx, pdf, tei


def test_alto_keeps_lines_and_blocks_and_takes_no_scan_date(read):
    record = read({"p.dat": alto("Corn rose\nby half", "Tea fell")}).only
    assert (record.text, record.date) == ("Corn rose\nby half\n\nTea fell", None)


@pytest.mark.parametrize(
    "first",
    [
        '<String CONTENT="Parlia" SUBS_TYPE="HypPart1"/><HYP CONTENT="-"/>',
        '<String CONTENT="Parlia" SUBS_TYPE="HypPart1"/>',
        '<String CONTENT="Parlia-" SUBS_TYPE="HypPart1"/>',
        '<String CONTENT="Parlia"/><HYP CONTENT="173"/>',
    ],
)
def test_alto_shows_a_broken_word_as_printed(read, first):
    lines = f'<TextLine>{first}</TextLine><TextLine><String CONTENT="ment"/></TextLine>'
    assert read({"p.xml": alto(lines=lines)}).only.text == "Parlia-\nment"


def test_page_xml_is_in_reading_order_with_each_word_once(read):
    record = read({"p.xml": making.PAGE}).only
    assert (record.text, record.date) == ("MARKETS\n\nCorn rose\nby half\n\nMargin", None)


def test_hocr(read):
    assert read({"p.html": making.HOCR}).only.text == "Corn rosé\nby\n\nhalf & more"


def test_tei_gives_the_printed_text_without_the_header(read):
    body = (
        '<head>Of Corn</head><p>The Con<g ref="char:EOLhyphen"/>gress<note>A note.</note> of\n'
        '  <choice><sic>teh</sic><corr>the</corr></choice> Sta\n<lb break="no"/>tes<fw>12</fw></p>'
        "<lg><l>One</l><l>Two</l></lg>"
    )
    record = read({"t.xml": tei(body)}).only
    assert record.text == "Of Corn\n\nThe Congress of teh States\n\nOne\nTwo\n\nA note."
    assert (record.title, record.date) == ("A Tract", None)
    assert record.metadata == {"author": "Ann Lee", "language": "en"}


@pytest.mark.parametrize(
    ("source", "date"),
    [
        ("<biblFull><publicationStmt><date>[1625.]</date></publicationStmt></biblFull>", "1625"),
        ("<bibl><date>Printed in the yeare, 1642.</date></bibl>", "1642"),
        (
            '<bibl><date>1889</date></bibl><bibl type="firstEdition"><date>1887</date></bibl>',
            "1887",
        ),
        ('<bibl type="digitalSource"><date>1998</date></bibl>', None),
        ('<bibl><author>Lee <date>1790</date></author><date when="1848-03"/></bibl>', "1848-03"),
        ('<bibl><date notBefore="1840" notAfter="1849"/></bibl>', "1840s"),
        ("<p>London: Murray, 1859.</p>", "1859"),
    ],
)
def test_tei_is_dated_by_its_source(read, source, date):
    assert read({"t.xml": tei("<p>Corn</p>", source)}).only.date == date


def test_a_tei_corpus_is_a_document_for_each_text(read):
    result = read({"all.xml": f"<teiCorpus>{tei('<p>One</p>')}{tei('<p>Two</p>')}</teiCorpus>"})
    assert [(r.id, r.text) for r in result.records] == [("in/all/1", "One"), ("in/all/2", "Two")]


def test_nitf(read):
    record = read({"n.xml": making.NITF}).only
    assert (record.date, record.title) == ("1987-01-02", "Corn Rises")
    assert record.text == "Corn rose.\n\nCafés shut."
    fields = {"author": "Ann Lee", "publication": "The Post", "page": "4"}
    assert record.metadata.items() >= (fields | {"url": "https://example.org/1"}).items()


def test_gale(read):
    first, second = read({"issue.xml": making.GALE}).records
    assert (first.id, first.date, first.title) == ("POST-1848-0325-001", "1848-03-25", "Corn")
    assert first.text == "Café Parlia-\nment"
    fields = {"author": "A. Lee", "publication": "The Post", "page": "3", "category": "News"}
    assert first.metadata.items() >= fields.items()
    assert (second.id, second.title, second.text) == ("in/issue/2", "Tea", "Tea\n\nDear.")


def test_html_gives_the_article_and_its_publication_date(read):
    page = (
        '<!doctype html><html><head><meta charset="iso-8859-1"><title>Corn | The Post</title>'
        '<meta name="dcterms.modified" content="2020-01-01"><meta name="author" content="Ann Lee">'
        '<meta property="article:published_time" content="1999-03-25T10:00:00Z">'
        "<script>let x</script></head><body><nav>Home</nav><div>Adverts</div><article><h1>Corn</h1>"
        "<p>It’s <b>d</b>ear,<br>they\n say.<pre>a\nb</pre></article></body></html>"
    )
    record = read({"page": page.encode("cp1252")}).only
    assert record.text == "Corn\n\nIt’s dear,\nthey say.\n\na\nb"
    assert (record.title, record.date, record.metadata["author"]) == (
        "Corn",
        "1999-03-25",
        "Ann Lee",
    )


def test_docx_accepts_tracked_changes_and_takes_no_file_date(read):
    body = (
        '<w:p><w:r><w:t>Co</w:t></w:r><w:r><w:t xml:space="preserve">rn </w:t></w:r>'
        "<w:del><w:r><w:delText>fell</w:delText></w:r></w:del><w:ins><w:r><w:t>rose</w:t></w:r>"
        "</w:ins></w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>Tea</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    )
    record = read({"m.docx": docx(body, "<w:p><w:r><w:t>Note</w:t></w:r></w:p>")}).only
    assert (record.text, record.title, record.date) == ("Corn rose\n\nTea\n\nNote", "Minutes", None)


def test_pdf_is_dated_by_its_path_and_not_its_properties(read):
    record = read({"1865100201/0007.pdf": pdf("The Parlia-", "ment met")}).only
    assert (record.text, record.date, record.title) == ("The Parlia-\nment met", "1865-10-02", "")
    assert read({"a.pdf": pdf("Corn")}).only.date is None


def test_a_pdf_without_text_is_refused(read):
    assert "no text layer" in read({"a.pdf": pdf()}).refusal


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_warc_gives_each_page_once(read, pack):
    page = "<title>Café</title><p>Corn rose".encode("cp1252")
    captures = [
        capture("http://example.org/a", page, "text/html; charset=windows-1252"),
        capture("http://example.org/a", "", type="revisit"),
        capture("http://example.org/b", "<p>Gone", status="404 Not Found"),
        capture("http://example.org/c.png", "PNG", "image/png"),
    ]
    extract = capture("http://example.org/a", "Café\nCorn rose", "text/plain", type="conversion")
    result = read({"c.warc.gz": b"".join(map(pack, captures)), "c.warc.wet": extract})
    record = result.only
    assert (record.text, record.title, record.date) == ("Corn rose", "Café", "2009-03-06")
    assert record.metadata["url"] == "http://example.org/a"
    assert result.passed_over.total() == 4
    assert read({"c.warc.wet": extract}).only.title == "Café"


@pytest.mark.parametrize(
    "text", ["[From the Times] Corn rose.", '{" Corn rose', "<p Corn, rose", "Date, they said\nno"]
)
def test_text_that_only_starts_like_another_format_is_text(read, text):
    assert read({"a.txt": text}).only.text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_as_windows_saves_it(read, encoding):
    assert read({"a.txt": "Café\r\nrose".encode(encoding)}).only.text == "Café\nrose"


def test_a_wrong_encoding_is_named_and_the_choice_spares_utf8_files(read):
    files = {"new.txt": "Café", "old.txt": "Café".encode("cp1252"), "p.xml": alto("Café")}
    files["q.xml"] = alto("Café").partition("\n")[2].encode("cp1252")
    refused = read(files).refused
    assert [cause.split(":")[0] for cause in refused] == ["in/old.txt", "in/q.xml"]
    assert all("--encoding" in cause for cause in refused)
    assert read(files, encoding="cp1252").each("text") == ["Café"] * 4


def test_language_is_noted_but_never_overwritten(read):
    french = "Les bruits de guerre n'ayant pas cessé de se maintenir, le gouvernement\x02 a parlé."
    result = read({"a.txt": french, "b.txt": "1848", "c.csv": f'Lang,text\nLatin,"{french}"\n'})
    assert [fields.get("language") for fields in result.each("metadata")] == ["fr", None, "Latin"]
