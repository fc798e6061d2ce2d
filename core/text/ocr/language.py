"""Tell English from other languages, by how many of its commonest words are near."""

import numpy as np

from core.arrays import Array
from core.storage import Strings
from core.text.ocr.hashing import hash_words
from core.text.ocr.letters import CAPITALS

# *a*, *in*, *an* and *on* are words of too many languages.
_SIGNS = "the of and to that is was for with by it be at from this which are were his her he she"
_SIGNS += " had has have not but their they been will would or we you who"
# English prose has one such word in three. Badly read English still has one in this many.
ONE_IN = 5


def englishness(rows: Array, hashes: Array) -> Array:
    """What each word says for English. Names and numbers say nothing.

    The sum over English text is positive, and over other text nearly -1 a word.
    """
    sign = np.isin(hashes, hash_words(Strings.of(_SIGNS.split())))
    small = (rows[:, 0] < CAPITALS) & (rows[:, 1] > 0)
    return (sign * ONE_IN - small).astype(np.int8)
