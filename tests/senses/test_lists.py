"""Senses from lists, from text to answer."""

import numpy as np
import pytest

from core.senses import parts
from core.senses.answer import Inquiry
from core.senses.graphs import graph_of
from tests.senses import texts


def test_cello_guitar_and_violin_are_linked(ingest):
    text = (
        "They play instruments like cello, guitar and violin. He bought a flute. Dogs or cats ran."
    )
    build = ingest({"text": text, "date": "1900"}).build
    graph = graph_of(build.lists, np.arange(len(build.lists.start)), build.parameters)
    names = build.lists.terms.take(graph.terms)
    edges = {(names[a], names[b]) for a, b in zip(*graph.matrix.nonzero(), strict=True) if a < b}
    assert edges == {
        ("cello", "guitar"),
        ("cello", "violin"),
        ("guitar", "violin"),
        ("cats", "dogs"),
    }


def test_the_thesis_preset_finds_homonyms_by_year_and_drops_single_units(built, ask):
    answer = ask(built(texts.orchestras, preset="thesis"), "bass", method="lists")
    assert [(p["start"], p["end"]) for p in answer["periods"]] == [
        (y, y) for y in range(1900, 1907)
    ]
    assert {(path["first_year"], *sorted(path["terms"])) for path in answer["paths"]} == {
        (1900, "cello", "guitar"),
        (1903, "salmon", "trout"),
    }


def test_case_6_a_period_without_documents_is_a_gap_in_one_unit(decades, ask):
    answer = ask(decades, "radio", method="lists", width=120)
    (path,) = answer["paths"]
    (unit,) = path["units"]
    assert [(c["start"], c["gap_before"]) for c in unit["clusters"]] == [(1920, 0), (1940, 1)]
    assert [p["start"] for p in answer["periods"] if p["gap"]] == [1930]
    assert path["shares"][3:6] == [1, None, 1]


@pytest.mark.parametrize(
    ("word", "company"), [("commerce", "navigation"), ("education", "health"), ("peace", "freedom")]
)
def test_kindred_clusters_make_one_path_and_chance_makes_none(addresses, ask, word, company):
    main, *others = ask(addresses, word, method="lists")["paths"]
    assert company in main["terms"][:5]
    assert len(main["units"]) > 1
    assert len(others) <= 1
    assert sum(link["parent"] for link in main["links"]) == len(main["units"]) - 1


@pytest.mark.parametrize("similarity", ["jaccard", "tahmasebi", "asenov1", "asenov2", "asenov3"])
@pytest.mark.parametrize("degree", [0, 1])
def test_every_similarity_tracks(addresses, ask, similarity, degree):
    answer = ask(addresses, "commerce", method="lists", similarity=similarity, degree=degree)
    assert any(len(unit["clusters"]) > 1 for path in answer["paths"] for unit in path["units"])


def test_a_clusters_graph_widens_with_context_terms(addresses, ask):
    answer = ask(addresses, "commerce", method="lists")
    cluster, names = parts.cluster_of(Inquiry(addresses, "commerce", "lists"), answer, "p1u1c1")
    plain, wide = (parts.term_graph(cluster, names, "commerce", c) for c in (False, True))
    assert set(plain) == set(answer["paths"][0]["units"][0]["clusters"][0]["terms"])
    assert {wide.nodes[term]["role"] for term in set(wide) - set(plain)} == {"context"}
    assert parts.similarities(cluster, cluster)["asenov1"] == [1, 1]


def test_a_word_in_no_list_says_so(addresses, ask):
    answer = ask(addresses, "perhaps", method="lists")
    assert answer["paths"] == []
    assert "too few lists" in answer["summary"]
