"""Choose which occurrences of a term to read, so that no year, writer or reprint dominates."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from core.arrays import Array, distinct, rank_within, scramble
from core.build import Build
from core.corpus.corpus import Corpus
from core.corpus.periods import Periods
from core.text.lexicon import Word
from core.text.tokens import Gap

MOST_CANDIDATES = 30_000
HANDFUL = 4
_WINDOW = 12


class Sample(NamedTuple):
    """Spans in the order of the text. Spans of one document, or of its reprints, share a voice."""

    spans: Array
    voices: Array

    def only(self, rows: Array) -> "Sample":
        return Sample(self.spans[rows], self.voices[rows])


def candidates(build: Build, spans: Array, periods: Periods) -> Sample:
    """The spans in running text of the collection's language, each passage once to a period."""
    corpus = build.corpus
    period = periods.index(months_of(corpus, spans))
    share = MOST_CANDIDATES / len(periods) / np.bincount(period + 1)[period + 1]
    keep = (period >= 0) & (scramble(spans[:, 0], 1) < share * 2.0**64)
    spans, period = spans[keep], period[keep]
    around = corpus.around(spans[:, 0], spans[:, 1], _WINDOW)
    readable = in_running_text(build, around)
    # A word that is itself foreign is read where it stands.
    if readable.sum() >= min(15, 0.05 * len(spans)):
        spans, period, around = spans[readable], period[readable], around[readable]
    mixed = corpus.vocabulary.key[around].astype(np.uint64) * scramble(np.arange(2 * _WINDOW))
    passage = mixed[:, _WINDOW - 7 : _WINDOW + 7].sum(axis=1) + period.astype(np.uint64)
    pool = Sample(spans, _originals(corpus.document_at(spans[:, 0]), mixed, around > 0))
    return pool.only(np.sort(np.unique(passage, return_index=True)[1]))


def sample(build: Build, pool: Sample, periods: Periods, size: int) -> Sample:
    """Take turns: among the periods, among a period's dates, and among a date's voices."""
    if not len(pool.spans):
        return pool
    month = months_of(build.corpus, pool.spans)
    period, draw = periods.index(month), scramble(pool.spans[:, 0]) / 2.0**64
    speaker = pool.voices * len(periods) + period
    turn, counts = rank_within(speaker, draw), np.unique(speaker, return_counts=True)[1]
    # A voice gives more than its handful only if most have more, or if there are very few.
    usual = min(np.sort(counts)[(len(counts) - 1) // 2], 5 * HANDFUL)
    allowed = np.flatnonzero(turn < max(HANDFUL, usual, 60 // len(counts)))
    turn, draw, month = turn[allowed], draw[allowed], month[allowed]
    turn = rank_within(month // 12 if periods.width >= 12 else month, turn + draw) + draw
    turn = rank_within(period[allowed], turn) + draw
    rows = np.sort(allowed[np.argsort(turn, kind="stable")[:size]])
    original = _first_copies(build, pool.spans[rows])
    once = np.unique(original * len(periods) + period[rows], return_index=True)[1]
    return Sample(pool.spans[rows], pool.voices[rows][original]).only(np.sort(once))


def months_of(corpus: Corpus, spans: Array) -> Array:
    return corpus.catalogue.month[corpus.document_at(spans[:, 0])]


def contexts(corpus: Corpus, spans: Array, reach: int) -> list[tuple[str, str, str]]:
    """Each span as read, between the rest of its sentence, up to ``reach`` words each way."""
    result = []
    for start, stop in spans.tolist():
        first, last = corpus.sentence(start, stop, reach)
        pieces = corpus.pieces(first, last + 1, repaired=True)
        if corpus.separators.kind[corpus.gaps[last]] > Gap.DOT:
            pieces[-2] = ""
        opening, closing = 2 * (start - first) + 1, 2 * (stop - first)
        left, word, right = (
            " ".join(f"|{''.join(part)}|".split())[1:-1]
            for part in (pieces[1:opening], pieces[opening:closing], pieces[closing:-1])
        )
        # Some tokenisers count a space as part of the word after it.
        result.append((left.rstrip(), " " * left.endswith(" ") + word, right))
    return result


def _originals(document: Array, mixed: Array, present: Array) -> Array:
    """Each span's document; or the earlier one that it reprints, going by runs of six words.

    Short runs survive the errors of OCR. A document reprints another if several of its spans, and
    a fair share of them, have a run that stood first in that one.
    """
    shape = (len(document), 2 * _WINDOW // 6, 6)
    row, column = np.nonzero(present.reshape(shape).all(axis=2))
    runs = mixed.reshape(shape).sum(axis=2)[row, column]
    _, first, run = np.unique(runs, return_index=True, return_inverse=True)
    size = int(document.max(initial=0)) + 1
    row, source = np.divmod(distinct(row * size + document[row[first]][run]), size)
    pairs, counts = np.unique(document[row] * size + source, return_counts=True)
    copy, source = np.divmod(pairs, size)
    firm = (source < copy) & (counts >= np.maximum(3, np.bincount(document)[copy] / 3))
    original = np.arange(size)
    np.minimum.at(original, copy[firm], source[firm])
    while (original[original] != original).any():
        original = original[original]
    return original[document]


def _first_copies(build: Build, spans: Array) -> Array:
    """For each span, the first that has most of the same words around it: itself, as a rule."""
    corpus = build.corpus
    around = corpus.around(spans[:, 0], spans[:, 1], 2 * _WINDOW)
    row, column = np.nonzero(build.lexicon.word_class[around] > Word.FUNCTION)
    _, word = np.unique(corpus.vocabulary.key[around[row, column]], return_inverse=True)
    shape = (len(spans), word.max(initial=0) + 1)
    bags = (sparse.csr_array((np.ones(len(row)), (row, word)), shape) > 0).astype(np.float32)
    shared, sizes = (bags @ bags.T).toarray(), bags.sum(axis=1)
    alike = (shared >= 8) & (shared > 0.55 * np.maximum.outer(sizes, sizes))
    document = corpus.document_at(spans[:, 0])
    return (alike & (document[:, None] != document) | np.eye(len(spans), dtype=bool)).argmax(axis=1)


def in_running_text(build: Build, around: Array) -> Array:
    """Prose is full of the collection's commonest function words; Latin and tables are not."""
    vocabulary = build.corpus.vocabulary
    function = np.flatnonzero(build.lexicon.word_class == Word.FUNCTION)
    commonest = function[np.argsort(-vocabulary.count[function], kind="stable")[:80]]
    keys = vocabulary.key[around]
    keys = np.sort(np.where(np.isin(keys, vocabulary.key[commonest]), keys, 0), axis=1)
    different = (np.diff(keys, prepend=0) > 0).sum(axis=1)
    return different >= (around > 0).sum(axis=1) // 6
