"""The co-occurrence graph of a period: terms are linked where they stand in one list."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from core.arrays import Array, distinct, find, firsts, joined, stable_order
from core.parameters import Parameters
from core.senses.lists import Lists
from core.storage import Table

# How many times likelier than chance two terms must be to share a list.
LEAST_LIFT = 4.0


@dataclass(frozen=True, eq=False)
class Graph(Table):
    """A symmetric sparse matrix of counts, whose rows are the sorted term numbers ``terms``."""

    terms: Array
    totals: Array  # in how many pairs each term stands, the dropped ones included
    starts: Array
    neighbours: Array
    counts: Array

    @classmethod
    def of(cls, terms: Array, totals: Array, matrix: sparse.csr_array) -> Self:
        return cls(terms, totals, matrix.indptr, matrix.indices, matrix.data)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        shape = (len(self.terms),) * 2
        return sparse.csr_array((self.counts, self.neighbours, self.starts), shape)

    def among(self, terms: Array) -> Self:
        """The graph of those of some terms that are in this one."""
        rows = distinct(find(self.terms, terms))
        rows = rows[rows >= 0]
        return self.of(self.terms[rows], self.totals[rows], self.matrix[rows][:, rows])

    def widened(self, terms: Array, degree: int) -> Self:
        """The graph of some terms and, at degree 1, their neighbours."""
        if degree:
            rows = find(self.terms, terms)
            terms = np.concatenate([terms, self.terms[self.matrix[rows[rows >= 0]].indices]])
        return self.among(terms)


def usable(lists: Lists, parameters: Parameters) -> Array:
    """A mask of the items that graphs are made from."""
    return lists.sure if parameters.by_association else np.ones(len(lists.start), bool)


def nodes(lists: Lists, parameters: Parameters) -> Array:
    """The term that each item stands for in a graph."""
    return lists.node if parameters.by_association else lists.phrase


def edge_floor(parameters: Parameters, items: int) -> int:
    """How often a pair must be seen: once in a thin period, more often in a rich one."""
    return parameters.least_edge_count or 1 + (items > 30_000) + (items > 600_000)


def lift(counts: Array, one_total: Array, other_total: Array, total: float) -> Array:
    return counts * float(total) / np.maximum(one_total * other_total.astype(float), 1)


def graph_of(lists: Lists, items: Array, parameters: Parameters) -> Graph:
    """The graph of some items, given in order.

    By association, a document counts once for a pair, so that a speaker's pet phrase is no
    sense, and pairs that are common only because both terms are common are dropped.
    """
    term = nodes(lists, parameters)[items]
    order = stable_order(term)
    fresh = firsts(term[order])
    terms, node = term[order[fresh]], np.empty(len(items), np.int64)
    node[order] = np.cumsum(fresh) - 1
    size, continued = len(terms), ~np.roll(firsts(lists.list[items]), -1)
    document = np.cumsum(firsts(lists.document[items])) * parameters.by_association
    earlier, pairs, documents = np.flatnonzero(continued), [], []
    for distance in range(1, len(items)):
        if not len(earlier):
            break
        a, b = node[earlier], node[earlier + distance]
        pairs.append((np.minimum(a, b) * size + np.maximum(a, b))[a != b])
        documents.append(document[earlier][a != b])
        earlier = earlier[continued[earlier + distance]]
    pair = joined(pairs)
    if parameters.by_association:
        pair = _once_each(pair, joined(documents))
    pair, counts = np.unique(pair, return_counts=True)
    a, b = np.divmod(pair, max(size, 1))
    totals = (np.bincount(a, counts, size) + np.bincount(b, counts, size)).astype(np.int64)
    keep = counts >= edge_floor(parameters, len(items))
    if parameters.by_association:
        keep &= lift(counts, totals[a], totals[b], totals.sum()) >= least_lift(size)
    edges = (counts[keep].astype(np.int32), (a[keep].astype(np.int32), b[keep].astype(np.int32)))
    half = sparse.csr_array(edges, (size, size))
    return Graph.of(terms, totals, half + half.T)


def _once_each(pair: Array, document: Array) -> Array:
    """Each pair, once for each document that has it."""
    bits = int(document.max(initial=0)).bit_length()
    if int(pair.max(initial=0)).bit_length() + bits < 64:
        return distinct(pair << bits | document) >> bits
    order = np.lexsort((document, pair))
    return pair[order][firsts(pair[order]) | firsts(document[order])]


def least_lift(terms: int) -> float:
    """Among a handful of terms no pair can be much likelier than chance."""
    return min(LEAST_LIFT, terms / 50)
