"""Find the halves of broken words: over two lines, with or without a hyphen, or within a line."""

import re
from enum import IntEnum

import numpy as np

from core.arrays import Array, mask_of
from core.storage import Strings
from core.text.ocr.forms import Forms
from core.text.ocr.hashing import hash_joined
from core.text.ocr.passages import Passages
from core.text.ocr.wordlist import english
from core.text.tokens import Shape


class Break(IntEnum):
    NONE = 0
    APOSTROPHE = 1
    MARK = 2  # a letter read as punctuation: *ev?ning*
    SPACE = 3
    DASH = 4  # a hyphen within a line
    LINE = 5
    HYPHEN = 6  # one before a line end, or before the space that a line end has become
    SOFT = 7


# A group for each kind, in order.
_BREAK = re.compile(
    r"(['’‘ʼʻ`´])"
    r"|([^\s\-‐‑–—\xad¬'’]{1,2})"
    r"|( )"
    r"|([-‐‑])"
    r"|(['.]?[ \t]*\r?\n[ \t]*)"
    r"|([ \t]?[-‐‑⸗=][^\w\n]{0,2}\r?\n[^\w\n]{0,3}\s*|[-‐‑⸗][ \t]+(?:\| )?)"
    r"|([\xad¬]\s*)"
)
# The share of each kind that cuts a word, before a passage has shown its habits.
_USUAL_SHARE = np.zeros(len(Break))
_USUAL_SHARE[[Break.SPACE, Break.DASH, Break.LINE]] = 0.0005, 0.001, 0.05
_USUAL_WEIGHT = 10
_SURE_ODDS, _HYPHEN_ODDS = 1000, 0.5
_PLACES_TO_CUT = 3
_COMMON_WORD, _FUNCTION_WORD = 1e-5, 1e-3


def break_kinds(gaps: Strings) -> Array:
    found = map(_BREAK.fullmatch, gaps.tolist())
    return np.array([match.lastindex if match else Break.NONE for match in found], np.uint8)


def find_breaks(forms: Forms, text: Passages, kinds: Array) -> Array:
    """The places of second halves. ``kinds`` is the ``Break`` before each place.

    Only noisy passages are searched within their lines. Halves with a mark between them are only
    offered: they are one word if a correction for them is found.
    """
    words = text.forms
    noisy = text.noisy(text.total(forms.telltale), forms.englishness)
    tried = kinds[1:] >= Break.LINE
    if noisy.any():
        common = (forms.listed & (forms.rates > _COMMON_WORD)).take(words)
        tried |= (
            text.each_place(noisy)[1:] & (kinds[1:] >= Break.MARK) & ~(common[:-1] & common[1:])
        )
    at = np.flatnonzero(tried & (words[:-1] > 0) & (kinds[:-1] != Break.APOSTROPHE)) + 1
    marked = kinds.take(at) == Break.MARK
    at, marks = at[~marked], at[marked]
    passage = text.holding(at)
    at = at[_are_one(forms, words.take(at - 1), words.take(at), kinds.take(at), passage, noisy)]
    at = at[np.diff(at, prepend=-1) > 1]

    marks = marks[_in_one_case(forms, words[marks - 1], words[marks])]
    taken = mask_of(np.concatenate([at - 1, at + 1]), len(words) + 1)
    marks = marks[~taken[marks] & (np.diff(marks, prepend=-1) > 1)]
    return np.sort(np.concatenate([at, marks]))


def _are_one(forms: Forms, a: Array, b: Array, kinds: Array, passage: Array, noisy: Array) -> Array:
    """Two halves are one word if that word, cut here, is likelier than the two side by side.

    How often a line end or a space cuts a word is learned for each passage from its sure cases.
    A hyphen at a line's end is taken at its word even if the whole is unknown, unless both
    halves are words by themselves.
    """
    habit = passage * len(Break) + kinds
    breaks = np.bincount(habit)
    hashes = hash_joined(forms.hashes.take(a), forms.sizes.take(a), forms.hashes.take(b))
    whole = forms.model.attested_rate(hashes)
    tried = np.flatnonzero((whole > 0) | (kinds >= Break.HYPHEN))
    a, b, kinds, whole, habit, hashes = (x[tried] for x in (a, b, kinds, whole, habit, hashes))
    hyphen, both_listed = kinds == Break.HYPHEN, forms.listed[a] & forms.listed[b]

    odds = whole / _side_by_side(forms, a, b, (kinds == Break.SPACE) & ~both_listed)
    odds[(kinds < Break.LINE) & (english().rate(hashes) == 0)] = 0
    odds[(kinds < Break.HYPHEN) & (forms.sizes[a] + forms.sizes[b] < 4)] = 0
    # A capital after a hyphen may be misread, but is more often that of *Anglo-Saxon*.
    one_case, letters = _in_one_case(forms, a, b), _is_word(forms, a) & _is_word(forms, b)
    odds *= np.where(one_case, 1, (hyphen & letters) / _SURE_ODDS)
    sure = np.bincount(habit, odds > _SURE_ODDS, len(breaks))[habit]
    share = (sure + _USUAL_WEIGHT * _USUAL_SHARE[kinds]) / (breaks[habit] + _USUAL_WEIGHT)
    likelier = np.where(hyphen, odds > _HYPHEN_ODDS, odds * share > _PLACES_TO_CUT)

    ending = ~forms.listed[b] | (forms.rates[a] == 0) | (noisy[passage[tried]] & ~both_listed)
    unknown = hyphen & one_case & (whole == 0) & ending & (forms.rates[b] < _FUNCTION_WORD)
    return tried[likelier | unknown | ((kinds == Break.SOFT) & letters)]


def _is_word(forms: Forms, numbers: Array) -> Array:
    return (forms.shape[numbers] != Shape.END) & (forms.shape[numbers] != Shape.NUMBER)


def _in_one_case(forms: Forms, a: Array, b: Array) -> Array:
    shouted = (forms.shape[a] == Shape.UPPER) & (forms.shape[b] == Shape.UPPER)
    return shouted | (_is_word(forms, a) & (forms.shape[b] == Shape.LOWER))


def _side_by_side(forms: Forms, a: Array, b: Array, doubtful: Array) -> Array:
    """The probability of two words in a row.

    This very pair may have been counted, and ``doubtful`` ones as often as they were broken so.
    """
    count = np.maximum(forms.model.together(forms.hashes[a], forms.hashes[b]) - 1, 0)
    count[doubtful] /= 20
    association = forms.model.association(count, forms.rates[a], forms.rates[b])
    return np.exp(forms.own[a] + forms.own[b], dtype=np.float64) * association + 1e-60
