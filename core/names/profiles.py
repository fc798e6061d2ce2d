"""When each name is used, and in what company: the tables that candidates are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from core.arrays import Array, firsts, joined, offsets, ranges, scramble
from core.corpus.corpus import Corpus
from core.names import handover
from core.names.forms import Forms
from core.names.mentions import Mentions
from core.storage import Table
from core.text.lexicon import Word
from core.text.ocr.hashing import hash_pair, hash_words
from core.text.tokens import Gap

if TYPE_CHECKING:
    from core.build import Build

MOST_NAMES = 40_000
MOST_MENTIONS = 100
VIEWS = ("words", "names", "slots")

_MOST_IN_A_QUERY = 2000
_MARKS = 16  # the slots for punctuation, which stand before those for keys
_PAIRS = 1 << 18


@dataclass(frozen=True, eq=False)
class Profiles(Table):
    """Row r is of ``name[r]``. Its three views stand one below the other in one sparse matrix."""

    name: Array
    months: Array  # where each step of time begins; only steps with documents are counted
    exposure: Array  # the millions of words before each step
    evidence: Array  # each name's evidence before each step
    starts: Array
    columns: Array
    values: Array

    @cached_property
    def views(self) -> list[sparse.csr_array]:
        size, found = len(self.name), []
        for index in range(len(VIEWS)):
            starts = self.starts[index * size : (index + 1) * size + 1]
            values, columns = (a[starts[0] : starts[-1]] for a in (self.values, self.columns))
            shape = (size, int(columns.max(initial=0)) + 1)
            found.append(sparse.csr_array((values, columns, starts - starts[0]), shape))
        return found

    @cached_property
    def clarity_at(self) -> Callable[[int], Array]:
        """How plainly each name's use changes at a step."""
        evidence, exposure = self.evidence, self.exposure.astype(np.float32)
        return cache(lambda step: handover.clarity(evidence, exposure, step).astype(np.float32))

    def likeness(self, views: list[sparse.csr_array]) -> Array:
        """The cosine of one subject with every name, in each view."""
        found = []
        for own, every in zip(views, self.views, strict=True):
            vector = np.zeros(max(every.shape[1], own.shape[1]), np.float32)
            vector[own.indices] = own.data
            found.append(every @ vector[: every.shape[1]])
        return np.array(found)


def steps_of(corpus: Corpus) -> Array:
    """Years; or months, in a collection of few years whose dates allow it."""
    catalogue = corpus.catalogue
    months = catalogue.month[catalogue.month > 0]
    short = catalogue.dated_by_month and np.ptp(months) < 12 * 12
    return np.unique(months if short else months // 12 * 12)


def step_at(corpus: Corpus, months: Array, positions: Array) -> Array:
    """The step of time of each position; -1 if it is undated."""
    return (np.searchsorted(months, corpus.catalogue.month, "right") - 1)[
        corpus.document_at(positions)
    ]


def evidence_of(corpus: Corpus, months: Array, starts: Array, owner: Array, size: int) -> Array:
    """Running sums of each owner's evidence. A document gives 1, and a little more for repeats.

    The mentions come by owner, and in order within each.
    """
    return _evidence(corpus, months, corpus.document_at(starts), owner, size)


def _evidence(corpus: Corpus, months: Array, documents: Array, owner: Array, size: int) -> Array:
    opens = np.flatnonzero(firsts(documents) | firsts(owner))
    weight = 1 + np.log(np.diff(opens, append=len(documents)))
    step = np.searchsorted(months, corpus.catalogue.month, "right")[documents[opens]]
    width = len(months) + 1
    sums = np.bincount(owner[opens] * width + step, weight * (step > 0), size * width)
    return np.cumsum(sums.reshape(size, width), axis=1, dtype=np.float32)


def _pooled_evidence(
    corpus: Corpus, months: Array, mentions: Mentions, forms: Forms, names: Array
) -> Array:
    """The evidence of all the mentions in each name's pool, for a few names at a time."""
    documents, found = corpus.documents_of(mentions.position), []
    for some in np.array_split(forms.pool[names], len(names) // 500 + 1):
        first, last = forms.pool_starts[some], forms.pool_starts[some + 1]
        owner = np.repeat(np.arange(len(some)), last - first)
        held = documents[forms.by_pool[ranges(first, last)]]
        found.append(_evidence(corpus, months, held, owner, len(some)))
    return np.concatenate(found)


def describe(
    build: "Build", mentions: Mentions, spans: Array, owner: Array, size: int
) -> list[sparse.csr_array]:
    """Each owner's company: the words near it, the names near it, and the slots it stands in."""
    in_text = np.argsort(spans[:, 0])
    spans, rows = spans[in_text], owner[in_text].astype(np.int64) << 32
    cells: list[list[Array]] = [[] for _ in VIEWS]
    for some in build.corpus.turns(spans[:, 0], sparing=size > _MOST_IN_A_QUERY):
        for view, found in zip(
            cells, _company(build, mentions, spans[some], rows[some]), strict=True
        ):
            view.append(found)
    name_shares = np.diff(mentions.name_starts) / max(len(mentions.name), 1)
    words, names = (
        _weighted(_matrix(cells.pop(0), size, len(shares)), shares)
        for shares in (build.lemma_rates, name_shares)
    )
    slots = _matrix(cells.pop(0), size, _slots(len(build.corpus.vocabulary.keys)))
    slots.data = np.sqrt(slots.data)
    return [words, names, unit_rows(slots)]


def _company(build: "Build", mentions: Mentions, spans: Array, rows: Array) -> list[Array]:
    """For each view, the cells to count in: a row in the upper 32 bits, a column in the lower."""
    corpus, lexicon = build.corpus, build.lexicon
    vocabulary = corpus.vocabulary
    around = corpus.around(spans[:, 0], spans[:, 1], 8)
    content = np.flatnonzero(lexicon.word_class.take(around) > Word.FUNCTION)
    words = rows[content // 16] | lexicon.lemma.take(around.take(content))

    near, span = mentions.between(spans[:, 0] - 40, spans[:, 1] + 40)
    position = mentions.position[near]
    other = np.flatnonzero((position < spans[:, 0][span]) | (position >= spans[:, 1][span]))
    names = rows[span[other]] | mentions.name[near[other]]

    # The two words before and the one after, or the punctuation that comes first. An article is
    # passed over, for a name may gain or lose one.
    keys = vocabulary.key[around[:, 5:9]].astype(np.int64)
    article = np.isin(keys[:, 2], vocabulary.known(["the"]))
    beside = np.where(article[:, None], keys[:, [0, 1, 3]], keys[:, 1:]) + _MARKS
    for place, at in ((1, spans[:, 0] - article), (2, spans[:, 1])):
        kinds = corpus.kinds(at)
        beside[:, place] = np.where(kinds < Gap.SPACE, kinds, beside[:, place])
    # The pair before is hashed by its spelling, which stays the same when documents are added.
    used, which = np.unique(beside[:, :2], return_inverse=True)
    spelled = hash_words(vocabulary.keys.only(np.maximum(used - _MARKS, 0)))
    codes = (spelled + np.minimum(used, _MARKS).astype(np.uint64))[which]
    beside[:, 0] = scramble(hash_pair(*codes.T)) % np.uint64(_PAIRS)
    return [words, names, (rows[:, None] | beside * 3 + np.arange(3)).ravel()]


def moved_columns(keys: Array, names: Array) -> list[Array]:
    """Where each view's columns go when keys and names get new numbers; negative if nowhere."""
    slots = np.arange(_slots(len(keys)), dtype=np.int32).reshape(-1, 3)
    moved = np.where(keys < 0, -1, keys + _MARKS)
    slots[_MARKS : _MARKS + len(keys), 1:] = moved[:, None] * 3 + [1, 2]
    return [keys, names, slots.ravel()]


def _slots(keys: int) -> int:
    return 3 * max(keys + _MARKS, _PAIRS)


def neighbours(build: "Build", spans: Array, owner: Array, size: int) -> sparse.csr_array:
    """The two words on either side, each in its place, weighted by how few of the owners have it.

    *Diluted* stands before every acid, so it says little about which acid is meant.
    """
    lemmas = build.lexicon.lemma[build.corpus.around(spans[:, 0], spans[:, 1], 2)].astype(np.int64)
    used, column = np.unique((lemmas * 4 + np.arange(4)).ravel(), return_inverse=True)
    cells = np.repeat(owner.astype(np.int64), 4) << 32 | column
    view = _weighted(_matrix([cells], size, len(used)), build.lemma_rates[used // 4] / 4)
    view.data *= np.log((size + 1) / np.bincount(view.indices)[view.indices])
    return unit_rows(view)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(_row_sums(matrix, matrix.data**2))
    scale = (1 / np.maximum(lengths, 1e-9)).astype(np.float32)
    matrix.data = (matrix.data * np.repeat(scale, np.diff(matrix.indptr))).astype(np.float32)
    return matrix


def thinned(spans: Array, most: int) -> Array:
    """At most ``most`` spans, at even steps."""
    return spans if len(spans) <= most else spans[np.arange(most) * len(spans) // most]


def views_of(
    build: "Build", mentions: Mentions, forms: Forms, names: Array
) -> list[sparse.csr_array]:
    return describe(build, mentions, *forms.spans(mentions, names, MOST_MENTIONS), len(names))


def make_profiles(
    build: "Build",
    mentions: Mentions,
    forms: Forms,
    viewed: Callable[["Build", Mentions, Forms, Array], list[sparse.csr_array]] = views_of,
) -> Profiles:
    corpus = build.corpus
    documents = np.bincount(forms.pool, mentions.documents, len(forms.pool))
    commonest = np.argsort(-documents, kind="stable")[:MOST_NAMES]
    names = np.sort(commonest[documents[commonest] >= (2 if corpus.size > 200_000 else 1)])
    months = steps_of(corpus)
    words = np.bincount(
        step_at(corpus, months, corpus.starts[:-1]) + 1, corpus.sizes, len(months) + 1
    )
    words[0] = 0
    views = viewed(build, mentions, forms, names)
    return Profiles(
        name=names,
        months=months,
        exposure=np.cumsum(words) / 1e6,
        evidence=_pooled_evidence(corpus, months, mentions, forms, names),
        starts=offsets(joined([np.diff(view.indptr) for view in views])).astype(np.int32),
        columns=np.concatenate([view.indices for view in views], dtype=np.int32),
        values=np.concatenate([view.data for view in views]),
    )


def _matrix(parts: list[Array], height: int, width: int) -> sparse.csr_array:
    """How often each cell is named. ``parts`` is emptied, to spare memory."""
    cells = joined(parts)
    parts.clear()
    cells.sort()
    opens = np.flatnonzero(firsts(cells))
    counts = np.diff(opens, append=len(cells)).astype(np.float32)
    cells = cells[opens]
    starts = np.searchsorted(cells, np.arange(height + 1) << 32).astype(np.int32)
    return sparse.csr_array((counts, cells.astype(np.int32), starts), (height, width))


def _weighted(matrix: sparse.csr_array, shares: Array) -> sparse.csr_array:
    """Counts, weighted by how much likelier than overall each is."""
    totals = np.repeat(_row_sums(matrix, matrix.data), np.diff(matrix.indptr))
    lift = matrix.data / (totals * shares[matrix.indices].astype(np.float32) + 0.02)
    matrix.data = np.log1p(matrix.data) * np.maximum(np.log(lift), 0)
    matrix.eliminate_zeros()
    return unit_rows(matrix)


def _row_sums(matrix: sparse.csr_array, values: Array) -> Array:
    sums, filled = np.zeros(matrix.shape[0], values.dtype), np.diff(matrix.indptr) > 0
    sums[filled] = np.add.reduceat(values, matrix.indptr[:-1][filled])
    return sums
