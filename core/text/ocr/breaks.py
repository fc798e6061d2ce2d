"""Join the halves of broken words: over two lines, with or without a hyphen, or within a line."""

import re

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus
from core.text.ocr.forms import Forms
from core.text.ocr.hashing import hash_joined
from core.text.ocr.model import RepairModel
from core.text.ocr.passages import Passages
from core.text.ocr.wordlist import english
from core.text.tokens import Gap, Shape

_NONE, _SPACE, _DASH, _LINE, _HYPHEN, _SOFT = range(6)
_BREAKS = [
    (_SOFT, re.compile(r"[\xad¬]\s*")),
    (_HYPHEN, re.compile(r"[ \t]?[-‐‑⸗=][^\w\n]{0,2}\n[^\w\n]{0,3}|[-‐‑⸗][ \t]+(?:\| )?")),
    (_LINE, re.compile(r"['.]?[ \t]*\r?\n[ \t]*")),
    (_DASH, re.compile(r"[-‐‑]")),
    (_SPACE, re.compile(r" ")),
]
# For each kind of break, the share that cut a word before the passage has shown its habits.
_USUAL = np.array([0, 0.0005, 0.001, 0.05, 0.9, 1])
_HABIT_WEIGHT = 10
_SURE = 1000
HYPHEN_ODDS = 0.5
PLACES = 3
_COMMON = 1e-3


class Breaks:
    """Two halves are one word if that word, cut here, is likelier than the two side by side.

    How often a line end or a space cuts a word is learned for each passage from its sure cases.
    """

    def __init__(self, model: RepairModel, corpus: Corpus, forms: Forms) -> None:
        vocabulary = corpus.vocabulary
        self.model, self.forms, self.shape = model, forms, vocabulary.shape
        self.hashes, self.listed, self.rates = forms.hashes, forms.listed, forms.rates
        self.bytes = (np.diff(vocabulary.keys.starts) - 1)[vocabulary.key]
        self.kinds = np.array([_kind(gap) for gap in corpus.separators.text.tolist()], np.uint8)
        self.apostrophe = corpus.separators.kind == Gap.APOSTROPHE

    def find(self, text: Passages) -> Array:
        """The places of the second halves. Only noisy passages are searched within their lines."""
        words, gaps, kinds = text.forms, text.gaps, self.kinds.take(text.gaps)
        noisy = text.noisy(text.total(self.forms.telltale), self.forms.englishness)
        at = np.flatnonzero(kinds > text.each_place(np.where(noisy, _NONE, _DASH).astype(np.uint8)))
        at = at[at > 0]
        a, b, kinds = words.take(at - 1), words.take(at), kinds.take(at)
        habit = text.holding(at)
        habit = habit * len(_USUAL) + kinds
        breaks = np.bincount(habit)
        whole = self.model.rate(self._whole(a, b))
        tried = np.flatnonzero((whole > 0) | (kinds >= _HYPHEN))
        tried = tried[self._may_be_halves(a[tried], b[tried], kinds[tried], whole[tried])]
        # *s* in *it's* is no half of a word.
        tried = tried[~self.apostrophe.take(gaps.take(at[tried] - 1))]
        at, a, b, kinds, whole, habit = (x[tried] for x in (at, a, b, kinds, whole, habit))

        both_listed = self.listed[a] & self.listed[b]
        odds = whole / self._apart(a, b, (kinds == _SPACE) & ~both_listed)
        # Within a line, only a listed word is evidence enough.
        inside = np.flatnonzero(kinds < _LINE)
        odds[inside] *= english().rate(self._whole(a[inside], b[inside])) > 0
        odds[(self.bytes[a] + self.bytes[b] < 4) & (kinds < _HYPHEN)] = 0
        odds[(self.shape[b] == Shape.TITLE)] /= _SURE
        sure = np.bincount(habit, odds > _SURE, len(breaks))[habit]
        share = (sure + _HABIT_WEIGHT * _USUAL[kinds]) / (breaks[habit] + _HABIT_WEIGHT)
        # A word can be cut in several places, and this is one.
        join = np.where(kinds == _HYPHEN, odds > HYPHEN_ODDS, odds * share > PLACES)
        ending = ~self.listed[b] | (noisy[habit // len(_USUAL)] & ~both_listed)
        unknown = (kinds == _HYPHEN) & (whole == 0) & ending & (self.rates[b] < _COMMON)
        at = at[join | unknown | (kinds == _SOFT)]
        return at[np.diff(at, prepend=-1) > 1]

    def _whole(self, a: Array, b: Array) -> Array:
        return hash_joined(self.hashes.take(a), self.bytes.take(a), self.hashes.take(b))

    def _may_be_halves(self, a: Array, b: Array, kinds: Array, whole: Array) -> Array:
        first, second = self.shape[a], self.shape[b]
        letters = (first != Shape.END) & (first != Shape.NUMBER)
        shouted = (first == Shape.UPPER) & (second == Shape.UPPER)
        misread = (second >= Shape.TITLE) & (kinds >= _HYPHEN) & ((whole > 0) | (kinds == _SOFT))
        return letters & ((second == Shape.LOWER) | shouted | misread)

    def _apart(self, a: Array, b: Array, doubtful: Array) -> Array:
        """The probability of two words side by side.

        This very pair may have been counted, and so may others that are as broken as it is.
        """
        count = np.maximum(self.model.together(self.hashes[a], self.hashes[b]) - 1, 0)
        count *= np.where(doubtful, 0.05, 1)
        association = self.model.association(count, self.rates[a], self.rates[b])
        return np.exp(self.forms.own[a] + self.forms.own[b], dtype=np.float64) * association + 1e-60


def _kind(gap: str) -> int:
    return next((kind for kind, pattern in _BREAKS if pattern.fullmatch(gap)), _NONE)
