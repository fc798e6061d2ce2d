"""Every mention of a name, found from capitals and from how the collection itself writes.

A *chunk* is a run of capitalised words, with any titles and particles: *Senator Barack Obama*,
*Côte d'Ivoire*. A *compound* is chunks that small words join often enough to be one name: *Union
of Myanmar*. A chunk inside a compound is a mention too.
"""

from typing import NamedTuple, Self

import numpy as np

from core.arrays import (
    Array,
    count_values,
    group_hashes,
    hash_spans,
    joined,
    look_up,
    mask_of,
    ranges,
    shifted,
)
from core.corpus.corpus import Corpus
from core.text.lexicon import Lexicon, Word
from core.text.tokens import Gap, Shape

LONGEST_CHUNK = 7
PARTICLES = "d de del della der di du da do dos des la le l van von ter al el bin ibn ben y es"
# Each joining word, and how much of the rarer side's use a compound must make up.
JOINTS = {"of": 0.02, "on": 0.05, "for": 0.05, "upon": 0.05, "s": 0.3, "and": 0.4, "in": 0.4}
# A comma joins only what hardly occurs apart: *Educational, Scientific and Cultural*.
COMMA_SHARE = 0.6

_SHARES = np.array([np.inf, COMMA_SHARE, *JOINTS.values()])
_APART, _COMMA, _AND = 0, 1, 2 + list(JOINTS).index("and")


class Spans(NamedTuple):
    start: Array
    width: Array
    hash: Array


class Known(NamedTuple):
    """The names of the documents that are not scanned again, which count as evidence too."""

    hashes: Array  # sorted
    counts: Array
    by_key: Array | int  # the mentions of each name of one word

    @classmethod
    def of(cls, corpus: Corpus, start: Array, width: Array, counts: Array) -> Self:
        """From one mention of each name, in the order of the text."""
        hashes = _hashes(corpus, start, width)
        order, single = np.argsort(hashes), width == 1
        keys = corpus.in_turns(corpus.keys_at, start[single])
        by_key = np.bincount(keys, counts[single], len(corpus.vocabulary.keys))
        return cls(hashes[order], counts[order], by_key)

    def uses(self, hashes: Array) -> Array:
        return look_up(self.hashes, self.counts, hashes)


_NOTHING = Known(np.empty(0, np.uint64), np.empty(0, np.int64), 0)


def spot(
    corpus: Corpus, lexicon: Lexicon, documents: Array | None = None, known: Known = _NOTHING
) -> tuple[Array, Array, Array]:
    """The start and width of each mention, and a number that it shares with those of its name."""
    spans = _chunks(corpus, lexicon, documents, known)
    frequency = _frequency(spans.hash, known)
    compounds = _compounds(corpus, spans, frequency, known)
    common = frequency > (corpus.size > 200_000)
    columns = list(spans)
    del spans, frequency
    for index, more in enumerate(zip(*compounds, strict=True)):
        columns[index] = np.concatenate([columns[index][common], *more])
    return in_order(Spans(*columns))


def in_order(spans: Spans) -> tuple[Array, Array, Array]:
    """Spans in the order of the text, the longer first, with their hashes numbered."""
    group, _ = group_hashes(spans.hash)
    order = np.argsort((spans.start << 8) - spans.width, kind="stable")
    return spans.start[order], spans.width[order], group[order]


def _flags(corpus: Corpus, lexicon: Lexicon) -> Array:
    vocabulary = corpus.vocabulary
    initial = vocabulary.length == 1
    function = (lexicon.word_class == Word.FUNCTION) & (vocabulary.shape == Shape.TITLE) & ~initial
    particle = mask_of(vocabulary.read_as(vocabulary.known(PARTICLES.split())), len(vocabulary))
    capital = (vocabulary.shape >= Shape.TITLE) & (~function | particle)
    # One look-up gives every flag of a word.
    return np.packbits(
        [capital, vocabulary.shape == Shape.UPPER, particle, corpus.abbreviation, initial,
         vocabulary.length <= 3, vocabulary.shape == Shape.LOWER],
        axis=0, bitorder="little",
    )[0]  # fmt: skip


def _runs(corpus: Corpus, flags: Array, stretch: slice) -> tuple[Array, Array, Array]:
    """Runs of capitalised words outside headlines, and whether each opens a sentence or quote."""
    bits, gaps = flags.take(corpus.words[stretch]), corpus.kinds(stretch)
    named, upper, small, short_form, letter, short, lower = (bits & 1 << n > 0 for n in range(7))
    close, tight = gaps >= Gap.SPACE, gaps > Gap.SPACE
    shouted = upper | (letter & named)
    beside = (shifted(upper, -1) & close) | shifted(upper & close, 1)
    beyond = (shifted(upper, -2) & shifted(shouted & close, -1)) | (
        shifted(upper, 2) & shifted(shouted & close, 1)
    )
    named &= ~(shouted & (beside | beyond))
    close |= (gaps == Gap.DOT) & shifted(short_form, -1)
    after_name, before_name = shifted(named, -1) & close, shifted(named & close, 1)
    paired = small & shifted(small & close & before_name, 1) & after_name  # van der, de la
    named |= (small & after_name & before_name) | paired | shifted(paired, -1)
    named |= lower & (gaps == Gap.HYPHEN) & shifted(named & short & ~upper, -1)  # Ki-moon
    follows = named & shifted(named, -1) & close & ~(tight & letter & lower & ~small)
    start = np.flatnonzero(named & ~follows)
    stop = np.flatnonzero(named & ~shifted(follows, 1)) + 1
    # *I* and *A* are not names.
    real = ~letter[start] | (stop - start > 1)
    kinds, start, stop = gaps[start[real]], start[real] + stretch.start, stop[real] + stretch.start
    return start, stop, corpus.opens_sentence(start) | (kinds == Gap.OTHER) | (kinds == Gap.STOP)


def _chunks(corpus: Corpus, lexicon: Lexicon, documents: Array | None, known: Known) -> Spans:
    """A sentence's first word is part of a name only if it is written so in mid-sentence too."""
    vocabulary, flags = corpus.vocabulary, _flags(corpus, lexicon)
    size = len(vocabulary.keys)
    inner = np.zeros(size, np.int64)
    found: list[list[Array]] = [[], [], [], [], []]
    for stretch in corpus.releasing(corpus.stretches(documents=documents)):
        start, stop, opening = _runs(corpus, flags, stretch)
        np.add.at(inner, corpus.keys_at(ranges(start + opening, stop)), 1)
        width = np.minimum(stop - start, LONGEST_CHUNK + 2).astype(np.uint8)
        hashes = hash_spans(corpus.words, vocabulary.key, start, start + width)
        for column, values in zip(
            found, (start, width, opening, hashes, corpus.words[start]), strict=True
        ):
            column.append(values)
    kinds = (np.int64, np.uint8, bool, np.uint64, np.uint32)
    start, width, opening, hashes, first = (joined(found.pop(0), kind) for kind in kinds)

    lower = np.bincount(vocabulary.key, vocabulary.count * (vocabulary.shape == Shape.LOWER), size)
    proper = (inner + known.by_key > lower)[vocabulary.key] | corpus.abbreviation
    proper |= (lower == 0)[vocabulary.key] & (lexicon.word_class == Word.PROPER)
    long = width > 1
    group, example = group_hashes(hashes[long])
    earlier = known.uses(hashes[long][example])
    inside, every = (
        count_values(g, len(example)) + earlier for g in (group[~opening[long]], group)
    )
    doubtful = opening & ~proper[first]
    doubtful[long] &= (inside * 4 <= every)[group]
    width -= doubtful
    start += doubtful
    cut = np.flatnonzero(doubtful & long)
    hashes[cut] = _hashes(corpus, start[cut], width[cut])
    first[cut] = corpus.in_turns(corpus.words.take, start[cut])
    keep = (width > 0) & (width <= LONGEST_CHUNK) & (vocabulary.shape >= Shape.TITLE)[first]
    start = start[keep]
    return Spans(start, width[keep], hashes[keep])


def _joints(corpus: Corpus, chunks: Spans) -> Array:
    """What joins each chunk to the next, as a place in ``_SHARES``."""
    vocabulary = corpus.vocabulary
    joint = np.zeros(len(vocabulary), np.uint8)
    for number, word in enumerate(JOINTS, 2):
        joint[vocabulary.read_as(vocabulary.known([word]))] = number
    article = mask_of(vocabulary.read_as(vocabulary.known(["the"])), len(vocabulary))

    def between(start: Array, width: Array, before: Array) -> Array:
        after = start + width
        apart, kind = before - after, corpus.kinds(after)
        joins = (apart == 1) | ((apart == 2) & article[corpus.words[before - 1]])
        joins &= (kind >= Gap.SPACE) & (corpus.kinds(before) == Gap.SPACE)
        found = joint[corpus.words[after]] * joins
        found[(apart == 0) & (kind == Gap.AMPERSAND)] = _AND
        found[(apart == 0) & (kind == Gap.COMMA)] = _COMMA
        return found

    found = corpus.in_turns(between, chunks.start[:-1], chunks.width[:-1], chunks.start[1:])
    return np.append(found, np.uint8(_APART))[: len(chunks.start)]


def _compounds(corpus: Corpus, chunks: Spans, frequency: Array, known: Known) -> list[Spans]:
    joints = _joints(corpus, chunks)
    comma = joints == _COMMA
    first = np.flatnonzero((joints != _APART) & (~comma | (frequency > 4) & (chunks.width > 1)))
    found, left = [], frequency[first]
    for added in range(1, 4):
        linked = joints[first + added - 1] != _APART
        first, left = first[linked], left[linked]
        joint, start = first + added - 1, chunks.start[first]
        width = (chunks.start[joint + 1] - start + chunks.width[joint + 1]).astype(np.uint8)
        hashes, right = _hashes(corpus, start, width), frequency[joint + 1]
        count = _frequency(hashes, known)
        side = np.where(comma[joint], np.maximum(left, right), np.minimum(left, right))
        least = 3 if corpus.size > 200_000 else 1 + (_SHARES[joints[first]] > 0.1)
        firm = count >= np.maximum(_SHARES[joints[joint]] * side, least)
        if added == 1:
            # No *Republic of China* is mentioned in *People's Republic of China*.
            after = corpus.in_turns(corpus.kinds, start + chunks.width[first])
            firm &= ~mask_of(first[firm & (after == Gap.APOSTROPHE)] + 1, len(frequency))[first]
        whole = firm & ~comma[joint]
        found.append(Spans(start[whole], width[whole], hashes[whole]))
        first, left = first[firm], count[firm]
    return found


def _hashes(corpus: Corpus, start: Array, width: Array) -> Array:
    def some(start: Array, width: Array) -> Array:
        return hash_spans(corpus.words, corpus.vocabulary.key, start, start + width)

    return corpus.in_turns(some, start, width)


def _frequency(hashes: Array, known: Known) -> Array:
    group, example = group_hashes(hashes)
    counts = count_values(group, len(example)) + known.uses(hashes[example])
    return counts.astype(np.int32)[group]
