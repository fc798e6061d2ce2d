"""The worked examples of Tahmasebi (2013) and Asenov (2011)."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from core.parameters import PRESETS
from core.senses import similarity
from core.senses.curvature import SMALL, clusters, curvature
from core.senses.graphs import Graph
from core.senses.model import Cluster, Unit
from core.senses.similarity import Similarity, centroid, jaccard, overlap, tahmasebi
from core.senses.tracking import find_paths, find_units, relate, representative

THESIS, DEFAULT = Similarity(PRESETS["thesis"], "tape"), Similarity(PRESETS["default"], "tape")
BY_TERMS = Similarity(replace(PRESETS["default"], similarity="tahmasebi"), "tape")

U1 = {"stereo": 1.0, "cassette": 1.0, "tape": 0.66, "radio": 0.66, "record": 0.5}
U3 = {"video": 1.0, "cassette": 1.0, "record": 0.66, "tape": 0.66}
U5 = {"television": 1.0, "record": 0.83, "tape": 0.83, "video": 0.66, "book": 0.5, "film": 0.4}
U5 |= {"magazine": 0.0, "video industry": 0.0}

graphs = st.lists(st.tuples(st.integers(0, 13), st.integers(0, 13)), max_size=50).map(
    lambda edges: nx.compose(nx.empty_graph(14), nx.Graph(e for e in edges if e[0] != e[1]))
)


def matrix(graph):
    return sparse.csr_array(nx.to_numpy_array(graph))


def cluster(period, terms):
    return Cluster(period, dict.fromkeys(terms.split(), 1.0))


def unit(first, *texts):
    own = [cluster(period, text) for period, text in enumerate(texts, first)]
    return Unit(own, representative(own))


def in_graph(edges, members):
    graph = nx.compose(nx.empty_graph(8), nx.Graph(edges))
    whole = Graph.of(np.arange(8), np.ones(8), matrix(graph))
    return Cluster(0, {str(m): 1.0 for m in members}, members=np.array(members), graph=whole)


def test_curvature_of_the_instruments():
    graph = nx.Graph([("cello", "guitar"), ("cello", "violin"), ("guitar", "violin")])
    graph.add_edges_from([("banjo", "guitar"), ("banjo", "violin"), ("flute", "violin")])
    found = dict(zip(graph, curvature(matrix(graph)), strict=True))
    assert (found["cello"], found["guitar"], found["flute"]) == pytest.approx((1, 2 / 3, 0))


@given(graphs, st.sampled_from([0, SMALL]))
def test_curvature_is_the_clustering_coefficient(graph, padding):
    graph = nx.disjoint_union(graph, nx.path_graph(padding))
    assert curvature(matrix(graph)) == pytest.approx(list(nx.clustering(graph).values()))
    with_hub = nx.clustering(nx.compose(graph, nx.star_graph(["hub", *graph])))
    assert curvature(matrix(graph), hub=True) == pytest.approx([with_hub[n] for n in graph])


@given(graphs, st.sampled_from([0.3, 0.45, 0.7]))
def test_clusters_are_components_with_their_neighbours(graph, threshold):
    kept = graph.subgraph(n for n, value in nx.clustering(graph).items() if value >= threshold)
    expected = {frozenset(c | nx.node_boundary(graph, c)) for c in nx.connected_components(kept)}
    assert {frozenset(c.tolist()) for c in clusters(matrix(graph), threshold)} == expected


@given(graphs)
def test_no_cluster_is_oversized(graph):
    assert all(len(nodes) <= 5 for nodes in clusters(matrix(graph), 0.3, largest=5))


def test_an_oversized_cluster_parts_at_its_weak_edges():
    graph = nx.complete_graph(8)
    nx.set_edge_attributes(
        graph, {(a, b): 1 + 8 * (a // 4 == b // 4) for a, b in graph.edges}, "weight"
    )
    assert [len(nodes) for nodes in clusters(matrix(graph), 0.3)] == [8]
    assert [c.tolist() for c in clusters(matrix(graph), 0.3, 4)] == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_example_1_merges_three_clusters_and_broadens():
    (merged,) = find_units([Cluster(n, terms) for n, terms in enumerate([U1, U3, U5])], THESIS)
    assert [c.relation for c in merged.clusters] == [None, "same", "evolved"]
    assert [c.change for c in merged.clusters] == [None, None, "broadened"]


def test_the_reverse_of_example_1_narrows():
    (merged,) = find_units([Cluster(0, U5), Cluster(1, U3)], THESIS)
    assert merged.clusters[1].change == "narrowed"


def test_example_2_similarities():
    assert (tahmasebi(U1, U3), jaccard(U1, U3)) == (1, 0.5)
    assert (tahmasebi(U3, U5), jaccard(U3, U5)) == pytest.approx((0.75, 3 / 9))


def test_example_3_representative():
    # The thesis says that only *radio* is left out; but by its own rule *stereo* and *video* stay.
    terms = representative([Cluster(0, U1), Cluster(1, U3)])
    assert set(terms) == {"stereo", "cassette", "tape", "record", "video"}


def test_partial_matches():
    assert overlap(["motor car"], ["motorcar"]) == overlap(["monitor"], ["color monitor"]) == 1
    assert overlap(["rave"], ["gravel"]) == 0


@pytest.mark.parametrize(
    ("one", "other"),
    [("tape record video", "tape cord rope"), ("tape film disc", "tape film glue")],
)
def test_only_the_preset_makes_the_false_links_of_the_thesis(one, other):
    pair = cluster(0, one), cluster(1, other)
    assert THESIS.of_clusters(*pair) == 1
    assert DEFAULT.of_clusters(*pair) == BY_TERMS.of_clusters(*pair) == 0


def test_merging_is_one_to_one_with_ties_to_the_lower_number():
    old, first, second = (
        cluster(p, f"tape silk lace {t}") for p, t in [(0, "a"), (5, "b"), (5, "c")]
    )
    assert [u.clusters for u in find_units([old, first, second], THESIS)] == [
        [old, first],
        [second],
    ]


def test_the_paths_of_tape():
    sewing = unit(0, "tape thread silk lace", "tape thread silk cotton")
    pins = unit(1, "tape thread silk pin needle", "tape thread silk pin needle")
    music = unit(8, "tape cassette record stereo", "tape cassette record video")
    discs = unit(11, "tape cassette record disc", "tape cassette disc dvd")
    for measure in (THESIS, BY_TERMS):
        trees = find_paths([music, pins, discs, sewing], measure)
        assert [tree.units for tree in trees] == [[sewing, pins], [music, discs]]
        assert [(k.kind, k.polysemous) for tree in trees for k in tree.links if k.parent] == [
            ("parallel", True),
            ("successor", False),
        ]


def test_units_split_and_merge():
    both, one, other = "tape film video camera", "tape disc album song", "tape glue paper string"
    split = relate(unit(0, both, both, one, one), unit(0, both, both, other, other), BY_TERMS)
    merge = relate(unit(0, one, one, both, both), unit(0, other, other, both, both), BY_TERMS)
    assert (split.kind, merge.kind) == ("split", "merge")
    assert relate(unit(0, one, one), unit(0, other, other), BY_TERMS) is None


def test_centroid():
    rows = [[0, 1, 1, 0, 1, 0, 1, 1, 1], [1, 1, 1, 1, 1, 0, 1, 1, 1], [1, 1, 1, 0, 1, 0, 1, 0, 0]]
    assert centroid(np.array(rows)).tolist() == [2, 3, 3, 1, 3, 0, 3, 2, 2]


def test_asenovs_similarities_of_two_triangles_with_one_side_in_common():
    a = in_graph([(0, 1), (1, 2), (0, 2)], [0, 1, 2])
    b = in_graph([(1, 2), (2, 3), (1, 3), (3, 4)], [1, 2, 3])
    assert similarity.asenov1(a, b, 0) == pytest.approx(8 / 12)
    assert similarity.asenov1(a, b, 1) == pytest.approx(8 / (12 * 18) ** 0.5)
    assert similarity.asenov2(a, b, 0) == pytest.approx(((1 + 0.5 + 0.5) / 3 + 0.5) / 2)
    assert similarity.asenov3(a, b, 0) == pytest.approx(3 / 4)


@pytest.mark.parametrize("measure", similarity.BY_GRAPH.values())
@pytest.mark.parametrize("degree", [0, 1])
def test_equal_clusters_score_one_and_strangers_nothing(measure, degree):
    edges = [(0, 1), (1, 2), (0, 2), (4, 5), (5, 6), (4, 6)]
    a, b = in_graph(edges, [0, 1, 2]), in_graph(edges, [4, 5, 6])
    assert measure(a, a, degree) == pytest.approx(1)
    assert measure(a, b, degree) == (0.5 if measure is similarity.asenov3 else 0)
