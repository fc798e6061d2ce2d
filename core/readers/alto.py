"""ALTO: the words of a scanned page, in lines and blocks."""

from dataclasses import dataclass, field

from core.readers.markup import Element, elements
from core.readers.prose import paragraphs
from core.readers.record import Options, Record, Records, Source, known

_HYPHENS = ("-", "¬", "\xad", "‐", "⸗")


@dataclass
class Sheet:
    """The words of an ALTO file, each with the white space after it."""

    words: list[str] = field(default_factory=list)
    spans: dict[str, range] = field(default_factory=dict)  # the words of each element with an id


def read(source: Source, options: Options) -> Records:
    texts, numbers = [], []
    for page in elements(source, options, "Page"):
        _gather(page, sheet := Sheet(), len(page.tag) - len("Page"))
        texts.append("".join(sheet.words).strip())
        numbers.append(page.get("PRINTED_IMG_NR"))
    yield Record(paragraphs(texts), metadata=known(page=len(numbers) == 1 and numbers[0]))


def sheet_of(source: Source, options: Options) -> Sheet:
    sheet = Sheet()
    for page in elements(source, options, "Page"):
        _gather(page, sheet, len(page.tag) - len("Page"))
    return sheet


def _gather(element: Element, sheet: Sheet, namespace: int) -> None:
    """A broken word stays as printed, with its hyphen and line break: repair joins it."""
    words, start = sheet.words, len(sheet.words)
    for child in element:
        name = child.tag[namespace:]
        if name == "String":
            word = child.get("CONTENT", "").strip()
            sheet.spans[child.get("ID")] = range(len(words), len(words) + bool(word))
            if word:
                broken = child.get("SUBS_TYPE") == "HypPart1"
                words.append(_broken(word) if broken else word + " ")
        elif name == "HYP":
            if len(words) > start:
                words[-1] = _broken(words[-1].rstrip())
        elif name != "SP":
            _gather(child, sheet, namespace)
    ending = {"TextLine": "\n", "TextBlock": "\n\n"}.get(element.tag[namespace:])
    if ending and len(words) > start:
        words[-1] = words[-1].rstrip() + ending
    sheet.spans[element.get("ID")] = range(start, len(words))


def _broken(word: str) -> str:
    return word + ("\n" if word.endswith(_HYPHENS) else "-\n")
