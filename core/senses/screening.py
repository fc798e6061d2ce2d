"""A cheap guess, for every common word of a collection, at how much its company has changed.

Each word's neighbours are summed as vectors, period by period. What all words share in a period is
taken off, which removes the drift of style and of OCR quality. Only means are compared, so a word
that merely grows common scores nothing.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from core.arrays import Array, blocks, joined, scramble
from core.build import Build
from core.corpus.periods import Periods
from core.senses.reader import unit_length
from core.text.lexicon import Word
from core.text.tokens import Gap, Shape

MOST_WORDS = 8000
LEAST_OCCURRENCES = 50
USES_PER_PERIOD = 80
LEAST_ON_A_SIDE = 16
REACH = 4
DIMENSIONS = 96


class Suspect(NamedTuple):
    """A word, with some of its positions before and after the date that best parts its company."""

    key: int
    score: float
    before: Array
    after: Array


def screen(build: Build, periods: Periods, most: int) -> list[Suspect]:
    """The words whose company changed most, best first."""
    corpus, lexicon = build.corpus, build.lexicon
    content = (lexicon.word_class >= Word.VERB) & (corpus.vocabulary.length > 2)
    keys, ordinary = _commonest(build, content)
    if len(keys) < 10 or len(periods) < 2:
        return []
    number = np.full(len(corpus.vocabulary.keys), -1, np.int32)
    number[keys] = np.arange(len(keys))
    word_of = np.where(content, number[lexicon.lemma], -1)
    period_of = np.where(_in_main_language(build), periods.index(corpus.catalogue.month), -1)
    samples = [_sample(build, word_of, period_of == index) for index in range(len(periods))]
    tallies = [[_tally(build, word_of, half) for half in halves] for halves in samples]
    counts = np.array([[count for count, _ in halves] for halves in tallies])
    meanings = _meanings(sum(near for halves in tallies for _, near in halves))
    sums = np.array([[near @ meanings for _, near in halves] for halves in tallies])
    usual = sums.sum(axis=(1, 2)) / np.maximum(counts.sum(axis=(1, 2)), 1)[:, None]
    scores, splits = _best_splits(sums - counts[..., None] * usual[:, None, None], counts)
    scores *= ordinary
    best = np.argsort(-scores, kind="stable")[:most]
    positions = np.sort(joined([half for halves in samples for half in halves]))
    word, period = word_of[corpus.words[positions]], period_of[corpus.document_at(positions)]
    return [
        Suspect(int(keys[n]), float(scores[n]), positions[own][early], positions[own][~early])
        for n in best[scores[best] > 0]
        for own in [np.flatnonzero(word == n)]
        for early in [period[own] <= splits[n]]
    ]


def _commonest(build: Build, content: Array) -> tuple[Array, Array]:
    """The keys of the commonest lemmas, and whether each is an ordinary word and no name."""
    vocabulary, lemma = build.corpus.vocabulary, build.lexicon.lemma
    counts, lower = (
        np.bincount(lemma, vocabulary.count * mask, len(vocabulary.keys))
        for mask in (content, content & (vocabulary.shape == Shape.LOWER))
    )
    keys = np.argsort(-counts, kind="stable")[:MOST_WORDS]
    keys = keys[counts[keys] >= 5]
    return keys, (lower[keys] >= 0.4 * counts[keys]) & (counts[keys] >= LEAST_OCCURRENCES)


def _in_main_language(build: Build) -> Array:
    """Whether each document has at least half the usual share of the commonest function words."""
    corpus = build.corpus
    function = np.flatnonzero(build.lexicon.word_class == Word.FUNCTION)
    commonest = function[np.argsort(-corpus.vocabulary.count[function], kind="stable")[:4]]
    counts = corpus.count_by_document(corpus.positions_of(np.sort(commonest)))
    return counts + 1 >= 0.5 * corpus.sizes * counts.sum() / max(corpus.size, 1)


def _sample(build: Build, word_of: Array, documents: Array) -> list[Array]:
    """Positions of each word in some documents, one to a document, in two halves of those."""
    corpus, size = build.corpus, word_of.max() + 1
    pieces = [b for s in corpus.stretches(documents=documents) for b in blocks(s.start, s.stop)]
    counts = sum(np.bincount(word_of[corpus.words[b]] + 1, minlength=size + 1) for b in pieces)
    # A word that is not counted has the last chance, which is none.
    chance = np.append(USES_PER_PERIOD / np.maximum(np.zeros(size + 1) + counts, 1)[1:], 0)[word_of]
    draws = scramble(np.arange(max((b.stop - b.start for b in pieces), default=0))) / 2.0**64
    positions = joined(
        [
            b.start + np.flatnonzero(draws[: b.stop - b.start] < chance[corpus.words[b]])
            for b in pieces
        ]
    )
    # When *co-operation* loses its hyphen, *operation* has not changed.
    tied = (corpus.kinds(positions) == Gap.HYPHEN) | (corpus.kinds(positions + 1) == Gap.HYPHEN)
    positions = positions[~tied & ~_in_names(build, positions)]
    # A long document speaks once in each few thousand words.
    document = corpus.document_at(positions)
    part = document + positions // 4096
    once = np.unique(part * size + word_of[corpus.words[positions]], return_index=True)[1]
    odd = scramble(document[once] if documents.sum() > 6 else part[once]) % 2 == 1
    return [positions[once][odd], positions[once][~odd]]


def _in_names(build: Build, positions: Array) -> Array:
    """Whether each has a capital; which says nothing when printers gave one to many nouns."""
    corpus = build.corpus
    capital = corpus.vocabulary.shape >= Shape.TITLE
    own, keys = capital[corpus.words[positions]], corpus.keys_at(positions)
    lower = np.bincount(corpus.vocabulary.key, corpus.vocabulary.count * ~capital)
    common = lower[keys] > corpus.vocabulary.key_count[keys] / 2
    return own & (own[common].sum() <= 0.15 * common.sum())


def _tally(build: Build, word_of: Array, positions: Array) -> tuple[Array, sparse.csr_array]:
    """How often each word is at these positions, and how often each other word is near it."""
    size, word = word_of.max() + 1, word_of[build.corpus.words[positions]]
    around = word_of[build.corpus.around(positions, positions + 1, REACH)]
    row, place = np.nonzero((around >= 0) & (around != word[:, None]))
    weights = ((np.abs(place - (REACH - 0.5)) + 0.5) ** -0.5).astype(np.float32)
    near = sparse.csr_array((weights, (word[row], around[row, place])), (size, size))
    return np.bincount(word, minlength=size).astype(np.float32), near


def _meanings(near: sparse.csr_array) -> Array:
    """A vector for each word, from its positive mutual information with its neighbours."""
    from sklearn.utils.extmath import randomized_svd

    cells = (near + near.T).tocoo()
    totals = cells.sum(axis=1) + 1
    lift = cells.data * totals.sum() / (totals[cells.row] * totals[cells.col])
    cells.data = np.log(np.maximum(lift, 1)) * cells.data / (cells.data + 1)
    vectors, _, _ = randomized_svd(
        cells.tocsr(), min(DIMENSIONS, len(totals) // 2), n_iter=3, random_state=0
    )
    rarity = np.log(totals.max() / totals + 2)[:, None]
    return (unit_length(vectors) * rarity).astype(np.float32)


def _best_splits(sums: Array, counts: Array) -> tuple[Array, Array]:
    """For each word, the cosine distance across its best split, and the last period before that.

    Axes are period, half, word and dimension. Every product is of one half with the other, so that
    chance, which the halves do not share, adds nothing.
    """
    early, before = np.cumsum(sums, axis=0), np.cumsum(counts, axis=0)
    late, after = early[-1] - early, before[-1] - before
    early, late = (s / np.maximum(n, 1)[..., None] for s, n in ((early, before), (late, after)))

    def across(a: Array, b: Array) -> Array:
        return np.einsum("phwd,phwd->pw", a, b[:, ::-1]) / 2

    lengths = np.maximum(across(early, early), 0) + np.maximum(across(late, late), 0)
    distance = across(early - late, early - late) / (lengths + 0.2 * np.median(lengths) + 1e-6)
    fewer = np.minimum(before.sum(axis=1), after.sum(axis=1))
    scores = distance * (fewer >= LEAST_ON_A_SIDE) * fewer / (fewer + USES_PER_PERIOD)
    return scores.max(axis=0), scores.argmax(axis=0)
