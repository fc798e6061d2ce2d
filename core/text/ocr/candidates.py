"""For each printed form, the few words that it may be a misreading of."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Array, distinct, joined, mask_of
from core.text.ocr.channel import LONG_S, MOST_EDITS, align
from core.text.ocr.hashing import POWERS, Index
from core.text.ocr.letters import ALPHABET, CAPITALS, LAST_S, LOWER, by_length, lengths_of

MOST_CANDIDATES = 3
USUAL_NOISE = 0.15
# Misreadings come in clumps: a word with one is likelier than others to have a second.
CLUMPING = 1.8

_OUTLINES = ["aeoc0", "iltfrjs1*", "nuhbm", "vyw", "gqp", "d", "k", "x", "z"]
_OUTLINE = np.array(
    [
        1 + next((n for n, alike in enumerate(_OUTLINES) if c.lower() in alike), len(_OUTLINES))
        for c in ALPHABET
    ],
    np.uint8,
)
# Wide letters as strokes, so that *m* and *rn*, or *h* and *li*, come to the same.
_STROKES = {"m": "iii", "w": "vv", "d": "ci", "k": "ic"} | dict.fromkeys("nuhb", "ii")
_SPELLED = [[_OUTLINE[ALPHABET.index(s)] for s in _STROKES.get(c.lower(), c)] for c in ALPHABET]
_STROKE_HASH = np.array([POWERS[: len(s)] @ np.array(s[::-1], np.uint64) for s in _SPELLED])
_STROKE_SHIFT = POWERS[[len(strokes) - 1 for strokes in _SPELLED]]
_WITHOUT_F = np.where(ALPHABET.index("f") == LOWER, ALPHABET.index("s"), LOWER)
_LONGEST_BY_LETTERS, _SHORTEST_BY_OUTLINE = 6, 6
_RANK = np.uint64((1 << 20) - 1)  # the bits of a key that hold its word
_MOST_PER_KEY = 6
# In log odds: how far a candidate may trail the form, and a better candidate.
_LEAST_ODDS = -4.0
_UNLIKE_LETTER = 1.5
_ROUGH_SPREAD = 7.0
_WIDEST_SPREAD = 4.0


class Candidates(NamedTuple):
    """Form ``form[i]`` may be target ``target[i]``, misread by the edits ``edits[:, i]``."""

    form: Array
    target: Array
    edits: Array
    prior: Array  # the log probability of the target in the form's case, with clumping

    @classmethod
    def joined(cls, parts: Iterable["Candidates"]) -> Self:
        none = np.empty(0, np.int32)
        empty = cls(none, none, np.empty((MOST_EDITS, 0), np.int32), np.empty(0, np.float32))
        return cls(*(np.concatenate(c, axis=-1) for c in zip(empty, *parts, strict=True)))

    def take(self, rows: Array) -> Self:
        return type(self)(*(column.take(rows, axis=-1) for column in self))


def telling(words: list[str], rows: Array, listed: Array) -> Array:
    """The forms that could be *plain misreadings*: of a listed word, by alike shapes alone.

    Those tell noisy OCR from text that is only old, foreign or full of formulae. So a listed
    word, a very short one, an acronym and a word with an accent are never counted.
    """
    long_enough = (rows[:, 2] > 0) & ((rows[:, 1] < CAPITALS) | (rows[:, 5] > 0))
    return ~listed & long_enough & np.fromiter(map(str.isascii, words), bool, len(words))


class Targets:
    """The words that a repair may give, found by their letters or their outline.

    An outline puts alike letters together, and so does a spelling in strokes, so they survive
    any number of the commonest misreadings. One further edit of any kind is found by blanking
    one or two letters.
    """

    def __init__(self, rows: Array, rates: Array, capitalised: Array) -> None:
        self.rows, self.lengths = rows, lengths_of(rows)
        self.log_rates = np.log(rates).astype(np.float32)
        share = np.clip(capitalised, 0.03, 0.97)
        self.in_case = np.log([1 - share, share]).astype(np.float32).T.ravel()
        self.letter_sets = np.zeros(len(rows), np.uint32)
        keys = []
        rank = np.empty(len(rows), np.uint64)
        commonest = np.argsort(-rates, kind="stable")
        rank[commonest] = np.arange(len(rows))
        for numbers, letters in by_length(rows):
            letters = np.where(letters == LAST_S, ALPHABET.index("s"), letters)
            self.letter_sets[numbers] = _letter_sets(letters)
            keys.append((_keys(letters, meant=True) | rank[numbers]).ravel())
        ordered = distinct(joined(keys, np.uint64))
        hashes = ordered & ~_RANK
        kept = _leading(hashes, _MOST_PER_KEY)
        self.index = Index(hashes[kept])
        self.owners = commonest.astype(np.int32).take((ordered[kept] & _RANK).view(np.int64))

    def prior(self, target: Array, capital: Array) -> Array:
        return self.log_rates.take(target) + self.in_case.take(2 * target + capital)

    def search(self, rows: Array, own: Array, scores: Array) -> Candidates:
        """The best targets for each row, in order of row and then of merit.

        ``own`` is the log probability that a row is right as printed, and ``scores`` that of each
        edit. A target with no hope against the row itself, or against a better one, is left out.
        """
        parts = []
        for numbers, letters in by_length(rows, 1 << 12):
            part = self._search(letters, own[numbers], scores)
            parts.append(part._replace(form=numbers[part.form]))
        found = Candidates.joined(parts)
        return found.take(np.argsort(found.form, kind="stable"))

    def _near(self, letters: Array, own: Array) -> tuple[Array, Array]:
        """The pairs of column and target that share a key, and are worth aligning."""
        count = letters.shape[1]
        keys = _keys(letters, meant=False)
        asked, rows = self.index.matches(keys.ravel())
        form, target = np.tile(np.arange(count), len(keys)).take(asked), self.owners.take(rows)
        # Each letter that only one of the two words has takes at least half an edit.
        unlike = np.bitwise_count(_letter_sets(letters).take(form) ^ self.letter_sets.take(target))
        hope = self.log_rates.take(target) - unlike * np.float32(_UNLIKE_LETTER)
        least = own + np.float32(_LEAST_ODDS + _ROUGH_SPREAD)
        np.maximum.at(least, form, hope)
        at = np.flatnonzero(hope > (least - np.float32(_ROUGH_SPREAD)).take(form))
        codes = distinct(form.take(at) << 32 | target.take(at))
        return codes >> 32, codes & 0xFFFFFFFF

    def _search(self, letters: Array, own: Array, scores: Array) -> Candidates:
        size, count = letters.shape
        form, target = self._near(letters, own)
        edits = np.zeros((max(size, MOST_EDITS), len(form)), np.int32)
        lengths = self.lengths.take(target)
        for length in range(max(size - 1, 1), size + 2):
            at = np.flatnonzero(lengths == length)
            if len(at):
                true = np.ascontiguousarray(self.rows.take(target[at], axis=0)[:, :length].T)
                steps = align(true, letters.take(form[at], axis=1), scores)
                edits[: len(steps), at] = steps
        number = (edits > 0).sum(axis=0)
        # A misread first letter says nothing of the word's case.
        prior = np.where(
            edits[0] > 0,
            self.log_rates.take(target) - np.float32(0.7),
            self.prior(target, letters[0].take(form) >= CAPITALS),
        )
        prior += (number - 1).astype(np.float32) * np.float32(CLUMPING)
        total = prior + scores.take(edits).sum(axis=0)
        allowed = (number > 0) & (number <= min(MOST_EDITS, size // 2 + 1))
        at = np.flatnonzero(allowed & (total > own.take(form) + _LEAST_ODDS))
        # A form that long s explains is not also misread: *fhew* is *shew*, and never *show*.
        long_s = (edits[:, at] == LONG_S).sum(axis=0)
        explained = mask_of(form[at[long_s == number[at]]], count)[form[at]]
        at = at[~explained | (long_s == 0) | (long_s == number[at])]
        best = np.full(count, -np.inf, np.float32)
        np.maximum.at(best, form[at], total[at])
        at = at[total[at] > best[form[at]] - _WIDEST_SPREAD]
        at = at[np.lexsort((-total[at], form[at]))]
        at = at[_leading(form[at], MOST_CANDIDATES)]
        return Candidates(
            form[at],
            target[at].astype(np.int32),
            np.sort(edits[:, at], axis=0)[: -MOST_EDITS - 1 : -1],
            prior[at],
        )


def _leading(ordered: Array, most: int) -> Array:
    """True for the first few of each run of equal values."""
    leading = np.ones(len(ordered), bool)
    leading[most:] = ordered[most:] != ordered[:-most]
    return leading


def _letter_sets(letters: Array) -> Array:
    return np.bitwise_or.reduce(np.uint32(1) << LOWER.take(letters), axis=0)


def _keys(letters: Array, meant: bool) -> Array:
    """The hashes under which each column is filed, or looked for. Their last bits are free."""
    size, outline = len(letters), _OUTLINE.take(letters) + np.uint8(64)
    strokes = np.zeros((1, letters.shape[1]), np.uint64)
    for letter in letters:
        strokes = strokes * _STROKE_SHIFT.take(letter) + _STROKE_HASH.take(letter)
    spellings = (outline, _WITHOUT_F.take(letters))
    keys = [
        strokes,
        *((s * POWERS[100 : size + 100, None]).sum(0, keepdims=True) for s in spellings),
    ]
    if size <= _LONGEST_BY_LETTERS + meant:
        keys.extend(_blanked(LOWER.take(letters), meant))
    if size >= _SHORTEST_BY_OUTLINE - meant:
        keys.extend(_blanked(outline, meant))
    return np.concatenate(keys) & ~_RANK


def _blanked(letters: Array, meant: bool) -> Iterator[Array]:
    """Hashes of what stands before and after a blank, and of the blank's width in either word."""
    size = len(letters)
    before, after = np.zeros((2, size + 1, letters.shape[1]), np.uint64)
    for place in range(size):
        before[place + 1] = before[place] + letters[place] * POWERS[place + 1]
        after[-place - 2] = after[-place - 1] + letters[-place - 1] * POWERS[place + 64]
    for kind, widths in enumerate([(1, 1), (2, 1), (1, 2)]):
        width = widths[meant]
        yield before[:-width] + after[width:] + POWERS[128 + kind]
