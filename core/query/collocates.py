"""The words that stand near some hits more often than chance would have them."""

from typing import Any

import numpy as np

from core.arrays import Array, ranges
from core.build import Build
from core.query.matcher import Hits
from core.query.pieces import pieces
from core.text.lexicon import Word

REACH = 5


def log_likelihood(near: Array, near_total: float, everywhere: Array, total: float) -> Array:
    """Dunning's G² for each word; negative where the word is rarer nearby."""
    cells = np.array(
        [near, near_total - near, everywhere - near, total - near_total - everywhere + near], float
    )
    rows = np.array([near_total, near_total, total - near_total, total - near_total])[:, None]
    columns = np.array([everywhere, total - everywhere] * 2, float)
    expected = np.maximum(rows * columns / max(total, 1), 1e-12)
    terms = cells * np.log(np.where(cells > 0, cells / expected, 1))
    return 2 * terms.sum(axis=0) * np.sign(cells[0] - expected[0])


def tally(hits: Hits, documents: Array) -> tuple[Array, Array]:
    """How often each entry stands near a hit, and how often at all, in the documents of a mask.

    A word that is near two hits counts once, and the hits themselves do not count.
    """
    corpus = hits.corpus
    near, everywhere = np.zeros((2, len(corpus.vocabulary)), np.int64)
    for piece in pieces(corpus, np.flatnonzero(documents)):
        np.add.at(everywhere, piece.words, 1)
    for here in hits.matcher.locate(hits.query, np.flatnonzero(documents & hits.documents)):
        owner = corpus.document_at(here.start)
        firsts = np.maximum(corpus.starts[owner], np.append(0, here.stop[:-1]))
        lefts = np.maximum(here.start - REACH, firsts)
        lasts = np.minimum(corpus.starts[owner + 1], np.append(lefts[1:], len(corpus.words)))
        for close in (
            ranges(lefts, here.start),
            ranges(here.stop, np.minimum(here.stop + REACH, lasts)),
        ):
            np.add.at(near, corpus.words.take(close), 1)
    near[0] = everywhere[0] = 0
    return near, everywhere


def strongest(tallies: list[tuple[Build, Array, Array]], most: int) -> list[dict[str, Any]]:
    """The content words that stand near a hit twice or more, by log-likelihood."""
    words: set[str] = set()
    for build, near, _ in tallies:
        content = np.flatnonzero((near > 0) & (build.lexicon.word_class > Word.FUNCTION))
        words.update(build.corpus.vocabulary.keys.take(build.corpus.vocabulary.key[content]))
    place = {word: index for index, word in enumerate(sorted(words))}
    sums = np.zeros((2, len(place) + 1))
    for build, *counts in tallies:
        vocabulary = build.corpus.vocabulary
        seen = np.flatnonzero(counts[1])
        index = [place.get(key, len(place)) for key in vocabulary.keys.take(vocabulary.key[seen])]
        sums += [np.bincount(np.array(index, int), c[seen], len(place) + 1) for c in counts]
    scores = log_likelihood(sums[0, :-1], sums[0].sum(), sums[1, :-1], sums[1].sum())
    scores[sums[0, :-1] < 2] = 0
    ordered = list(place)
    return [
        {"word": ordered[i], "count": int(sums[0, i]), "score": round(float(scores[i]), 1)}
        for i in np.argsort(-scores, kind="stable")[:most]
        if scores[i] > 0
    ]
