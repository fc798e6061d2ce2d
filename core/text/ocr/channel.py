"""The ways a word is misread, and how likely each is.

An *edit* reads one letter as another or as two, reads two as one, or adds or drops a letter.
Its *rate* is its probability, at each chance it has, in a text with one edit to a word.
Edit 0 is a letter read rightly.
"""

from functools import cache
from itertools import permutations

import numpy as np

from core.arrays import Array, offsets
from core.text.ocr.letters import (
    ALPHABET,
    LAST_S,
    LOWER,
    MARK,
    MEANT,
    SEEN,
    by_length,
    encode,
    lengths_of,
)
from core.text.ocr.wordlist import english

MOST_EDITS = 4

# Shapes that are alike in worn type. The collection's own misreadings soon outweigh these.
_ALIKE = "eoc ea ao as un nh hb hk il1 It lI iI ltf ij rt ri vy vw gq mn ou au an o0 s5 s8 g9"
_ALIKE_CAPITALS = "EFK BRH HNM OCGQD ILT1 IJ UV VY PF S8 S5 O0 B8"
_LOOK_LIKE = "m:rn m:in m:ni m:ra m:nr m:iu h:li h:ii h:ti h:lr n:ii n:ri n:il u:ii u:li u:il"
_LOOK_LIKE += " d:cl d:il d:tl w:vv b:li b:lj k:lc k:lt h:Il h:II r:Il b:Il w:VV"
_LOOK_LIKE += " h:l* n:i* n:r* u:i* d:*l y:*v"
_ALIKE_RATE, _HIGHEST_RATE = 0.02, 2.0
_PRIOR_EDITS = 3_000

_SHAPES = [(MEANT, SEEN), (MEANT, SEEN, SEEN), (MEANT, MEANT, SEEN), (SEEN,), (MEANT,)]
_STARTS = offsets([np.prod(shape) for shape in _SHAPES])
EDITS = int(_STARTS[-1])
_SWAP, _SPLIT, _MERGE, _ADD, _DROP = (
    np.arange(start, stop, dtype=np.int32).reshape(shape)
    for start, stop, shape in zip(_STARTS, _STARTS[1:], _SHAPES, strict=False)
)
LONG_S = _SWAP[ALPHABET.index("s"), ALPHABET.index("f")]
_LETTER = np.append(np.arange(LAST_S), ALPHABET.index("s"))
_RIGHT = (_LETTER[:, None] == LOWER) & (LOWER > 0)
# The edit that turns some letters into others. Where one of two is right, the other is the edit.
_ONE_AS_ONE = np.where(_RIGHT, 0, _SWAP).ravel()
_ONE_AS_TWO = np.select(
    [_RIGHT[:, :, None], _RIGHT[:, None, :]], [_ADD[None, None, :], _ADD[None, :, None]], _SPLIT
).ravel()
_TWO_AS_ONE = np.select(
    [_RIGHT[:, None, :], _RIGHT[None, :, :]], [_DROP[None, :, None], _DROP[:, None, None]], _MERGE
).ravel()


def meant(words: list[str]) -> Array:
    """Rows of letters for words that may have been meant."""
    rows = LOWER.take(encode(words))
    last = np.arange(len(rows)), lengths_of(rows) - 1
    rows[last] = np.where(rows[last] == ALPHABET.index("s"), LAST_S, rows[last])
    return rows


def align(true: Array, seen: Array, scores: Array) -> Array:
    """The likeliest edits from each column of ``true`` to that of ``seen``, by their log rates.

    The lengths differ by one at most, and one edit makes up the difference. That covers nearly
    all misreadings, and needs two running sums in place of a table of edit distances.
    """
    true, seen = true.astype(np.int32), seen.astype(np.int32)
    if len(true) == len(seen):
        return _ONE_AS_ONE.take(true * SEEN + seen)
    size = min(len(true), len(seen))
    head = _ONE_AS_ONE.take(true[:size] * SEEN + seen[:size])
    tail = _ONE_AS_ONE.take(true[-size:] * SEEN + seen[-size:])
    if len(true) < len(seen):
        uneven = _ONE_AS_TWO.take((true * SEEN + seen[:-1]) * SEEN + seen[1:])
    else:
        uneven = _TWO_AS_ONE.take((true[:-1] * MEANT + true[1:]) * SEEN + seen)
    totals = scores.take(uneven)
    steps = scores.take(head[:-1]) - scores.take(tail[1:])
    best, highest, shift = np.zeros(true.shape[1], np.int8), totals[0], 0
    for place in range(1, size):
        shift = shift + steps[place - 1]
        total = totals[place] + shift
        best = np.maximum(best, (total > highest) * np.int8(place))
        highest = np.maximum(highest, total)
    places = np.arange(size, dtype=np.int8)[:, None]
    return head * (places < best) + uneven * (places == best) + tail * (places > best)


@cache
def chances() -> Array:
    """How many chances each edit has in a word of running English."""
    pairs = np.zeros(MEANT * MEANT)
    for numbers, letters in by_length(meant(english().words.to_list())):
        padded = np.pad(letters, ((0, 1), (0, 0))).astype(np.int32)
        codes = padded[:-1] * MEANT + padded[1:]
        pairs += np.bincount(codes.ravel(), np.tile(english().rates[numbers], len(codes)), MEANT**2)
    pairs = pairs.reshape(MEANT, MEANT) + 1e-5
    single = pairs.sum(axis=1)
    return _by_edit(single[:, None], single[:, None, None], pairs[:, :, None], single.sum(), single)


@cache
def usual_rates() -> Array:
    """The rates before anything is learned."""
    rates = _by_edit(4e-4, 4e-6, 3e-5, 2e-4, 2e-3)
    code = ALPHABET.index
    for group in f"{_ALIKE} {_ALIKE_CAPITALS}".split():
        for true, seen in permutations(group, 2):
            rates[_SWAP[LOWER[code(true)], code(seen)]] = _ALIKE_RATE
    for true, first, second in (list(pair.replace(":", "")) for pair in _LOOK_LIKE.split()):
        rates[_SPLIT[code(true), code(first), code(second)]] = _ALIKE_RATE
        rates[_MERGE[LOWER[code(first)], LOWER[code(second)], code(true)]] = _ALIKE_RATE
    rates[_SWAP[:, MARK]] = 0.015
    rates[_ADD[MARK]] = 0.004
    rates[_SWAP[LAST_S]] = rates[_SWAP[code("s")]]
    rates[LONG_S] = 0.1
    return rates


def by_shape(edits: Array) -> Array:
    """Whether each column holds only edits between shapes that are alike."""
    return ((usual_rates().take(edits) >= np.float32(_ALIKE_RATE)) | (edits == 0)).all(axis=0)


def only_long_s(edits: Array) -> Array:
    """Whether each column holds nothing but long s read as *f*."""
    return ((edits == LONG_S) | (edits == 0)).all(axis=0)


def learn_rates(counts: Array) -> Array:
    """Rates from how often each edit was found. The usual rates always keep some weight."""
    prior = max(_PRIOR_EDITS, counts.sum() / 3)
    rates = (counts / chances() + prior * usual_rates()) / (counts.sum() + prior)
    return np.minimum(rates, _HIGHEST_RATE).astype(np.float32)


def log_rates(rates: Array, noise: float) -> Array:
    """The log probability of each edit in a text with ``noise`` edits to a word."""
    scores = np.log(np.minimum(rates * np.float32(noise), 1))
    scores[0] = 0
    return scores


def _by_edit(*values: Array | float) -> Array:
    parts = [np.broadcast_to(v, shape).ravel() for v, shape in zip(values, _SHAPES, strict=True)]
    return np.concatenate(parts).astype(np.float32)
