"""The clusters of one term in one period (Tahmasebi 6.4.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Array, distinct, find, firsts, look_up, ranges
from core.parameters import Parameters
from core.senses.curvature import clusters, curvature
from core.senses.graphs import Graph, graph_of, least_lift, lift, nodes, usable
from core.senses.lists import Lists
from core.senses.model import Cluster

MOST_NEIGHBOURS = 60
MOST_CLUSTERS = 8


@dataclass(eq=False)
class TermLists:
    """The lists that a term stands in. Each of ``items`` is one use of it."""

    lists: Lists
    parameters: Parameters
    term: int
    items: Array

    @cached_property
    def company(self) -> tuple[Array, Array]:
        """Each use, with each other term of its list."""
        number = self.lists.list[self.items]
        first, last = self.lists.bounds[number], self.lists.bounds[number + 1]
        others, use = ranges(first, last), np.repeat(np.arange(len(number)), last - first)
        keep = ~self._is_term(others)
        return use[keep], nodes(self.lists, self.parameters)[others[keep]]

    def _is_term(self, items: Array) -> Array:
        own = self.lists.phrase[items] == self.term
        return (
            own | (self.lists.head[items] == self.term) if self.parameters.by_association else own
        )

    def in_neighbourhood(self, period: int, uses: Array, graph: Graph) -> list[Cluster]:
        """Cluster the term's closest companions by their own links. It is linked to them all."""
        use, other = (column[uses[self.company[0]]] for column in self.company)
        document = self.lists.document[self.items[use]].astype(np.int64)
        pairs = distinct(other.astype(np.int64) << 32 | document)
        terms, counts = np.unique(pairs >> 32, return_counts=True)
        totals = look_up(graph.terms, graph.totals, terms)
        lifts = lift(counts, np.array(counts.sum()), totals, graph.totals.sum())
        close = (lifts >= least_lift(len(graph.terms)) / 2) & (counts >= 1 + (counts.sum() > 400))
        strength = (counts * np.log1p(lifts))[close]
        terms = terms[close]
        near = graph.among(terms[np.argsort(-strength, kind="stable")[:MOST_NEIGHBOURS]])
        strength = strength[find(terms, near.terms)]
        scale = sparse.diags_array(1 / np.sqrt(np.maximum(near.totals, 1)))
        weighted = (scale @ near.matrix @ scale).tocsr()
        p = self.parameters
        return [
            self.cluster(period, near, near.terms[rows[np.argsort(-strength[rows], kind="stable")]])
            for rows in clusters(weighted, p.curvature, p.largest_cluster, hub=True)
        ]

    def in_documents(self, period: int, documents: Array) -> list[Cluster]:
        """Cluster the graph of the documents that mention the term, and keep its clusters."""
        lists, p = self.lists, self.parameters
        items = ranges(
            *(np.searchsorted(lists.document, documents, side) for side in ("left", "right"))
        )
        graph = graph_of(lists, items[usable(lists, p)[items]], p)
        found = (
            graph.terms[rows] for rows in clusters(graph.matrix, p.curvature, p.largest_cluster)
        )
        return [self.cluster(period, graph, members) for members in found if self.term in members]

    def cluster(self, period: int, graph: Graph, members: Array) -> Cluster:
        """A cluster of these members, which the term joins if it is not among them."""
        own = graph.among(members)
        outside = self.term not in members
        curvatures = curvature(own.matrix, hub=outside)[find(own.terms, members)]
        if not outside:
            order = np.argsort(-curvatures, kind="stable")
            members, curvatures = members[order], curvatures[order]
        terms = dict(zip(self.lists.terms.take(members), curvatures.tolist(), strict=True))
        if outside:
            terms[self.lists.terms[self.term]] = own.matrix.nnz / max(
                len(members) * (len(members) - 1), 1
            )
        return Cluster(period, terms, members=members, graph=graph)

    def attach_uses(self, found: list[Cluster], uses: Array, least: int) -> list[Cluster]:
        """Give each use to the cluster that has most of its list, and keep those so attested.

        By association, a cluster needs lists in ``least`` documents.
        """
        use, other = (column[uses[self.company[0]]] for column in self.company)
        size = len(self.items)

        def assign(candidates: list[Cluster]) -> None:
            shared = [
                np.bincount(use[np.isin(other, c.members)], minlength=size) for c in candidates
            ]
            best = np.argmax([np.full(size, 0.5), *shared], axis=0) - 1
            for index, cluster in enumerate(candidates):
                cluster.uses = np.flatnonzero(best == index)

        def documents(cluster: Cluster) -> int:
            return int(firsts(self.lists.document[self.items[cluster.uses]]).sum())

        found = list({frozenset(cluster.terms): cluster for cluster in found[::-1]}.values())[::-1]
        assign(found)
        if self.parameters.by_association:
            found = sorted((c for c in found if documents(c) >= least), key=lambda c: -documents(c))
            assign(found := found[:MOST_CLUSTERS])
        return found

    def vectors(self) -> sparse.csr_array:
        """Each use as the other terms of its list, at unit length."""
        use, other = self.company
        _, column = np.unique(other, return_inverse=True)
        weights = 1 / np.sqrt(np.bincount(use, minlength=1))[use]
        return sparse.csr_array(
            (weights, (use, column)), (len(self.items), column.max(initial=0) + 1)
        )


def term_lists(lists: Lists, parameters: Parameters, term: int, documents: Array) -> TermLists:
    own = lists.phrase == term
    if parameters.by_association:
        own = (own | (lists.head == term)) & lists.sure
    items = np.flatnonzero(own)
    return TermLists(lists, parameters, term, items[documents[lists.document[items]]])
