"""Small files in each format."""

import io
import tarfile
import zipfile

import openpyxl


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as tar:
        for name, content in files.items():
            if isinstance(content, tarfile.TarInfo):
                tar.addfile(content)
                continue
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            tar.addfile(info, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


def workbook(formats=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell, format in (formats or {}).items():
            sheet[cell].number_format = format
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods(rows):
    cell = '<t:table-cell o:value-type="string"><x:p>{}</x:p></t:table-cell>'
    table = "".join(f"<t:table-row>{''.join(map(cell.format, row))}</t:table-row>" for row in rows)
    content = (
        '<o:document-content xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
        'xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" '
        'xmlns:x="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><o:body><o:spreadsheet>'
        f'<t:table t:name="Letters">{table}</t:table></o:spreadsheet></o:body></o:document-content>'
    )
    for short, prefix in {"o": "office", "t": "table", "x": "text"}.items():
        for before in ("<", "</", " "):
            content = content.replace(f"{before}{short}:", f"{before}{prefix}:")
        content = content.replace(f"xmlns:{short}=", f"xmlns:{prefix}=")
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )


def alto(*blocks, lines=None):
    """Blocks B1, B2… of words W1, W2…; a block's lines are parted by line breaks."""
    numbers = iter(range(1, 10_000))

    def line(text):
        words = (f'<String ID="W{next(numbers)}" CONTENT="{word}"/>' for word in text.split())
        return f"<TextLine>{'<SP/>'.join(words)}</TextLine>"

    contents = [lines] if lines else ["".join(map(line, block.split("\n"))) for block in blocks]
    body = "".join(f'<TextBlock ID="B{n}">{text}</TextBlock>' for n, text in enumerate(contents, 1))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>'
        "<processingDateTime>2012-12-05</processingDateTime></Description>"
        f'<Layout><Page ID="P"><PrintSpace>{body}</PrintSpace></Page></Layout></alto>'
    )


def mods(id, fields):
    return (
        f'<dmdSec ID="{id}"><mdWrap><xmlData><m:mods>{fields}</m:mods></xmlData></mdWrap></dmdSec>'
    )


def mets(files, structure, date="1848-03-25", about="", attributes=""):
    issue = f"{about}<m:originInfo><m:dateIssued>{date}</m:dateIssued></m:originInfo>"
    listed = "".join(
        f'<file ID="{id}"><FLocat x:href="{href}"/></file>' for id, href in files.items()
    )
    return (
        '<mets xmlns="http://www.loc.gov/METS/" xmlns:m="http://www.loc.gov/mods/v3" '
        f'xmlns:x="http://www.w3.org/1999/xlink" {attributes}><metsHdr CREATEDATE="2019-08-09"/>'
        f'{mods("I", issue)}<fileSec><fileGrp USE="Text">{listed}</fileGrp></fileSec>'
        f"{structure}</mets>"
    )


def pages(*files):
    divs = "".join(f'<div TYPE="np:page"><fptr FILEID="{file}"/></div>' for file in files)
    return f'<structMap TYPE="PHYSICAL"><div TYPE="np:issue" DMDID="I">{divs}</div></structMap>'


def tei(body, source="<p>Born digital.</p>"):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        "<title>A Tract</title><author><forename>Ann</forename><surname>Lee</surname></author>"
        '</titleStmt><publicationStmt><date when="2003"/></publicationStmt>'
        f"<sourceDesc>{source}</sourceDesc></fileDesc></teiHeader>"
        f'<text xml:lang="eng"><body>{body}</body></text></TEI>'
    )


def docx(body, footnotes=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {space}>{footnotes}</w:footnotes>",
            "docProps/core.xml": "<p><title>Minutes</title><created>2020-01-02</created></p>",
        }
    )


def pdf(*lines):
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    stream = f"BT /F 12 Tf 14 TL 50 700 Td {shown} ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources "
        "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /CreationDate (D:20120105) /Title (scan0007.tif) >>",
    ]
    text, table = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    return (
        f"{text}xref\n0 6\n0000000000 65535 f \n{table}trailer\n"
        f"<< /Size 6 /Root 1 0 R /Info 5 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    )


def capture(url, body, kind="text/html", status="200 OK", type="response"):
    head = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n\r\n" if type == "response" else ""
    block = head.encode() + as_bytes(body)
    fields = (
        f"WARC/1.0\r\nWARC-Type: {type}\r\nWARC-Target-URI: {url}\r\n"
        f"WARC-Date: 2009-03-06T04:02:06Z\r\nContent-Length: {len(block)}\r\n"
        f"Content-Type: {'application/http' if head else kind}\r\n\r\n"
    )
    return fields.encode() + block + b"\r\n\r\n"


PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Metadata><Created>2010-12-06T05:01:38</Created></Metadata><Page>
<ReadingOrder><OrderedGroup><RegionRefIndexed index="1" regionRef="a"/>
<RegionRefIndexed index="0" regionRef="b"/></OrderedGroup></ReadingOrder>
<TextRegion id="c"><TextEquiv><Unicode>Margin</Unicode></TextEquiv></TextRegion>
<TextRegion id="a"><TextLine><Word><TextEquiv><Unicode>Corn</Unicode></TextEquiv></Word>
<TextEquiv index="2"><Unicode>Com rose</Unicode></TextEquiv>
<TextEquiv index="1"><Unicode>Corn rose</Unicode></TextEquiv></TextLine>
<TextLine><Word><TextEquiv><Unicode>by</Unicode></TextEquiv></Word>
<Word><TextEquiv><Unicode>half</Unicode></TextEquiv></Word></TextLine>
<TextEquiv><Unicode>Corn rose by half</Unicode></TextEquiv></TextRegion>
<TextRegion id="b"><TextEquiv><Unicode>MARKETS</Unicode></TextEquiv></TextRegion>
</Page></PcGts>"""

HOCR = """<?xml version="1.0" encoding="UTF-8"?>
<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>
<div class='ocr_page'><p class='ocr_par'><span class='ocr_line'><span class='ocrx_word'>Corn</span
><span class='ocrx_word'><strong>rosé</strong></span></span>
<span class='ocr_line'><span class='ocrx_word'>
<span class='ocrx_cinfo' title='x_bboxes 1 1 2 2'>b</span>
<span class='ocrx_cinfo' title='x_bboxes 2 1 3 2'>y</span></span></span></p></div>
<div class='ocr_page'><span class='ocr_line'>half &amp; more</span></div></body></html>"""

NITF = """<!DOCTYPE nitf SYSTEM "nitf.dtd"><nitf><head><title>Window</title>
<meta name="print_page_number" content="4"/><docdata><date.issue norm="19870101T1400"/></docdata>
<pubdata date.publication="19870102T000000" name="The Post" ex-ref="https://example.org/1"/></head>
<body><body.head><hedline><hl1>Corn Rises</hl1></hedline><byline>By Ann Lee</byline></body.head>
<body.content><block class="lead_paragraph"><p>Corn rose.</p></block>
<block class="full_text"><p>Corn rose.</p><p>Caf&eacute;s <em>shut</em>.</p></block>
</body.content></body></nitf>"""

GALE = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE issue SYSTEM "issue.dtd">
<issue><jn>The Post</jn><da>March 25, 1848</da><pf>18480325</pf><page><pa>3</pa>
<article><id>POST-1848-0325-001</id><ti>Corn</ti><au>A. Lee</au><ct>News</ct><text><text.cr><p>
<wd pos="10,1,20,9">Café</wd><wd pos="30,1,50,9">Parlia-</wd><wd pos="10,11,30,19">ment</wd></p>
</text.cr></text></article><article><id>2</id><text><text.title><p><wd>Tea</wd></p></text.title>
<text.cr><p><wd>Dear.</wd></p></text.cr></text></article></page></issue>""".encode("latin-1")
