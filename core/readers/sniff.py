"""Tell a file's format from its first bytes. Its name only settles what they leave open."""

import re
import zipfile
from pathlib import Path, PurePosixPath

from core.errors import Mistake
from core.readers import streams
from core.readers.delimited import header_of
from core.readers.fields import match_columns, recognised
from core.readers.record import LARGEST_RECORD, Options, Skip

HEAD = 1 << 14
LARGEST_WORKBOOK = 10 * LARGEST_RECORD

_SUFFIXES = {
    suffix: what
    for what, suffixes in {
        "image": "jpg jpeg jp2 j2k jpx tif tiff png gif bmp webp svg ico heic psd",
        "sound or video": "mp3 wav flac ogg m4a mp4 mov avi mkv webm",
        "system file": "md5 sha1 sha256 sha512 lnk ini log tmp bak cdx cdxj idx",
        "schema, style or script": "xsd dtd ent rng rnc xsl xslt css js py sh ipynb ttf woff woff2",
    }.items()
    for suffix in suffixes.split()
}
_SYSTEM = re.compile(
    r"(?i)(^|/)(\.[^/]|__MACOSX/|\$RECYCLE\.BIN/|System Volume Information/|~\$"
    r"|(thumbs\.db|Icon\r|bagit\.txt|bag-info\.txt|(tag)?manifest-\w+\.txt|(md5|sha\d+)sums?(\.txt)?)$)"
)
_NOTE = re.compile(r"(?i)(^|/)(read_?me|licen[cs]e|copying|changelog)(\.(txt|md|rst|html?|pdf))?$")
_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II[*+]\x00|MM\x00[*+]"
    rb"|\0\0\0\x0cjP  |\xffO\xffQ|(?s:RIFF....WEBP)"
)
_UNREAD = {
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "7z, RAR and zstd are not read. Unpack it first.",
    rb"\{\\rtf": "RTF is not read. Save it as DOCX or text.",
    rb"AT&TFORM": "DjVu is not read. Export its text.",
    rb"PAR1|SQLite format": "Parquet and SQLite are not read. Export the table as CSV.",
}
_ROOTS = {
    "mets": "mets",
    "alto": "alto",
    "PcGts": "page",
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
    "teiCorpus.2": "tei",
    "nitf": "nitf",
    "GALENP": "gale",
    "UKP": "gale",
}
_DESCRIPTIONS = (
    "batch mods modsCollection dc metadata files record collection mix premis RDF schema grammar "
    "manifest scandata svg lwm trpDocMetadata"
)
_MARKED_UP = (".csv", ".tsv", ".json", ".jsonl", ".xml", ".html", ".htm")
# A blank page gives an empty text file; only a failed copy gives an empty one of these.
_NEVER_EMPTY = (*_MARKED_UP, ".pdf", ".docx", ".xlsx", ".zip", ".tar", ".tgz", ".warc")
_PROLOG = re.compile(r"(?is)\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)")
_HTML = "html head body title meta link p div h1 h2 h3 article main section table span center pre"


def by_name(name: str) -> Skip | None:
    """What a file inside a folder or archive is, where its name shows it to be no document."""
    if _SYSTEM.search(name):
        return Skip("system file")
    if _NOTE.search(name):
        return Skip("read-me or licence")
    what = _SUFFIXES.get(name.rpartition(".")[2].lower()) if "." in name else None
    return Skip(what) if what else None


def format_of(path: str, name: str, options: Options) -> str | Skip:
    """A reader's name, ``zip`` or ``tar``; ``xml`` if it is XML of no known kind."""
    head = _head(path)
    suffix = PurePosixPath(re.sub(r"\.(gz|xz|bz2)$", "", name.lower())).suffix
    if not head and suffix not in _NEVER_EMPTY:
        return Skip("empty file")
    if not head:
        raise Mistake("The file is empty.")
    if _IMAGE.match(head):
        return Skip("image")
    if _SYSTEM.search(name.rpartition("/")[2]):
        return Skip("system file")
    if binary := _binary(head, path, suffix):
        return binary
    if marked := streams.marked_encoding(head):
        return _textual(head.decode(marked, "replace"), suffix, options)
    text = head.decode(options.encoding if b"\0" in head[:4] else "utf-8", "replace")
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:1000])) > max(2, len(text[:1000]) // 20):
        if suffix in (".txt", *_MARKED_UP):
            raise Mistake(options.wrong_encoding())
        if skip := by_name(name):
            return skip
        raise Mistake("This is not text, nor any format that is read.")
    return _textual(text, suffix, options)


def _head(path: str) -> bytes:
    head = b""
    with streams.uncompressed(path) as file:
        try:
            while len(head) < HEAD and (more := file.read1(HEAD)):
                head += more
        except EOFError:
            if (
                b"\n" not in head and len(head) < 512
            ):  # else its reader says so, after the records that are whole
                raise
    return head


def _binary(head: bytes, path: str, suffix: str) -> str | None:
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _package(path)
    if head[257:262] == b"ustar":
        return "tar"
    if re.search(rb"(?m)^%PDF-\d", head[:1024]):
        return "pdf"
    if re.match(rb"WARC/\d|filedesc://", head):
        return "warc"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        if suffix in (".doc", ".docx", ".ppt", ".msg"):
            raise Mistake("Old or locked Office documents are not read. Save it as plain DOCX.")
        return "xls"
    for magic, cause in _UNREAD.items():
        if re.match(magic, head):
            raise Mistake(cause)
    return None


def _package(path: str) -> str:
    try:
        with zipfile.ZipFile(path) as package:
            sizes = {member.filename: member.file_size for member in package.infolist()}
            kind = package.open("mimetype").read(100) if "mimetype" in sizes else b""
    except (zipfile.BadZipFile, RuntimeError, ValueError):
        raise Mistake(
            "The file is cut short or damaged: it lacks a zip's table of contents."
        ) from None
    if "[Content_Types].xml" not in sizes and not kind.startswith(b"application/"):
        return "zip"
    if any(name.startswith("word/document") for name in sizes):
        return "docx"
    if not ("xl/workbook.xml" in sizes or b"spreadsheet" in kind):
        raise Mistake("This kind of document is not read. Save it as DOCX, PDF or text.")
    if sum(sizes.values()) > min(LARGEST_WORKBOOK, streams.room_for(Path(path).stat().st_size)):
        raise Mistake("The workbook unpacks to more than the limit. Save it as CSV.")
    return "xls" if kind else "xlsx"


def _textual(text: str, suffix: str, options: Options) -> str | Skip:
    text = text.lstrip()
    if text.startswith("<") and (markup := _markup(text, suffix)):
        return markup
    if re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', text) or suffix in (".json", ".jsonl", ".ndjson"):
        lines = re.match(r"\{.*\}[ \t]*[\r\n]\s*\{", text)
        named = suffix in (".jsonl", ".ndjson") and not re.match(r"\[\s*\{|\{\s*[\r\n]", text)
        return "jsonl" if lines or named else "json"
    if suffix in (".csv", ".tsv", ".tab", ".psv") or _is_table(text, options):
        return "delimited"
    return "html" if suffix in (".html", ".htm") and re.search("</?[a-zA-Z]+>", text) else "plain"


def _markup(text: str, suffix: str) -> str | Skip | None:
    at = 0
    while match := _PROLOG.match(text, at):
        at = match.end()
    tag = re.compile(r"\s*<(?:[\w.-]+:)?([A-Za-z][\w.-]*)(?:[\s/>]|$)").match(text, at)
    root = tag[1] if tag else ""
    if root in _ROOTS:
        return _ROOTS[root]
    if root in ("issue", "Newspaper", "articles") and re.search(
        "<(pf|da|wd|metadatainfo|artInfo)[ >]", text
    ):
        return "gale"
    tagged = root.lower() in _HTML.split() and re.search(
        r"(?i)</[a-z]+\d?>|<(html|p|br)\b.*?>", text
    )
    if tagged or re.search("(?i)<!doctype html", text[:at]):
        return "hocr" if re.search(r"""class=["']?ocrx?_|["']ocr-system""", text) else "html"
    if root and re.search(r"<(\w+:)?nitf[\s>]", text):
        return "nitf"
    if root and re.search(r"<(\w+:)?mets[\s>]", text):
        return "mets"
    if root in _DESCRIPTIONS.split() and not re.search(r"(?i)<(text|body|content|p)[ >]", text):
        return Skip("catalogue or batch file")
    return "xml" if text.startswith("<?xml") or suffix == ".xml" else None


def _is_table(text: str, options: Options) -> bool:
    """A header of two usual names, one for the text or a file, over a row as wide."""
    cells = re.split(r"[,;\t|\r\n]", text[:1000])
    if sum(recognised(cell, options) for cell in cells if len(cell) < 40) < 2:
        return False
    _, names, table = header_of(text, options)
    if names < 2 or len(table) < 2 or not 1 < len(table[1]) <= len(table[0]):
        return False
    return bool(match_columns(table[0], options).keys() & {"text", "file"})
