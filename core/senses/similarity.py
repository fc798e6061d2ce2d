"""How alike two clusters or units are (Tahmasebi 6.3.1; Asenov 4.2–4.5)."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy import sparse

from core.arrays import Array
from core.parameters import Parameters
from core.senses.curvature import clusters
from core.senses.model import Cluster, Relation, Unit

LEAST_COSINE = 0.3


def jaccard(a: Collection[object], b: Collection[object]) -> float:
    return len({*a} & {*b}) / max(len({*a, *b}), 1)


def overlap(a: Collection[str], b: Collection[str], partial: bool = True) -> int:
    """Full matches, and then partial ones among the terms that are left, one to one.

    Terms match in part if a word of one starts or ends the other: *motor car* and *motorcar*.
    """
    shared, spare = {*a} & {*b}, sorted({*b} - {*a})
    count = len(shared)
    for term in sorted({*a} - shared) if partial else ():
        if match := next((other for other in spare if _in_part(term, other)), None):
            spare.remove(match)
            count += 1
    return count


def tahmasebi(
    a: Collection[str], b: Collection[str], gamma: float = 0.75, partial: bool = True
) -> float:
    """Eq. 6.1: 1 if one set is almost inside the other, γ if that is twice its size; or Jaccard."""
    shared = overlap(a, b, partial)
    if shared and shared >= min(len(a), len(b)) - 1:
        return gamma if max(len(a), len(b)) >= 2 * min(len(a), len(b)) else 1.0
    return shared / max(len(a) + len(b) - shared, 1)


def centroid(vectors: Array) -> Array:
    """The sum of some feature vectors (Asenov, Def. 3.8)."""
    return vectors.sum(axis=0)


def asenov1(a: Cluster, b: Cluster, degree: int) -> float:
    """The cosine between the centroids of the two subgraphs."""
    _, one, other = _aligned(a, b, degree)
    x, y = centroid(one).astype(float), centroid(other).astype(float)
    return float(x @ y / max(np.linalg.norm(x) * np.linalg.norm(y), 1))


def asenov2(a: Cluster, b: Cluster, degree: int) -> float:
    """The mean of Jaccard and of each feature vector's best cosine, where that is above 0.3."""
    _, *graphs = _aligned(a, b, degree)
    one, other = (g / np.sqrt(np.maximum(g.sum(axis=1), 1))[:, None] for g in graphs)
    best = (one @ other.T).max(axis=1, initial=0)
    best = best[best > LEAST_COSINE]
    return (float(best.mean() if len(best) else 0) + jaccard(a.members, b.members)) / 2


def asenov3(a: Cluster, b: Cluster, degree: int) -> float:
    """Merge the subgraphs and cluster again; the best new cluster's mean Jaccard with the two."""
    terms, one, other = _aligned(a, b, degree)
    merged = (terms[rows] for rows in clusters(sparse.csr_array(np.maximum(one, other)), 0.3))
    return max(((jaccard(a.members, c) + jaccard(b.members, c)) / 2 for c in merged), default=0.0)


BY_GRAPH: dict[str, Callable[[Cluster, Cluster, int], float]] = {
    "asenov1": asenov1,
    "asenov2": asenov2,
    "asenov3": asenov3,
}


@dataclass(frozen=True)
class Similarity:
    """The measure that tracking uses, as the parameters choose it, for the senses of one term."""

    parameters: Parameters
    term: str = ""

    def of_clusters(self, a: Cluster, b: Cluster) -> float:
        p = self.parameters
        if p.similarity not in BY_GRAPH or not self._share_enough(a.terms, b.terms):
            return self._of_terms(a.terms, b.terms)
        if a.terms.keys() <= b.terms.keys() or b.terms.keys() <= a.terms.keys():
            return 1.0
        return BY_GRAPH[p.similarity](a, b, p.degree)

    def of_units(self, a: Unit, b: Unit) -> float:
        """By representatives; or, as graphs belong to clusters, by those nearest in time."""
        if self.parameters.similarity not in BY_GRAPH:
            return self._of_terms(a.terms, b.terms)
        pairs = [(x, y) for x in a.clusters for y in b.clusters]
        pairs.sort(key=lambda pair: abs(pair[0].period - pair[1].period))
        return max(self.of_clusters(x, y) for x, y in pairs[:2])

    def relation(self, similarity: float) -> Relation:
        if similarity < self.parameters.alpha:
            return "different"
        return "same" if similarity > self.parameters.beta else "evolved"

    def change(
        self, before: Collection[str], after: Collection[str]
    ) -> Literal["broadened", "narrowed"] | None:
        """Whether one is almost inside the other, and at most half its size."""
        small, large = sorted([len(before), len(after)])
        if large < 2 * small or overlap(before, after, self.parameters.loose_matches) < small - 1:
            return None
        return "broadened" if len(after) > len(before) else "narrowed"

    def _share_enough(self, a: Collection[str], b: Collection[str]) -> bool:
        """The term itself is in every cluster, and one more shared term is no shared sense."""
        if not self.parameters.loose_matches and len(({*a} & {*b}) - {self.term}) < 2:
            return False
        inside = {*a} <= {*b} or {*b} <= {*a}
        graph_measure = self.parameters.similarity in BY_GRAPH
        return inside or not graph_measure or jaccard(a, b) > self.parameters.least_jaccard

    def _of_terms(self, a: Collection[str], b: Collection[str]) -> float:
        p = self.parameters
        if not self._share_enough(a, b):
            return 0.0
        if not p.loose_matches:
            a, b = {*a} - {self.term}, {*b} - {self.term}
        return (
            tahmasebi(a, b, p.gamma, p.loose_matches)
            if p.similarity == "tahmasebi"
            else jaccard(a, b)
        )


def _in_part(a: str, b: str) -> bool:
    return any(
        whole.startswith(word) or whole.endswith(word)
        for parts, whole in ((a, b), (b, a))
        for word in parts.split()
    )


def _aligned(a: Cluster, b: Cluster, degree: int) -> tuple[Array, Array, Array]:
    """Both subgraphs as 0/1 matrices over the same terms. A row is a feature vector."""
    graphs = [_subgraph(cluster, degree) for cluster in (a, b)]
    terms = np.union1d(graphs[0][0], graphs[1][0])
    matrices = np.zeros((2, len(terms), len(terms)), np.float32)
    for matrix, (own, links) in zip(matrices, graphs, strict=True):
        rows = np.searchsorted(terms, own)
        matrix[np.ix_(rows, rows)] = links
    return terms, matrices[0], matrices[1]


@lru_cache(maxsize=512)
def _subgraph(cluster: Cluster, degree: int) -> tuple[Array, Array]:
    assert cluster.graph is not None
    graph = cluster.graph.widened(cluster.members, degree)
    return graph.terms, graph.matrix.toarray() > 0
