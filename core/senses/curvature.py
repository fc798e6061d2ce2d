"""Curvature clustering (Dorow et al. 2005; Tahmasebi 5.2.1)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from core.arrays import Array, distinct, offsets, rank_within

# Up to this many nodes, dense products are quicker than setting up sparse ones.
SMALL = 64


def curvature(graph: sparse.csr_array, hub: bool = False) -> Array:
    """Each node's triangles, as a share of those its neighbours could form.

    With ``hub``, the graph is taken to have one more node, linked to all the others.
    """
    degree = np.diff(graph.indptr).astype(np.int64)
    triangles = _triangles(graph, degree)
    if hub:
        triangles, degree = triangles + degree, degree + 1
    return triangles / np.maximum(degree * (degree - 1) // 2, 1)


def _triangles(graph: sparse.csr_array, degree: Array) -> Array:
    """Edges are pointed from low degree to high, so that no product goes through a busy node."""
    if len(degree) <= SMALL:
        links = (graph.toarray() > 0).astype(float)
        return (links @ links * links).sum(axis=1) / 2
    rank = np.argsort(np.argsort(degree, kind="stable"))
    upward = np.repeat(rank, degree) < rank[graph.indices]
    starts = offsets(upward)[graph.indptr]
    edges = sparse.csr_array((np.ones(starts[-1]), graph.indices[upward], starts), graph.shape)
    ends = (edges @ edges).multiply(edges)
    middles = (edges.T @ edges).multiply(edges)
    return ends.sum(axis=1) + ends.sum(axis=0) + middles.sum(axis=1)


def clusters(
    graph: sparse.csr_array, threshold: float, largest: int | None = None, hub: bool = False
) -> Iterator[Array]:
    """Drop the nodes below a curvature; each component left, with its neighbours, is a cluster.

    A cluster of over ``largest`` nodes is clustered again without its weakest edges. One that
    does not come apart keeps its most strongly linked nodes.
    """
    kept = np.flatnonzero(curvature(graph, hub) >= threshold)
    count, component = connected_components(graph[kept][:, kept], directed=False)
    shape = (count, graph.shape[0])
    cores = sparse.csr_array((np.ones(len(kept)), (component, kept)), shape)
    members = (cores + cores @ graph).sorted_indices()
    seen = set()
    for start, stop in zip(members.indptr, members.indptr[1:], strict=False):
        nodes = members.indices[start:stop]
        if largest and len(nodes) > largest:
            parts = [nodes[p] for p in _split(graph[nodes][:, nodes], threshold, largest, hub)]
        else:
            parts = [nodes]
        for part in parts:
            if part.tobytes() not in seen:
                seen.add(part.tobytes())
                yield part


def _split(graph: sparse.csr_array, threshold: float, largest: int, hub: bool) -> list[Array]:
    """Keep each edge that is among the stronger two thirds at both its ends."""
    degree = np.diff(graph.indptr)
    rows = np.repeat(np.arange(len(degree)), degree)
    strong = rank_within(rows, -graph.data) < np.ceil(degree * 2 / 3)[rows]
    thinned = sparse.csr_array(
        (graph.data[strong], (rows[strong], graph.indices[strong])), graph.shape
    )
    thinned = thinned.minimum(thinned.T).tocsr()
    if 0 < thinned.nnz < graph.nnz and (parts := list(clusters(thinned, threshold, largest, hub))):
        return parts
    return [distinct(np.argsort(-graph.sum(axis=1), kind="stable")[:largest])]
