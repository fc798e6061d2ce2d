"""Parse XML a piece at a time, loading no DTD and no outside entity."""

import html.entities
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, TypeAlias

from lxml import etree

from core.errors import Mistake
from core.readers import streams
from core.readers.record import LARGEST_RECORD, Options, Source, too_long

Element: TypeAlias = Any

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

SEALED: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}

_BLOCK = 1 << 16
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=")


def elements(source: Source, options: Options, *names: str) -> Iterator[Element]:
    """Each element of these names, in any namespace, as it ends; given none, the root.

    An element is emptied once the next is asked for, so only one need be held at a time.
    """
    with closing(_blocks(source, options)) as blocks:
        block = next(blocks, b"").lstrip(b" \t\r\n")
        parser = etree.XMLPullParser(
            events=("end",) if names else (),
            tag=[f"{{*}}{name}" for name in names] or None,
            **SEALED,
        )
        entities = b"<!DOCTYPE" in block.replace(b"\0", b"")
        held, failure = 0, None
        while True:
            try:
                root = parser.feed(block) if block else parser.close()
            except etree.XMLSyntaxError as error:
                failure = Mistake(_cause(error, not block, options))
            for _, element in parser.read_events():
                if failure and (not block or _is_last(element)):
                    break  # the parser closes what was open when it failed
                yield _expanded(element) if entities else element
                element.clear(keep_tail=True)
                before = element.getprevious()
                if before is not None and before.tag == element.tag:
                    element.getparent().remove(before)
                held = 0
            if failure:
                raise failure
            if not block:
                break
            if (held := held + len(block)) > LARGEST_RECORD:
                raise Mistake(too_long("A document in it"))
            block = next(blocks, b"")
    if not names:
        yield _expanded(root) if entities else root


def _blocks(source: Source, options: Options) -> Generator[bytes, None, None]:
    """The file's bytes: as they are if it declares their encoding, else turned into UTF-8."""
    with source.open() as file:
        head = file.read(_BLOCK)
        if options.encoding == "utf-8" or _DECLARED.match(head) or streams.marked_encoding(head):
            yield head
            yield from iter(partial(file.read, _BLOCK), b"")
            return
    with source.open_text(options) as text:
        yield from map(str.encode, iter(partial(text.read, _BLOCK), ""))


def _is_last(element: Element) -> bool:
    chain = (element, *element.iterancestors())
    return not any(one.tail or one.getnext() is not None for one in chain)


def root_of(source: Source, options: Options) -> Element:
    (root,) = elements(source, options)
    return root


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def every(element: Element | None, path: str) -> list[Element]:
    """The elements at a path such as ``head//title``, in any namespace."""
    anywhere = re.sub(r"(^|/)(?=[A-Za-z])", r"\1{*}", path)
    return [] if element is None else element.findall(anywhere)


def first(element: Element | None, *paths: str) -> Element | None:
    return next((found for path in paths for found in every(element, path)), None)


def words_in(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def values(element: Element | None, *paths: str) -> Iterator[str]:
    """The texts at some paths, or the attributes where a path ends in ``/@name``."""
    for path in paths:
        path, _, attribute = path.partition("/@")
        for found in every(element, path):
            if text := found.get(attribute, "").strip() if attribute else words_in(found):
                yield text


def value(element: Element | None, *paths: str) -> str:
    return next(values(element, *paths), "")


def listed(texts: Iterable[str]) -> str | list[str]:
    """One value as itself, and several as a list."""
    distinct = list(dict.fromkeys(filter(None, texts)))
    return distinct[0] if len(distinct) == 1 else distinct


def _expanded(element: Element) -> Element:
    """Write out entities: those that the file declares as plain text, and the standard ones."""
    references = list(element.iter(etree.Entity))
    if not references:
        return element
    subset = element.getroottree().docinfo.internalDTD
    declared = {entity.name: entity.content for entity in subset.iterentities()} if subset else {}
    room = LARGEST_RECORD // 10
    for reference in references:
        name = reference.name
        text = declared[name] if name in declared else html.entities.html5.get(f"{name};")
        if text is None:
            raise Mistake(
                f"The entity &{name}; on line {reference.sourceline} is defined outside the file, "
                "and nothing outside is loaded. Write its text in its place."
            )
        if name in declared and re.search(r"<|&[^\W\d]", text := html.unescape(text)):
            raise Mistake(f"The entity &{name}; holds markup or other entities. Write it out.")
        if (room := room - len(text)) < 0:
            raise Mistake(f"Its entities expand to over {LARGEST_RECORD // 10:,} characters.")
        reference.tail = text + (reference.tail or "")
    etree.strip_elements(element, etree.Entity, with_tail=False)
    return element


def _cause(error: etree.XMLSyntaxError, at_end: bool, options: Options) -> str:
    told = str(error.msg)
    if "amplification" in told or "entity reference loop" in told:
        return "Its entities expand too far."
    if "Excessive depth" in told:
        return "Its XML is nested more than 256 deep."
    if re.search("(?i)huge text|text node too long", told):
        return "It has over 10 MB of text in one element. Split that into paragraphs."
    if re.search("(?i)encoding|not proper UTF-8", told):
        return (
            f"Its bytes are not in the encoding that it declares (or {options.encoding}, if none). "
            "Mend the declaration, or name its encoding with --encoding or in the form."
        )
    if at_end and "Extra content" not in told:
        return f"The file is cut short: {told}."
    return f"This is not well-formed XML: {told}."
