"""Find the files that deliver one page in several ways, and keep the best of each."""

import re
from collections import Counter
from collections.abc import Iterable

from core.readers import formats, naming
from core.readers.reading import as_given
from core.readers.record import Options, Record
from core.readers.walking import File

_FORMAT_WORDS = (
    "alto|page|pagexml|hocr|tei|txt|text|texts|plaintext|fulltext|html|docx|pdf|pdfs|ocr|xml"
)
_FORMAT_FOLDER = re.compile(rf"(?<=/)(?:{_FORMAT_WORDS})/")
_FORMAT_TAIL = re.compile(
    r"(?:[._-](?:alto|hocr|tei|txt|text|ocr|djvu|mets)|\.(?:page|warc|wet))+$"
)
_ORDER = (*formats.SINGLE, "warc")
# Once this many pairs of two formats have proved the same, and none different, names are trusted.
_PROOFS = 20


def key_of(file: File) -> str:
    """The same for ``alto/0001.xml``, ``txt/0001.txt`` and ``0001_text.pdf``."""
    name = naming.stem(file.place).lower()
    if page := naming.chronicling_page(name):
        return naming.page_id(**page)
    return _FORMAT_TAIL.sub("", _FORMAT_FOLDER.sub("", name))


def without_doubles(files: Iterable[File], listed: Iterable[File], options: Options) -> list[File]:
    """Leave out the lesser forms of each page, and all forms of those that a METS file lists.

    Outside OCR deliveries a shared name is not proof (``letter.txt``, ``letter.docx``), so their
    words are compared.
    """
    listed_keys = set(map(key_of, listed))
    groups: dict[str, list[File]] = {}
    for file in files:
        groups.setdefault(key_of(file), []).append(file)
    proofs: Counter[tuple[str, str]] = Counter()
    doubted = set()

    def same(best: File, other: File) -> bool:
        pair = best.format, other.format
        if "warc" in pair:
            return pair == ("warc", "warc")
        trusted = best.format in formats.OCR or (proofs[pair] >= _PROOFS and pair not in doubted)
        if trusted and best.format != other.format:
            return True
        a, b = _text(best, options), _text(other, options)
        if a is None:  # it will be refused, and is to be mended rather than stood in for
            return True
        if b is None:  # a PDF beside a text is often the scan, with no text layer
            return other.format == "pdf"
        if not alike(a, b):
            doubted.add(pair)
            return False
        proofs[pair] += 1
        return True

    kept = []
    for key, group in groups.items():
        if key not in listed_keys:
            best, *others = sorted(group, key=_preference)
            kept += [best, *(other for other in others if not same(best, other))]
    return kept


def _preference(file: File) -> tuple[int, bool, str]:
    return _ORDER.index(file.format), ".wet" in file.name, file.name


def _text(file: File, options: Options) -> str | None:
    record = next(as_given(file.source(), options), None)
    return record.text if isinstance(record, Record) else None


def alike(one: str, other: str) -> bool:
    """Whether two texts are versions of one: each has half of the other's longer words."""
    a, b = (set(re.findall(r"\w{4,}", text.lower()) or text.split()) for text in (one, other))
    return len(a & b) * 2 >= max(len(a), len(b))
