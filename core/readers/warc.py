"""A web archive (WARC, WET or ARC): each page that was fetched, dated by the day of its capture."""

import re
import zlib
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from core.errors import Mistake
from core.readers import html
from core.readers.record import (
    Options,
    Record,
    Records,
    Refusal,
    Skip,
    Source,
    at_most_a_record,
)

_PAGES = ("text/html", "application/xhtml+xml", "text/plain")


def read(source: Source, options: Options) -> Records:
    seen = set()
    with source.open() as file:
        try:
            captures = ArchiveIterator(file, arc2warc=True)
            for capture in captures:
                if capture.length is None:
                    raise EOFError
                found = _capture(capture, options)
                while capture.raw_stream.read(1 << 20):
                    pass
                if getattr(capture.raw_stream, "limit", 0):
                    raise EOFError
                if isinstance(found, Record):
                    yield Skip("repeated capture") if found.id in seen else found
                    seen.add(found.id)
                elif found:
                    yield found
            # The library ends quietly at a record that is cut in its headers.
            if file.read(1) or captures.offset < file.tell() - len(b"\r\n\r\n"):
                raise EOFError
        # The library raises AttributeError for a capture that has no address.
        except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError) as error:
            raise Mistake(f"The web archive is damaged: {str(error)[:100].strip()}") from None


def _capture(capture: Any, options: Options) -> Record | Refusal | Skip | None:
    headers, http = capture.rec_headers, capture.http_headers
    if capture.rec_type == "revisit":
        return Skip("repeated capture")
    if capture.rec_type not in ("response", "resource", "conversion"):
        return None
    url, date = headers.get_header("WARC-Target-URI", ""), headers.get_header("WARC-Date", "")
    served = (http or headers).get_header("Content-Type", "").lower()
    if http and http.get_statuscode() != "200":
        return Skip("redirect or error page")
    if not served.startswith(_PAGES) or not url.startswith("http") or url.endswith("/robots.txt"):
        return Skip("capture that is not a page")
    if http and http.get_header("Content-Encoding", "").lower() in ("br", "zstd"):
        return Refusal(f"{url}: The page was served in Brotli or zstd, which are not read.")
    charset = (re.findall(r"charset=[\"']?([\w.:-]+)", served) or [None])[0]
    try:
        data = at_most_a_record(capture.content_stream())
        if served.startswith("text/plain"):
            record = Record(
                html.decoded(data, html.declared_encoding(b"", charset), options.encoding)
            )
            if capture.rec_type == "conversion":  # Common Crawl puts the title on the first line
                record.title = record.text.partition("\n")[0][:300]
        else:
            record = html.record_of(html.parsed(data, options.encoding, charset))
    except UnicodeError:
        return Refusal(f"{url}: {options.wrong_encoding()}")
    except Mistake as mistake:
        return Refusal(f"{url}: {mistake}")
    # Slashes in a row would not survive in the address of the document's page.
    address = re.sub("/+", "/", url.partition("://")[2]).rstrip("/")
    if len(address) > 400:
        address = f"{address[:380]}~{zlib.crc32(url.encode()):08x}"
    record.id, record.date = f"{re.sub('[^0-9]', '', date)[:14]}/{address}", date
    record.metadata["url"] = url
    return record
