"""Words as rows of letter codes, and how much such a row looks like an English word."""

import string
from functools import cache

import numpy as np

from core.arrays import Array
from core.text.ocr.wordlist import english
from core.text.tokens import unaccented

LONGEST = 20
# Code 0 pads a row. MARK is what stood between the two halves of a word.
ALPHABET = "\0" + string.ascii_lowercase + string.ascii_uppercase + string.digits + "*?"
CAPITALS, DIGITS, MARK, FOREIGN = (ALPHABET.index(first) for first in "A0*?")
SEEN = len(ALPHABET)
# What was meant is in lower case, and has a code for the last s of a word, which is never long.
LAST_S = 27
MEANT = 28
LOWER = np.array([ALPHABET.index(c.lower()) if c.isalpha() else 0 for c in ALPHABET], np.uint8)

LIGATURES = str.maketrans(
    {"ſ": "s", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
)

_ODD_CHARACTER = -5.0


@cache
def _codes() -> Array:
    plain = (unaccented(chr(point)) for point in range(0x250))
    codes = [ALPHABET.find(c) if len(c) == 1 else -1 for c in plain]
    return np.array([FOREIGN if code < 0 else code for code in [*codes, -1]], np.uint8)


def encode(words: list[str]) -> Array:
    """A row for each word. One that is too long, or not in the Latin alphabet, is left empty."""
    points = np.array(words, f"U{LONGEST + 1}").view(np.uint32).reshape(-1, LONGEST + 1)
    rows = _codes().take(points, mode="clip")
    rows[rows[:, -1] > 0] = 0
    rows[np.flatnonzero(rows.ravel() == FOREIGN) // (LONGEST + 1)] = 0
    return rows


def suspect_rows(words: list[str]) -> Array:
    """The letters of each word that may be a misreading. Numbers, such as *4th*, have none."""
    rows = encode([word if word.isascii() else word.translate(LIGATURES) for word in words])
    digit = (rows >= DIGITS) & (rows < MARK)
    digits = np.bincount(np.flatnonzero(digit) // (LONGEST + 1), minlength=len(rows))
    letters = lengths_of(rows) - digits
    rows[(digits >= letters) | (digit[:, 0] & (letters < 3))] = 0
    return rows


def lengths_of(rows: Array) -> Array:
    return rows.argmin(axis=1)


def by_length(rows: Array, most: int = 1 << 14) -> list[tuple[Array, Array]]:
    """Batches of words of one length: their numbers, and their letters with a word to a column."""
    lengths, batches = lengths_of(rows), []
    for length in range(1, LONGEST + 1):
        numbers = np.flatnonzero(lengths == length)
        for first in range(0, len(numbers), most):
            batch = numbers[first : first + most]
            batches.append((batch, np.ascontiguousarray(rows[batch, :length].T)))
    return batches


def likeness(rows: Array) -> Array:
    """The log probability that a new word is spelled so, by the word list's letter trigrams.

    A digit, a mark or a capital after a small letter counts against it.
    """
    scores = np.zeros(len(rows), np.float32)
    for numbers, letters in by_length(rows):
        capital = (letters >= CAPITALS) & (letters < DIGITS)
        odd = (letters >= DIGITS).sum(axis=0) + (capital[1:] & ~capital[:-1]).sum(axis=0)
        scores[numbers] = _trigram_scores().take(_trigrams(letters)).sum(0) + odd * _ODD_CHARACTER
    return scores


def _trigrams(letters: Array) -> Array:
    padded = np.pad(LOWER.take(letters), ((2, 1), (0, 0))).astype(np.int32)
    return (padded[:-2] * MEANT + padded[1:-1]) * MEANT + padded[2:]


@cache
def _trigram_scores() -> Array:
    batches = by_length(encode(english().words.to_list()))
    found = np.concatenate([_trigrams(letters).ravel() for _, letters in batches])
    triples = np.bincount(found, minlength=MEANT**3).reshape(MEANT, MEANT, MEANT)
    pairs = triples.sum(axis=0) + 1
    smoothed = triples + 10 * pairs / pairs.sum(axis=1, keepdims=True)
    return np.log(smoothed / smoothed.sum(axis=2, keepdims=True)).astype(np.float32).ravel()
