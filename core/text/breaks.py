"""Join words that the printer broke over two lines, with or without a hyphen."""

import re

import numpy as np

from core.arrays import Array, joined, look_up, mask_of, shifted
from core.corpus.corpus import Corpus
from core.text.tokens import Gap, Shape

_NONE, _BARE, _HYPHEN, _SOFT = range(4)
_BREAKS = [
    (_SOFT, re.compile(r"\xad\s*|¬\s+")),
    (_HYPHEN, re.compile(r"[ \t]?[-‐‑⸗=][ \t]*\r?\n\s*")),
    (_BARE, re.compile(r"[ \t]*\r?\n[ \t]*")),
]


def find_joins(corpus: Corpus) -> tuple[Array, list[str]]:
    """The position of each broken word's first half, and the whole word.

    The collection decides: the two halves are one word if it writes them as one more often than
    it writes them side by side within a line.
    """
    vocabulary = corpus.vocabulary
    breaks = np.array([_break_kind(gap) for gap in corpus.separators.text.tolist()], np.uint8)
    letters = (vocabulary.shape != Shape.END) & (vocabulary.shape != Shape.NUMBER)
    seconds = joined(
        [np.flatnonzero(breaks.take(corpus.gaps[s])) + s.start for s in corpus.stretches()]
    )
    a, b = corpus.words[seconds - 1], corpus.words[seconds]
    shouted = (vocabulary.shape[a] == Shape.UPPER) & (vocabulary.shape[b] == Shape.UPPER)
    kinds = breaks[corpus.gaps[seconds]]
    possible = letters[a] & letters[b] & ((vocabulary.shape[b] == Shape.LOWER) | shouted)
    # *s* in *it's* is no half of a word.
    possible &= corpus.kinds(seconds - 1) != Gap.APOSTROPHE
    seconds, kinds = seconds[possible], kinds[possible]

    size = len(vocabulary.keys)
    halves = corpus.keys_at(seconds - 1).astype(np.int64) * size + corpus.keys_at(seconds)
    pairs, pair = np.unique(halves, return_inverse=True)
    left, right = np.divmod(pairs, size)
    keys, counts = vocabulary.keys.tolist(), vocabulary.key_count
    count_of = dict(zip(keys, counts.tolist(), strict=True))
    whole = np.array(
        [
            count_of.get(keys[x] + keys[y], 0)
            for x, y in zip(left.tolist(), right.tolist(), strict=True)
        ]
    )
    hyphened = mask_of(pair[kinds == _HYPHEN], len(pairs))
    apart = _side_by_side(corpus, pairs, (whole > 0) | hyphened, breaks)

    # How often each half stands anywhere but at such a break, and so is a word of its own.
    free_left = counts[left] - np.bincount(left[pair], minlength=size)[left]
    free_right = counts[right] - np.bincount(right[pair], minlength=size)[right]
    by_chance = free_left * (free_right / max(corpus.size, 1))
    both_words = np.minimum(free_left, free_right) > 2 * np.bincount(pair, minlength=len(pairs))
    without_hyphen = whole > 12 * np.maximum(apart, by_chance)
    with_hyphen = np.where(whole + apart > 0, whole >= apart, ~both_words)
    join = np.choose(kinds, [False, without_hyphen[pair], with_hyphen[pair], True]).astype(bool)
    seconds = seconds[join]
    seconds = seconds[seconds - shifted(seconds, -1) != 1] if len(seconds) > 1 else seconds
    halves_of = (vocabulary.printed.take(corpus.words[seconds + at]) for at in (-1, 0))
    return seconds - 1, [x + y for x, y in zip(*halves_of, strict=True)]


def _break_kind(gap: str) -> int:
    return next((kind for kind, pattern in _BREAKS if pattern.fullmatch(gap)), _NONE)


def _side_by_side(corpus: Corpus, pairs: Array, wanted: Array, breaks: Array) -> Array:
    """How often each wanted pair of keys stands within a line, parted by a space or hyphen."""
    vocabulary, size = corpus.vocabulary, len(corpus.vocabulary.keys)
    counts = np.zeros(len(pairs) + 1, np.int64)
    asked, place = pairs[wanted], np.flatnonzero(wanted)
    may_open, may_close = (mask_of(keys, size)[vocabulary.key] for keys in np.divmod(asked, size))
    within_line = (breaks == _NONE) & (corpus.separators.kind >= Gap.SPACE)
    for stretch in corpus.stretches(1 << 21) if len(asked) else ():
        words = corpus.words[stretch]
        near = may_open.take(words[:-1]) & may_close.take(words[1:])
        at = np.flatnonzero(near & within_line.take(corpus.gaps[stretch][1:]))
        codes = vocabulary.key[words[at]].astype(np.int64) * size + vocabulary.key[words[at + 1]]
        counts += np.bincount(
            look_up(asked, place, np.sort(codes), len(pairs)), minlength=len(counts)
        )
    return counts[:-1]
