"""What a word is, and what stands between two words.

A text is a row of words, each with the gap before it. Only words have positions, so
*Coca-Cola* and *O'Brien* are two-word phrases, and gaps and words together give back the text.
"""

import re
import unicodedata
from enum import IntEnum

import regex

# Read by Polars for documents and by ``regex`` for queries; both know this syntax.
_FIRST = r"[[\p{L}\p{Nd}]--[ʼʻ]]"
_REST = r"[[\p{L}\p{Nd}\p{M}]--[ʼʻ]]"
WORD = f"{_FIRST}{_REST}*"
GAP = f"[^{_FIRST}]*"

_WORD = regex.compile(WORD, regex.V1)
_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ꝛ": "r", " ": ""}
)
LONGEST_KEY = 120  # search servers split longer tokens


class Shape(IntEnum):
    END = 0  # the empty word that closes each document
    LOWER = 1
    NUMBER = 2
    TITLE = 3
    UPPER = 4


class Gap(IntEnum):
    STOP = 0  # a question mark, an exclamation mark, a blank line or a document's start
    DOT = 1  # ends a sentence or an abbreviation
    OTHER = 2
    OPEN = 3
    COMMA = 4
    AMPERSAND = 5
    SPACE = 6
    APOSTROPHE = 7
    HYPHEN = 8


_GAPS = {
    Gap.STOP: r"|.*(?:[?!•\f]|\n[ \t\r]*\n).*",
    Gap.SPACE: r"\s+",
    Gap.HYPHEN: r"[-‐‑\xad¬]\s*",
    Gap.APOSTROPHE: r"['’‘ʼʻ`´]",
    Gap.COMMA: r"\s*,\s*",
    Gap.AMPERSAND: r",?\s*&\s*",
    Gap.DOT: r"[^,;]*\.[^,;]*",
    Gap.OPEN: r"\s*[(\[]\W*",
    Gap.OTHER: r".*",
}
_FIRST_GAP = re.compile("|".join(f"({pattern})" for pattern in _GAPS.values()), re.DOTALL)
_KINDS = dict(enumerate(_GAPS, 1))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def keys_of(text: str) -> list[str]:
    return [fold(word) for word in words_of(text)]


def key_of(text: str) -> str:
    """A name or phrase as one key: its words' keys, with spaces between."""
    return " ".join(keys_of(text))


def unaccented(word: str) -> str:
    """A word without accents, ligatures or long s, in its own case."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word)
    return "".join(c for c in letters if not "\u0300" <= c <= "\u036f").translate(_LETTERS)


def fold(word: str) -> str:
    """The key under which a word is found: blind to case, accents, ligatures and long s."""
    if word.isascii():
        return word.lower()[:LONGEST_KEY]
    return unaccented(unaccented(word).casefold())[:LONGEST_KEY]


def shape_of(word: str) -> Shape:
    if not word:
        return Shape.END
    if word[0].isdigit():
        return Shape.NUMBER
    if not word[0].isupper():
        return Shape.LOWER
    return Shape.UPPER if len(word) > 1 and word.isupper() else Shape.TITLE


def kind_of(gap: str) -> Gap:
    gap = gap if len(gap) < 60 else gap[:30] + gap[-30:]
    match = _FIRST_GAP.fullmatch(gap)
    assert match and match.lastindex
    return _KINDS[match.lastindex]
