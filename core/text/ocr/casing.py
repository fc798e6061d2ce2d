"""Write a repaired word in the case in which it was printed."""

from enum import IntEnum

import numpy as np

from core.arrays import Array
from core.text.ocr.letters import ALPHABET, CAPITALS, DIGITS, LOWER

# Capitals that small letters are often taken for: *Iast*, *Bald*.
_FALSE_CAPITALS = [ALPHABET.index(letter) for letter in "BHIJU"]


class Case(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2


def case_of(rows: Array) -> Array:
    """A word is in capitals if most of its letters are."""
    capital = (rows >= CAPITALS) & (rows < DIGITS)
    capitals = capital.sum(axis=1, dtype=np.uint8)
    small = ((rows > 0) & (rows < CAPITALS)).sum(axis=1, dtype=np.uint8)
    upper = capitals > small + 1
    return np.where(upper, Case.UPPER, capital[:, 0]).astype(np.uint8)


def case_of_repair(case: Array, seen: Array, meant: Array, named: Array, opening: Array) -> Array:
    """The printed case, unless the first letter was misread.

    ``seen`` and ``meant`` are first letters. ``named`` tells the words that usually have a
    capital, and ``opening`` the places that follow a stop.
    """
    capital = named | ((case == Case.TITLE) & (opening | ~np.isin(seen, _FALSE_CAPITALS)))
    return np.where((LOWER.take(seen) == meant) | (case == Case.UPPER), case, capital)


def written(word: str, case: int) -> str:
    if case == Case.LOWER and word != "i":
        return word
    if case == Case.UPPER:
        return word.upper()
    return "Mc" + word[2:].capitalize() if word.startswith("mc") else word.capitalize()
