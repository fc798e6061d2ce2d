"""Every mention of a name, found from capitals and from how the collection itself writes.

A *chunk* is a run of capitalised words, with any titles and particles: *Senator Barack Obama*,
*Côte d'Ivoire*. A *compound* is chunks that small words join often enough to be one name: *Union
of Myanmar*. A chunk inside a compound is a mention too.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import (
    Array,
    distinct,
    firsts,
    hash_spans,
    joined,
    mask_of,
    offsets,
    ranges,
    shifted,
)
from core.corpus.corpus import Corpus
from core.storage import Strings, Table
from core.text.lexicon import Lexicon, Word
from core.text.tokens import Gap, Shape, keys_of

LONGEST_CHUNK = 7
PARTICLES = "d de del della der di du da do dos des la le l van von ter al el bin ibn ben y es"
# Each joining word, and how much of the rarer side's use a compound must make up.
JOINTS = {"of": 0.02, "on": 0.05, "for": 0.05, "upon": 0.05, "s": 0.3, "and": 0.4, "in": 0.4}
# A comma joins only what hardly occurs apart: *Educational, Scientific and Cultural*.
COMMA_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class Mentions(Table):
    """Names are numbered in the order of their keys, and mentions in the order of the text."""

    keys: Strings  # folded words with spaces between them
    label: Strings  # as usually written
    width: Array
    documents: Array  # how many mention it
    alone: Array  # how many of its mentions are not inside a longer name
    name_starts: Array
    by_name: Array  # the mentions of each name, end to end
    position: Array
    name: Array
    inside: Array

    def find(self, text: str) -> int | None:
        return self.keys.find(" ".join(keys_of(text)))

    def count(self, names: Array | int) -> Array:
        return self.name_starts[names + 1] - self.name_starts[names]

    def of(self, name: int) -> Array:
        return self.by_name[self.name_starts[name] : self.name_starts[name + 1]]

    def spans(self, rows: Array) -> Array:
        starts = self.position[rows]
        return np.column_stack([starts, starts + self.width[self.name[rows]]])

    def between(self, starts: Array, stops: Array) -> tuple[Array, Array]:
        """The mentions that start in each range of positions, and the range that each is in."""
        first, last = np.searchsorted(self.position, starts), np.searchsorted(self.position, stops)
        return ranges(first, last), np.repeat(np.arange(len(starts)), last - first)


class _Spans(NamedTuple):
    start: Array
    stop: Array
    hash: Array


def scan(corpus: Corpus, lexicon: Lexicon) -> Mentions:
    start, stop, opening = _runs(corpus, lexicon)
    chunks = _chunks(corpus, lexicon, start, stop, opening)
    start, stop, hashes = map(np.concatenate, zip(chunks, *_compounds(corpus, chunks), strict=True))
    if corpus.size > 200_000:
        common = _frequency(hashes) > 1
        start, stop, hashes = start[common], stop[common], hashes[common]
    return tabulate(corpus, start, stop, hashes)


def _runs(corpus: Corpus, lexicon: Lexicon) -> tuple[Array, Array, Array]:
    """Runs of capitalised words outside headlines, and whether each opens a sentence or quote."""
    vocabulary = corpus.vocabulary
    initial = vocabulary.length == 1
    function = (lexicon.word_class == Word.FUNCTION) & (vocabulary.shape == Shape.TITLE) & ~initial
    particle = mask_of(vocabulary.read_as(vocabulary.known(PARTICLES.split())), len(vocabulary))
    capital = (vocabulary.shape >= Shape.TITLE) & (~function | particle)
    # One look-up gives every flag of a word.
    flags = np.packbits(
        [capital, vocabulary.shape == Shape.UPPER, particle, corpus.abbreviation, initial,
         vocabulary.length <= 3, vocabulary.shape == Shape.LOWER],
        axis=0, bitorder="little",
    )[0]  # fmt: skip
    starts, stops = [], []
    for stretch in corpus.stretches():
        bits, gaps = flags.take(corpus.words[stretch]), corpus.kinds(stretch)
        named, upper, small, short_form, letter, short, lower = (
            bits & 1 << n > 0 for n in range(7)
        )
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
        starts.append(np.flatnonzero(named & ~follows) + stretch.start)
        stops.append(np.flatnonzero(named & ~shifted(follows, 1)) + stretch.start + 1)
    start, stop = joined(starts), joined(stops)
    # *I* and *A* are not names, and are not the ends of names.
    stop -= initial[corpus.words[stop - 1]] & (stop - start == 1)
    start, stop = start[stop > start], stop[stop > start]
    kinds = corpus.kinds(start)
    return start, stop, corpus.opens_sentence(start) | (kinds == Gap.OTHER) | (kinds == Gap.STOP)


def _chunks(corpus: Corpus, lexicon: Lexicon, start: Array, stop: Array, opening: Array) -> _Spans:
    """A sentence's first word is part of a name only if it is written so in mid-sentence too."""
    vocabulary = corpus.vocabulary
    hashes = hash_spans(corpus.words, vocabulary.key, start, np.minimum(stop, start + 9))
    first = corpus.words[start]
    size = len(vocabulary.keys)
    lower = np.bincount(vocabulary.key, vocabulary.count * (vocabulary.shape == Shape.LOWER), size)
    inner = np.bincount(corpus.keys_at(ranges(start + opening, stop)), minlength=size)
    proper = (inner > lower)[vocabulary.key] | (
        (lower == 0)[vocabulary.key] & (lexicon.word_class == Word.PROPER)
    )
    _, group = np.unique(hashes, return_inverse=True)
    attested = (stop - start > 1) & (np.bincount(group, ~opening) * 4 > np.bincount(group))[group]
    cut = np.flatnonzero(opening & ~proper[first] & ~attested & ~corpus.abbreviation[first])
    start = start.copy()
    start[cut] += 1
    hashes[cut] = hash_spans(corpus.words, vocabulary.key, start[cut], stop[cut])
    capital = vocabulary.shape[corpus.words[start]] >= Shape.TITLE
    keep = (stop > start) & (stop - start <= LONGEST_CHUNK) & capital
    return _Spans(start[keep], stop[keep], hashes[keep])


def _compounds(corpus: Corpus, chunks: _Spans) -> list[_Spans]:
    vocabulary = corpus.vocabulary
    needed = np.full(len(vocabulary), np.inf)
    for word, share in JOINTS.items():
        needed[vocabulary.read_as(vocabulary.known([word]))] = share
    article = mask_of(vocabulary.read_as(vocabulary.known(["the"])), len(vocabulary))
    after, before = chunks.stop[:-1], chunks.start[1:]
    share = needed[corpus.words[after]]
    joins = (before - after == 1) | ((before - after == 2) & article[corpus.words[before - 1]])
    joins &= (corpus.kinds(after) >= Gap.SPACE) & (corpus.kinds(before) == Gap.SPACE)
    ampersand = (before == after) & (corpus.kinds(after) == Gap.AMPERSAND)
    share = np.where(ampersand, JOINTS["and"], np.where(joins, share, np.inf))
    comma = np.append((before == after) & (corpus.kinds(after) == Gap.COMMA), False)
    share = np.where(comma, COMMA_SHARE, np.append(share, np.inf))

    frequency = _frequency(chunks.hash)
    found, first, left = [], np.arange(len(chunks.start)), frequency
    for added in range(1, 4):
        joint = first + added - 1
        linked = np.isfinite(share[joint])
        if added == 1:
            linked &= ~comma[joint] | (frequency > 4) & (chunks.stop - chunks.start > 1)
        first, left, joint = first[linked], left[linked], joint[linked]
        start, stop, right = chunks.start[first], chunks.stop[joint + 1], frequency[joint + 1]
        hashes = hash_spans(corpus.words, vocabulary.key, start, stop)
        count = _frequency(hashes)
        side = np.where(comma[joint], np.maximum(left, right), np.minimum(left, right))
        least = 3 if corpus.size > 200_000 else 1 + (share[first] > 0.1)
        firm = count >= np.maximum(share[joint] * side, least)
        if added == 1:
            # No *Republic of China* is mentioned in *People's Republic of China*.
            owned = firm & (corpus.kinds(chunks.stop[first]) == Gap.APOSTROPHE)
            firm &= ~mask_of(first[owned] + 1, len(frequency))[first]
        whole = firm & ~comma[joint]
        found.append(_Spans(start[whole], stop[whole], hashes[whole]))
        first, left = first[firm], count[firm]
    return found


def _frequency(hashes: Array) -> Array:
    _, group, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    return counts[group]


def tabulate(corpus: Corpus, start: Array, stop: Array, hashes: Array) -> Mentions:
    """The table of some spans; those with equal hashes are mentions of one name."""
    vocabulary, in_text = corpus.vocabulary, np.argsort(start * 64 - (stop - start), kind="stable")
    start, stop, hashes = start[in_text], stop[in_text], hashes[in_text]
    _, group = np.unique(hashes, return_inverse=True)
    # The label is the commonest way to write the name, by words and by the gap before its last.
    written = hash_spans(corpus.words, np.arange(len(vocabulary)), start, stop)
    written += (corpus.kinds(stop - 1) * (stop - start > 1)).astype(np.uint64)
    _, example, counts = np.unique(written, return_index=True, return_counts=True)
    example = example[np.lexsort((example, -counts, group[example]))]
    example = example[firsts(group[example])]
    spans = list(zip(start[example].tolist(), stop[example].tolist(), strict=True))
    words = vocabulary.keys.take(corpus.keys_at(ranges(start[example], stop[example])))
    bounds = offsets(stop[example] - start[example]).tolist()
    keys = [" ".join(words[a:b]) for a, b in pairwise(bounds)]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    name = np.argsort(order).astype(np.int32)[group]
    inside = shifted(np.maximum.accumulate(stop), -1) >= stop
    in_documents = distinct(corpus.document_at(start) * len(keys) + name) % max(len(keys), 1)
    return Mentions(
        keys=Strings.of(keys[index] for index in order),
        label=Strings.of(corpus.phrase(*spans[index]).replace("- ", "-") for index in order),
        width=(stop - start)[example][order].astype(np.int16),
        documents=np.bincount(in_documents, minlength=len(keys)),
        alone=np.bincount(name[~inside], minlength=len(keys)),
        name_starts=offsets(np.bincount(name, minlength=len(keys))),
        by_name=np.argsort(name, kind="stable").astype(np.min_scalar_type(-len(name) - 1)),
        position=start,
        name=name,
        inside=inside,
    )
