"""Choose which occurrences of a term to read, so that no year, writer or reprint outweighs the rest."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from core.arrays import Array, firsts, rank_within, scramble
from core.build import Build
from core.corpus.corpus import Corpus
from core.corpus.periods import Periods
from core.text.lexicon import Word
from core.text.tokens import Gap

MOST_CANDIDATES = 30_000
MOST_PER_DOCUMENT = 4
_WINDOW = 12


def candidates(build: Build, spans: Array, periods: Periods) -> Array:
    """The spans in running text of the collection's language, each passage once to a period."""
    corpus = build.corpus
    period = periods.index(corpus.catalogue.month[corpus.document_at(spans[:, 0])])
    share = MOST_CANDIDATES / len(periods) / np.bincount(period + 1)[period + 1]
    keep = (period >= 0) & (scramble(spans[:, 0], 1) < share * 2.0**64)
    spans, period = spans[keep], period[keep]
    around = corpus.around(spans[:, 0], spans[:, 1], _WINDOW)
    readable = _in_running_text(build, around)
    if readable.sum() >= 0.2 * len(spans):
        spans, period, around = spans[readable], period[readable], around[readable]
    keys = corpus.vocabulary.key[around[:, _WINDOW - 7 : _WINDOW + 7]].astype(np.uint64)
    passage = (keys * scramble(np.arange(14))).sum(axis=1) + period.astype(np.uint64)
    return spans[np.sort(np.unique(passage, return_index=True)[1])]


def sample(corpus: Corpus, spans: Array, periods: Periods, size: int) -> Array:
    """Take turns: among the periods, among a period's dates, and among a date's documents."""
    document = corpus.document_at(spans[:, 0])
    month = corpus.catalogue.month[document]
    draw = scramble(spans[:, 0]) / 2.0**64
    turn = rank_within(document, draw)
    # Only where there are very few documents may one give more than its handful.
    enough = np.sort(turn)[: min(size // 6, len(turn) // 2) + 1].max(initial=0)
    allowed = np.flatnonzero(turn <= max(MOST_PER_DOCUMENT - 1, enough))
    turn, draw, month = turn[allowed], draw[allowed], month[allowed]
    turn = rank_within(month // 12 if periods.width >= 12 else month, turn + draw) + draw
    turn = rank_within(periods.index(month), turn) + draw
    return spans[np.sort(allowed[np.argsort(turn, kind="stable")[:size]])]


def contexts(corpus: Corpus, spans: Array, reach: int) -> list[tuple[str, str, str]]:
    """Each span as read, between its left and right context: its sentence, up to ``reach`` words."""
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


def voices(build: Build, spans: Array) -> Array:
    """Number the documents of some spans, with one number for all that reprint one passage."""
    corpus = build.corpus
    around = corpus.around(spans[:, 0], spans[:, 1], 2 * _WINDOW)
    row, column = np.nonzero(build.lexicon.word_class[around] > Word.FUNCTION)
    _, word = np.unique(corpus.vocabulary.key[around[row, column]], return_inverse=True)
    shape = (len(spans), word.max(initial=0) + 1)
    bags = (sparse.csr_array((np.ones(len(row)), (row, word)), shape) > 0).astype(np.float32)
    shared, sizes = (bags @ bags.T).toarray(), bags.sum(axis=1)
    alike = (shared >= 8) & (shared > 0.55 * np.maximum.outer(sizes, sizes))
    document = np.cumsum(firsts(corpus.document_at(spans[:, 0])))
    return connected_components(sparse.csr_array(alike | (document[:, None] == document)))[1]


def _in_running_text(build: Build, around: Array) -> Array:
    """Prose is full of the collection's commonest function words; Latin and tables are not."""
    vocabulary = build.corpus.vocabulary
    function = np.flatnonzero(build.lexicon.word_class == Word.FUNCTION)
    commonest = function[np.argsort(-vocabulary.count[function], kind="stable")[:80]]
    keys = vocabulary.key[around]
    keys = np.sort(np.where(np.isin(keys, vocabulary.key[commonest]), keys, 0), axis=1)
    different = (np.diff(keys, prepend=0) > 0).sum(axis=1)
    return different >= (around > 0).sum(axis=1) // 6
