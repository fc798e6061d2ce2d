"""The last word on which documents match, where, and how well."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from core.arrays import Array, distinct, joined
from core.corpus.corpus import Corpus
from core.errors import Mistake
from core.query.fields import in_field
from core.query.pieces import Piece, pieces
from core.query.proximity import apart, find_near
from core.query.spans import Row, Spans
from core.query.tree import And, During, Near, Node, Not, Or, Phrase, nodes, phrases

# The usual constants of BM25.
_K1, _B = 1.2, 0.75
# A step handles one occurrence once. A query may take this many, or one for each word there is.
MOST_STEPS = 100_000_000

_Wanted: TypeAlias = Literal["counts", "spans", "marks"]


class _Found(NamedTuple):
    """What a node finds in a piece. Spans lie only in the documents that match."""

    documents: Array  # a mask
    scores: Array
    counts: Array  # of the spans, before those that overlap are made one
    spans: Spans
    marks: Spans  # the same, but a proximity match is marked word by word


class Matcher:
    """``names`` are the added names, in order. No hit counts inside a phrase of ``not_in``."""

    def __init__(
        self, corpus: Corpus, names: Sequence[str] = (), not_in: Sequence[Phrase] = ()
    ) -> None:
        self.corpus = corpus
        self.labels = {name: number for number, name in enumerate(["", *names])}
        self._longer = [Row.of(corpus.vocabulary, phrase.words) for phrase in not_in]
        self._rows: dict[Node, Row] = {}
        self._weights: dict[Node, float] = {}
        self._masks: dict[Node, Array] = {}

    def match(self, query: Node, documents: Array) -> "Hits":
        """Count within the documents of a mask. Only a branch that holds gives occurrences."""
        self._prepare(query)
        share = self.corpus.sizes[documents].sum() / max(self.corpus.size, 1)
        if share * self._steps(query) > max(MOST_STEPS, self.corpus.size):
            raise Mistake(
                "The query is too broad: its words are too common. Use rarer words, fewer "
                "wildcards or fewer words near each other, or narrow the dates."
            )
        found, scores = np.zeros(len(documents), bool), np.zeros(len(documents), np.float32)
        counts = np.zeros((len(self.labels), len(documents)), np.int32)
        wanted: _Wanted = "counts" if self._countable(query) else "spans"
        for piece in pieces(self.corpus, np.flatnonzero(documents)):
            here, whole = piece.documents, self._whole(query, piece, wanted)
            found[here], scores[here], spans = whole.documents, whole.scores, whole.spans
            if wanted == "counts":
                counts[0, here] = whole.counts
            elif len(self.labels) == 1:
                counts[0, here] = piece.counts(spans.start)
            else:
                for label in np.flatnonzero(np.bincount(spans.label)):
                    counts[label, here] = piece.counts(spans.start[spans.label == label])
        return Hits(self, query, found, scores, counts)

    def locate(self, query: Node, documents: Array, marked: bool = False) -> Iterator[Spans]:
        """The occurrences, or the marks, in some documents given as sorted numbers."""
        for piece in pieces(self.corpus, documents):
            found = self._whole(query, piece, "marks" if marked else "spans")
            yield piece.placed(found.marks if marked else found.spans, self.corpus)

    def _prepare(self, query: Node) -> None:
        for node in set(nodes(query)) - self._rows.keys() - self._masks.keys():
            if isinstance(node, During):
                self._masks[node] = node.dates.documents(self.corpus.catalogue)
            elif isinstance(node, Phrase) and node.field:
                self._masks[node] = in_field(self.corpus.catalogue, node)
            elif isinstance(node, Phrase):
                self._rows[node] = row = Row.of(self.corpus.vocabulary, node.words)
                self._weights[node] = self._weight(row)

    def _countable(self, query: Node) -> bool:
        """Whether hits are single words that cannot overlap, so that no position is needed."""
        rows = [self._rows[phrase] for phrase in phrases(query) if phrase in self._rows]
        near = any(isinstance(node, Near) for node in nodes(query))
        if near or self._longer or len(self.labels) > 1 or any(len(r.singles) > 1 for r in rows):
            return False
        entries = joined([row.anchors.entries for row in rows])
        return len(rows) < 2 or len(distinct(entries)) == len(entries)

    def _whole(self, query: Node, piece: Piece, wanted: _Wanted) -> _Found:
        excluded = Spans.together([row.find(piece.words) for row in self._longer])
        reading = _Reading(self, piece, excluded, wanted)
        found = reading.find(query, np.ones(len(piece.documents), bool))
        return found._replace(spans=found.spans.merged(), marks=found.marks.merged())

    def _weight(self, row: Row) -> float:
        """The sum of the words' inverse document frequencies, as if they fell at random."""
        rates = np.array([word.count for word in row.singles]) / max(len(self.corpus.sizes), 1)
        return float(np.log1p(-1 / np.expm1(-np.maximum(rates, 1e-12))).sum())

    def _score(self, node: Node, piece: Piece, counts: Array) -> Array:
        """BM25, with a phrase or a proximity match as one term."""
        weight = sum(self._weights[phrase] for phrase in phrases(node))
        sizes = self.corpus.sizes
        lengths = sizes[piece.documents] * (len(sizes) / max(self.corpus.size, 1))
        return weight * counts / (counts + _K1 * (1 - _B + _B * lengths))

    def _steps(self, node: Node) -> float:
        if isinstance(node, Phrase):
            return self._rows[node].anchors.count if node in self._rows else 0
        steps = [self._steps(part) for part in node.parts]
        if not isinstance(node, Near):
            return sum(steps)
        near_rarest = min(
            1, min(steps) * 2 * (node.distance + len(steps)) / max(self.corpus.size, 1)
        )
        nested = any(isinstance(one, Near) for part in node.parts for one in nodes(part))
        ways = 2 ** (len(steps) - 1) * (1 + nested * node.distance / 10)
        return sum(steps) * (1 + near_rarest * ways)


@dataclass(frozen=True, eq=False)
class Hits:
    """What a query found, for each document. Positions are found again when they are needed."""

    matcher: Matcher
    query: Node
    documents: Array  # a mask
    scores: Array
    by_label: Array  # a row of counts for the query, and one for each added name

    @property
    def corpus(self) -> Corpus:
        return self.matcher.corpus

    def counts(self, label: int | None = None) -> Array:
        """The occurrences in each document, of one label or of all. None overlap."""
        if label is None and len(self.by_label) > 1:
            return self.by_label.sum(axis=0)
        return self.by_label[label or 0]

    def occurrences_in(self, documents: Array) -> Spans:
        return Spans.together(list(self._locate(documents, marked=False)))

    def marks_in(self, documents: Array | int) -> Spans:
        """The occurrences, but for a proximity match its parts alone."""
        return Spans.together(list(self._locate(np.atleast_1d(documents), marked=True)))

    def _locate(self, documents: Array, marked: bool) -> Iterator[Spans]:
        return self.matcher.locate(
            self.query, distinct(documents[self.documents[documents]]), marked
        )


@dataclass
class _Reading:
    """A matcher at work on one piece."""

    matcher: Matcher
    piece: Piece
    excluded: Spans
    wanted: _Wanted

    def find(self, node: Node, documents: Array, nested: bool = False) -> _Found:
        """``nested`` in a proximity search, an inner one gives all its matches, overlapping too."""
        piece, masks = self.piece, self.matcher._masks
        if not documents.any():
            return self._holds(documents)
        match node:
            case Phrase(field=None) if self.wanted == "counts":
                marked = self.matcher._rows[node].anchors.among(piece.words)
                return self._counted(node, piece.count_marked(marked) * documents)
            case Phrase(field=None):
                spans = piece.keep(self.matcher._rows[node].find(piece.words), documents)
                spans.label[:] = self.matcher.labels[node.added]
                if len(self.excluded.start):
                    spans = spans.only(~spans.inside(self.excluded, strictly=True))
                return self._at(node, spans, [spans])
            case Phrase():
                return self._holds(documents & masks[node][piece.documents])
            case Not(parts=(part,)):
                return self._holds(documents & ~self.find(part, documents).documents)
            case During():
                return self.find(And(node.parts), documents & masks[node][piece.documents], nested)
            case Or():
                found = [self.find(part, documents, nested) for part in node.parts]
                return self._all(np.logical_or.reduce([one.documents for one in found]), found)
        found = []
        for part in node.parts:
            found.append(self.find(part, documents, nested or isinstance(node, Near)))
            documents = found[-1].documents
        if not isinstance(node, Near):
            return self._all(documents, found)
        spans = find_near([one.spans for one in found], node.distance, piece.starts)
        spans = spans if nested else apart(spans)
        return self._at(node, spans, (one.marks.only(one.marks.inside(spans)) for one in found))

    def _holds(self, documents: Array) -> _Found:
        none = np.zeros(len(documents), np.int64)
        return _Found(documents, none, none, _NOWHERE, _NOWHERE)

    def _counted(self, node: Node, counts: Array) -> _Found:
        scores = self.matcher._score(node, self.piece, counts)
        return _Found(counts > 0, scores, counts, _NOWHERE, _NOWHERE)

    def _at(self, node: Node, spans: Spans, marks: Iterable[Spans]) -> _Found:
        marked = Spans.together(list(marks)) if self.wanted == "marks" else _NOWHERE
        return self._counted(node, self.piece.counts(spans.start))._replace(
            spans=spans, marks=marked
        )

    def _all(self, documents: Array, found: list[_Found]) -> _Found:
        return _Found(
            documents,
            documents * sum(one.scores for one in found),
            documents * sum(one.counts for one in found),
            Spans.together([self.piece.keep(one.spans, documents) for one in found]),
            Spans.together([self.piece.keep(one.marks, documents) for one in found]),
        )


_NOWHERE = Spans.together([])
