"""A web page: its article or main text, without menus and scripts."""

import codecs
import re
from collections.abc import Iterator

from lxml import etree

from core.errors import Mistake
from core.readers import streams
from core.readers.markup import Element, listed, value, words_in
from core.readers.prose import LINE, PARAGRAPH, text_of
from core.readers.record import Options, Record, Records, Source, known
from core.text.dates import first_date

_PARAGRAPHS = "p h1 h2 h3 h4 h5 h6 blockquote pre table ul ol dl section article figure hr address"
_LINES = "div br li tr dt dd caption figcaption header footer aside main center"
_UNREAD = "head title script style template noscript nav select button svg iframe object"
_EDGES: dict[str, str | tuple[str]] = {
    **dict.fromkeys(_PARAGRAPHS.split(), PARAGRAPH),
    **dict.fromkeys(_LINES.split(), LINE),
    **dict.fromkeys(_UNREAD.split(), (" ",)),
    **dict.fromkeys(("td", "th"), " "),
}
_CHARSET = re.compile(rb"""(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?\s*([\w.:-]+)""")


def read(source: Source, options: Options) -> Records:
    data = source.whole()
    # End tags are optional, but a page that closes its head closes its body too.
    if re.search(rb"(?i)</head>", data) and not re.search(rb"(?i)</(body|html|frameset)\s*>", data):
        raise Mistake("The file is cut short. If it is whole, add </html> at its end.")
    yield record_of(parsed(data, streams.encoding_of(source.path, options.encoding)))


def declared_encoding(head: bytes, served: str | None = None) -> str | None:
    """By the byte-order mark, the server or the page, with the labels that browsers give them."""
    if marked := streams.marked_encoding(head):
        return marked
    match = _CHARSET.search(head[:8192])
    if not (label := served or (match and match[1].decode())):
        return None
    try:
        name = Options.checked(label, None, {}).encoding
    except Mistake:
        raise Mistake(f"It declares “{label}”, which is not a known encoding.") from None
    # A page whose declaration can be read as ASCII is not in UTF-16.
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "utf-16": "utf-8"}.get(name, name)


def decoded(data: bytes, declared: str | None, otherwise: str) -> str:
    try:
        return codecs.decode(data, declared or otherwise)
    except UnicodeError:
        if not declared:
            raise
        raise Mistake(f"It declares the encoding {declared}, but is not in it.") from None


def parsed(data: bytes, otherwise: str, served: str | None = None) -> Element:
    text = decoded(data, declared_encoding(data, served), otherwise)
    if text.count("\0", 0, 200) > 1:
        raise UnicodeError
    # XHTML may close these in one tag, which to an HTML parser swallows the rest of the page.
    text = re.sub(r"(?i)<(?:title|script|style|textarea|iframe)\b[^<>]*/>", "", text)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(re.sub("[\x01-\x03]", " ", text).encode(), parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise Mistake("Its HTML is nested more than 2,048 deep.")
    return etree.Element("html") if root is None else root


def record_of(root: Element) -> Record:
    meta: dict[str, list[str]] = {}
    for tag in root.xpath("//meta[@content]"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        meta.setdefault(name.lower().replace("dcterms.", "dc."), []).append(tag.get("content"))

    def said(names: str) -> list[str]:
        return next((meta[name] for name in names.split() if name in meta), [""])

    dates = [
        *said("citation_publication_date citation_date dc.issued dc.date.issued dc.date"),
        *said("article:published_time datepublished pubdate date"),
        *_published(root),
    ]
    return Record(
        text_of(_main_part(root), _layout),
        date=first_date(dates),
        title=said("citation_title dc.title")[0] or _title(root, said("og:title")[0]),
        metadata=known(
            author=listed(said("citation_author dc.creator author")),
            publication=said("citation_journal_title og:site_name")[0],
            volume=said("citation_volume")[0],
            page=said("citation_firstpage")[0],
            url=value(root, ".//link[@rel='canonical']/@href") or said("og:url")[0],
        ),
    )


def _published(root: Element) -> Iterator[str]:
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        yield from re.findall(r'"datePublished"\s*:\s*"([^"]*)"', script)
    yield from root.xpath("//time[@pubdate or @itemprop='datePublished']/@datetime")
    if len(times := root.xpath("//article//time[not(contains(@class, 'update'))]/@datetime")) == 1:
        yield times[0]


def _title(root: Element, shared: str) -> str:
    """The heading, where the window's title only adds the site's name to it."""
    title = shared or value(root, ".//title")
    headings = [heading for heading in map(words_in, root.iter("h1")) if heading]
    fitting = [heading for heading in headings if not title or title.startswith(heading)]
    return fitting[0] if fitting else title


def _main_part(root: Element) -> Element:
    for element in root.xpath("//body/header[.//nav] | //body/footer | //body/div/footer"):
        element.clear(keep_tail=True)
    whole = len(text_of(root, _layout))
    for path in ("//article", "//main | //*[@role='main']"):
        found = root.xpath(path)
        if len(found) == 1 and len(text_of(found[0], _layout)) * 3 > whole:
            return found[0]
    return root


def _layout(element: Element) -> str | tuple[str]:
    if element.get("hidden") is not None or element.get("role") in ("navigation", "search"):
        return (" ",)
    if element.tag == "pre":
        lines = re.sub(r"\n\s*\n", PARAGRAPH, "".join(element.itertext())).replace("\n", LINE)
        return (PARAGRAPH + lines + PARAGRAPH,)
    return _EDGES.get(element.tag, "")
