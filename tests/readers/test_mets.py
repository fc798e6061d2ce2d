from tests.readers.making import alto, mets, mods, pages, pdf, write

TITLE = "<m:titleInfo><m:title>The Post</m:title></m:titleInfo>"
PAGES = {"text/1.xml": alto("THE POST", "Corn rose", "Buy tea"), "text/2.xml": alto("by half")}
FILES = {"A1": "file://./text/1.xml", "A2": "file://./text/2.xml"}


def area(file, begin, end=None):
    ending = f'END="{end}"' if end else ""
    return f'<fptr><area FILEID="{file}" BETYPE="IDREF" BEGIN="{begin}" {ending}/></fptr>'


def issue(date="1848-03-25", extra=""):
    """Areas in the logical map."""
    article = mods(
        "C", "<m:titleInfo><m:nonSort>The</m:nonSort><m:title>Corn</m:title></m:titleInfo>"
    )
    logical = (
        '<structMap TYPE="LOGICAL"><div TYPE="ISSUE" DMDID="I">'
        f'<div TYPE="TITLE_SECTION">{area("A1", "B1")}</div><div TYPE="SECTION" LABEL="Trade">'
        f'<div ID="a" TYPE="ARTICLE" DMDID="C">'
        f"<div>{area('A1', 'B2')}{area('A2', 'B1')}</div></div>"
        f'</div><div ID="b" TYPE="ADVERTISEMENT">{area("A1", "B3")}</div>{extra}</div></structMap>'
    )
    return mets(FILES, article + pages("A1", "A2") + logical, date, TITLE)


def ndnp(date="1859-02-21"):
    host = '<m:relatedItem type="host"><m:identifier type="lccn">sn12345678</m:identifier>'
    volume = '<m:part><m:detail type="volume"><m:number>13</m:number></m:detail></m:part>'
    about, label = f"{host}{volume}</m:relatedItem>", f'LABEL="The Star, {date}"'
    return mets({"A": "./0007.xml"}, pages("A"), date, about, label)


def test_articles_with_areas_in_the_logical_map(read):
    result = read({"mets.xml": issue(), **PAGES})
    article, advert = result.records
    assert (article.title, article.text) == ("The Corn", "Corn rose\n\nby half")
    fields = {"publication": "The Post", "page": "1", "section": "Trade", "type": "article"}
    assert article.metadata.items() >= fields.items()
    assert (advert.text, advert.date, advert.metadata["type"]) == (
        "Buy tea",
        "1848-03-25",
        "advert",
    )
    assert result.refused == []


def test_articles_that_reach_their_words_through_links(read):
    structure = (
        '<structMap TYPE="LOGICAL"><div TYPE="ISSUE" DMDID="I"><div ID="a" TYPE="ARTICLE"/></div>'
        '</structMap><structMap TYPE="PHYSICAL"><div><div TYPE="page" ORDERLABEL="iv">'
        f'<div ID="x">{area("A", "W4", "W5")}</div><div ID="y">{area("A", "W3", "W3")}</div>'
        '</div></div></structMap><structLink><smLinkGrp><smLocatorLink x:href="#a"/>'
        '<smLocatorLink x:href="#y"/><smLocatorLink x:href="#x"/></smLinkGrp></structLink>'
    )
    files = {"m.xml": mets({"A": "1.xml"}, structure), "1.xml": alto("THE POST", "Corn rose again")}
    record = read(files).only
    assert (record.text, record.metadata["page"]) == ("Corn rose again", "iv")


def test_a_section_without_articles_is_a_document(read):
    section = f'<div ID="s" TYPE="SECTION" LABEL="Notices">{area("A2", "B2")}</div>'
    files = {"mets.xml": issue(extra=section), **PAGES, "text/2.xml": alto("by half", "word " * 40)}
    assert read(files).each("title") == ["The Corn", "", "Notices"]


def test_a_dotted_date_has_its_day_first(read):
    assert read({"mets.xml": issue("03.04.1848"), **PAGES}).records[0].date == "1848-04-03"


def test_ids_do_not_clash_across_issues(read):
    files = {f"{day}/{name}": text for day in "ab" for name, text in PAGES.items()}
    result = read(files | {"a/mets.xml": issue(), "b/mets.xml": issue()})
    assert result.each("id") == ["in/a/a", "in/a/b", "in/b/a", "in/b/b"]


def test_a_batch_gives_each_page_once(read):
    reel = mets({"A": "0001.xml"}, pages("A"), attributes='TYPE="ndnp:mets:microfilmReel"')
    result = read(
        {
            "batch.xml": '<batch xmlns="http://www.loc.gov/ndnp"><issue>x</issue</batch>',
            "reel/reel.xml": reel,
            "reel/0001.xml": alto("TEST CHART"),
            "reel/1859022101/1859022101.xml": ndnp(),
            "reel/1859022101/1859022101_1.xml": ndnp(),
            "reel/1859022101/0007.xml": alto("Corn rose"),
            "reel/1859022101/0007.pdf": pdf("Corn rose"),
            "reel/1859022101/0007.txt": "Corn rose",
            "reel/1859022101/0007.jp2": b"\0\0\0\x0cjP  ",
        }
    )
    record = result.only
    assert (record.id, record.date) == ("sn12345678/1859-02-21/ed-1/seq-1", "1859-02-21")
    assert record.metadata.items() >= {"publication": "The Star", "volume": "13"}.items()
    assert result.passed_over["second METS file"] == result.passed_over["image"] == 1


def test_a_missing_or_cut_page_costs_only_its_own_articles(read):
    for change in ({}, {"text/2.xml": PAGES["text/2.xml"][:-30]}):
        result = read({"mets.xml": issue(), "text/1.xml": PAGES["text/1.xml"]} | change)
        assert result.each("text") == ["Buy tea"]
        assert "2.xml: The file is " + ("cut short" if change else "missing") in result.refusal


def test_the_pages_of_a_damaged_mets_wait_for_it(read):
    result = read({"mets.xml": issue()[:-40], **PAGES})
    assert result.records == []
    assert "in/mets.xml: The file is cut short" in result.refusal


def test_a_mets_named_alone_finds_its_pages(read_paths, tmp_path):
    folder = write(tmp_path, {"mets.xml": issue(), **PAGES})
    assert len(read_paths(folder / "mets.xml").records) == 2


def test_a_mets_reads_nothing_outside_the_named_folder(read_paths, tmp_path):
    write(tmp_path, {"private.xml": alto("secret")})
    for href in ("../private.xml", f"file://{tmp_path}/private.xml", str(tmp_path / "private.xml")):
        folder = write(tmp_path / "in", {"mets.xml": mets({"A": href}, pages("A"))})
        for root in (folder, folder / "mets.xml"):
            result = read_paths(root)
            assert result.records == []
            assert "missing" in result.refusal


def test_a_mets_with_no_text_leaves_its_pdf_to_be_read(read):
    files = {"a_mets.xml": mets({"A": "a.pdf"}, pages("A")), "a.pdf": pdf("Corn")}
    assert read(files).only.text == "Corn"
