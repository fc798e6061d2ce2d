"""Look into one cluster of an answer: its term graph, and its likeness to another."""

from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse

from core.arrays import distinct
from core.errors import Mistake
from core.senses import similarity
from core.senses.answer import cluster_ids
from core.senses.by_lists import setting_of
from core.senses.graphs import Graph
from core.senses.inquiry import Inquiry
from core.senses.labels import Company
from core.senses.model import Cluster

Json = dict[str, Any]

MOST_CONTEXT_TERMS = 15


def cluster_of(inquiry: Inquiry, answer: Json, id: str) -> tuple[Cluster, dict[int, str]]:
    """A cluster with its period's graph, and the names of that graph's nodes."""
    if id not in answer["uses"]:
        raise Mistake(f"This answer has no cluster “{id}”.")
    if inquiry.method == "lists":
        cluster = cluster_ids(inquiry.senses())[id]
        assert inquiry.periods
        setting = setting_of(inquiry.build, inquiry.documents, inquiry.periods, inquiry.parameters)
        cluster.graph = setting.graphs[cluster.period]
        terms = cluster.graph.widened(cluster.members, 1).terms
        return cluster, dict(
            zip(terms.tolist(), inquiry.build.lists.terms.take(terms), strict=True)
        )
    # A usage cluster has no lists. Its terms are linked where they stand in one passage.
    spans = np.array(answer["uses"][id])
    company, uses = Company(inquiry.build, spans), np.arange(len(spans))
    scores = company.scores(uses) + 1e-6 * company.nearness.sum(axis=0)
    best = np.argsort(-scores, kind="stable")[: 8 + 2 * MOST_CONTEXT_TERMS]
    columns = distinct(best)
    held = (company.nearness[:, columns] > 0).astype(np.int32)
    together = sparse.triu(held.T @ held, 1).tocsr()
    graph = Graph.of(company.lemmas[columns], held.sum(axis=0), together + together.T)
    names = {int(company.lemmas[column]): company.spelled(column) for column in columns}
    members = company.lemmas[best[:8]]
    return Cluster(
        0, {names[m]: 1.0 for m in members.tolist()}, members=members, graph=graph
    ), names


def term_graph(
    cluster: Cluster, names: dict[int, str], term: str, context: bool
) -> "nx.Graph[str]":
    """A cluster's terms; with ``context``, also those most linked to them (Tahmasebi 6.6)."""
    assert cluster.graph
    near = cluster.graph.widened(cluster.members, int(context))
    member = np.isin(near.terms, cluster.members)
    pull = (near.matrix @ member) / np.sqrt(np.maximum(near.totals, 1))
    outside = np.flatnonzero(~member)
    near = near.among(
        np.concatenate(
            [
                cluster.members,
                near.terms[outside[np.argsort(-pull[outside], kind="stable")[:MOST_CONTEXT_TERMS]]],
            ]
        )
    )
    graph = nx.from_scipy_sparse_array(near.matrix.astype(float))
    graph = nx.relabel_nodes(
        graph, {row: names[number] for row, number in enumerate(near.terms.tolist())}
    )
    nx.set_node_attributes(
        graph, {name: "member" if name in cluster.terms else "context" for name in graph}, "role"
    )
    if term not in graph:
        graph.add_edges_from(
            ((term, name) for name in list(graph) if name in cluster.terms), weight=1.0
        )
    graph.add_node(term, role="term")
    return graph


def drawn(graph: "nx.Graph[str]") -> Json:
    places = (
        nx.kamada_kawai_layout(graph, weight=None) if len(graph) > 2 else nx.circular_layout(graph)
    )
    return {
        "nodes": [
            {"term": n, "role": role, "x": float(places[n][0]), "y": float(places[n][1])}
            for n, role in graph.nodes(data="role")
        ],
        "edges": [
            {"from": a, "to": b, "count": int(count)} for a, b, count in graph.edges(data="weight")
        ],
    }


def similarities(a: Cluster, b: Cluster) -> Json:
    """Every measure, with no threshold applied."""
    by_graph = {
        name: [round(measure(a, b, degree), 4) for degree in (0, 1)]
        for name, measure in similarity.BY_GRAPH.items()
    }
    return {
        "terms": [list(a.terms), list(b.terms)],
        "jaccard": round(similarity.jaccard(a.terms, b.terms), 4),
        "tahmasebi": round(similarity.tahmasebi(a.terms, b.terms), 4),
        **by_graph,
    }
