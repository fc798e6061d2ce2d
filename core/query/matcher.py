"""The last word on which documents match, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Array, mask_of, offsets
from core.corpus.catalogue import Catalogue
from core.corpus.corpus import Corpus
from core.query.spans import Spans, find_near, find_words
from core.query.tree import And, During, Near, Node, Not, Or, Phrase, Word
from core.query.words import similar
from core.text.tokens import keys_of

OWN_FIELDS = ("title", "id")


@dataclass(frozen=True, eq=False)
class Hits:
    corpus: Corpus
    documents: Array  # a mask
    occurrences: Spans  # none overlap
    marks: Spans  # the same, but a proximity match is marked word by word

    @cached_property
    def bounds(self) -> Array:
        """Document d has the occurrences from ``bounds[d]`` up to ``bounds[d + 1]``."""
        return np.searchsorted(self.occurrences.start, self.corpus.starts)

    def counts(self, label: int | None = None) -> Array:
        """The occurrences in each document, of one label or of all."""
        if label is None:
            return np.diff(self.bounds)
        return np.diff(offsets(self.occurrences.label == label)[self.bounds])

    def marks_in(self, document: int) -> Spans:
        ends = self.corpus.starts[document : document + 2]
        return self.marks.only(slice(*np.searchsorted(self.marks.start, ends)))


class _Found(NamedTuple):
    documents: Array
    spans: Spans
    marks: Spans


class Matcher:
    """``names`` are the added names, in order. No hit counts inside a phrase of ``not_in``."""

    def __init__(
        self, corpus: Corpus, names: Sequence[str] = (), not_in: Sequence[Phrase] = ()
    ) -> None:
        self.corpus = corpus
        self.labels = {name: number for number, name in enumerate(["", *names])}
        self.excluded = Spans.together([find_words(corpus, phrase.words) for phrase in not_in])

    def match(self, query: Node, documents: Array) -> Hits:
        """Match within the documents of a mask. Only a branch that holds gives occurrences."""
        found = self._find(query, documents)
        spans = found.spans.merged()
        marks = spans if found.marks is found.spans else found.marks.merged()
        return Hits(self.corpus, found.documents, spans, marks)

    def _find(self, node: Node, documents: Array) -> _Found:
        corpus, nothing = self.corpus, Spans.together([])
        match node:
            case Phrase(field=None):
                spans = find_words(corpus, node.words, documents)
                spans.label[:] = self.labels[node.added]
                if len(self.excluded.start):
                    spans = spans.only(~spans.inside(self.excluded, strictly=True))
                return _Found(corpus.count_by_document(spans.start) > 0, spans, spans)
            case Phrase():
                return _Found(documents & _in_field(corpus.catalogue, node), nothing, nothing)
            case Not(parts=(part,)):
                return _Found(documents & ~self._find(part, documents).documents, nothing, nothing)
            case Or():
                found = [self._find(part, documents) for part in node.parts]
                return _together(np.logical_or.reduce([f.documents for f in found]), found)
            case During():
                return self._find(
                    And(node.parts), documents & node.dates.documents(corpus.catalogue)
                )
        found = []
        for part in node.parts:
            found.append(self._find(part, documents))
            documents = found[-1].documents
        found = [self._within(one, documents) for one in found]
        if not isinstance(node, Near):
            return _together(documents, found)
        spans = find_near(corpus, [one.spans for one in found], node.distance)
        marks = Spans.together([one.marks.only(one.marks.inside(spans)) for one in found])
        return _Found(corpus.count_by_document(spans.start) > 0, spans, marks)

    def _within(self, found: _Found, documents: Array) -> _Found:
        def inside(spans: Spans) -> Spans:
            return spans.only(np.repeat(documents, self.corpus.count_by_document(spans.start)))

        spans = inside(found.spans)
        return _Found(
            documents, spans, spans if found.marks is found.spans else inside(found.marks)
        )


def _together(documents: Array, found: list[_Found]) -> _Found:
    spans = Spans.together([one.spans for one in found])
    same = all(one.marks is one.spans for one in found)
    return _Found(documents, spans, spans if same else Spans.together([one.marks for one in found]))


def _in_field(catalogue: Catalogue, phrase: Phrase) -> Array:
    """The documents with these words in a row in a field."""
    assert phrase.field
    keys, row, owner = _field_words(catalogue, phrase.field)
    at = np.arange(len(row))
    for step, word in enumerate(phrase.words):
        at = at[np.isin(row[at + step], similar(keys, Word(word.text, word.edits)))]
    values = np.unique(owner[at])
    if phrase.field not in OWN_FIELDS:
        values = catalogue.holding(values + catalogue.fields.get(phrase.field, range(0)).start)
    return mask_of(values, len(catalogue))


@lru_cache(maxsize=16)
def _field_words(catalogue: Catalogue, field: str) -> tuple[list[str], Array, Array]:
    """A field's distinct keys; its values as one row of them; and the value that each is from."""
    if field in OWN_FIELDS:
        values = getattr(catalogue, field).tolist()
    else:
        values = [catalogue.value(facet) for facet in catalogue.fields.get(field, ())]
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(k, len(numbers)) for k in [*keys_of(v), ""]] for v in values]
    owner = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    return list(numbers), np.array([number for row in rows for number in row], np.int64), owner
