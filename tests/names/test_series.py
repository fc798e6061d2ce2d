"""Bursts, relatedness, the forest and handovers: what is computed from series of counts."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.names import forest, handover, relatedness
from core.names.bursts import bursts_of, kleinberg
from core.names.subject import Subject

COUNTS = st.lists(st.integers(0, 40), min_size=3, max_size=40)


def sums(counts):
    return np.concatenate([[0], np.cumsum(counts)]).astype(float)


def test_bursts_come_strongest_first():
    relevant = np.array([5] * 10 + [20] * 2 + [5] * 10 + [60] * 3 + [5] * 10)
    bursts = kleinberg(relevant, np.full(len(relevant), 200))
    assert [(burst.first, burst.last) for burst in bursts] == [(22, 24), (10, 11)]


def test_more_documents_of_every_kind_are_no_burst():
    total = np.array([100] * 10 + [5000] * 3 + [100] * 10)
    assert kleinberg(total // 20, total) == []


@given(COUNTS)
def test_bursts_are_apart_and_denser_than_the_whole(counts):
    relevant = np.array(counts)
    bursts = sorted(kleinberg(relevant, np.full(len(counts), 100)))
    assert all(a.last + 1 < b.first for a, b in pairwise(bursts))
    for first, last, weight in bursts:
        assert weight > 0
        assert relevant[first : last + 1].mean() > relevant.mean()


def test_bursts_are_found_by_month_where_dates_allow(gazette):
    starts = Subject.asked(gazette, "Colombo").spans[:, 0]
    first, last = bursts_of(gazette.corpus, starts)[0]["span"]
    assert (first, last) == (pytest.approx(1971 + 11 / 12), 1973)


def test_the_four_measures():
    a, b = np.array([0, 1, 3, 2, 2.0]), np.array([0, 2, 4, 5, 0.0])
    assert relatedness.correlation(a, b) == pytest.approx(np.corrcoef(a, b)[0, 1])
    assert relatedness.covariance(a, b) == pytest.approx(np.cov(a, b, bias=True)[0, 1])
    assert relatedness.rank_correlation(a, b) == 2 / 5
    assert relatedness.normalised_rank_correlation(a, b) == 2 / 3
    assert len(relatedness.forest_features(a, b, np.arange(1900, 1905), (1902, 1902))) == 15


def test_the_forest_has_ten_trees_of_five_features_and_learns():
    random = np.random.default_rng(1)
    right = random.random(600) < 0.2
    rows = (random.normal(size=(600, 15)) + 3 * right[:, None]) * 1e-9
    trees = forest.train(rows[:400], right[:400])

    def features(node):
        return {node[0]} | features(node[2]) | features(node[3]) if type(node) is list else set()

    for own in (trees, forest.shipped()):
        assert len(own) == 10
        assert max(len(features(tree)) for tree in own) <= 5
    assert (forest.accepts(trees, rows[400:]) == right[400:]).mean() > 0.95


@given(st.integers(5, 35), st.integers(3, 50), st.integers(3, 50))
def test_a_clean_handover_is_found_at_its_step_from_either_side(step, before, after):
    old, new = sums([before] * step + [0] * (40 - step)), sums([0] * step + [after] * (40 - step))
    exposure, steps = sums([1] * 40), np.arange(1, 40)
    for one, other, direction in ((old, new, -1), (new, old, 1)):
        at, found, _ = handover.best_turns(one, other[None], exposure, steps)
        assert found == direction
        assert handover.change_step(old, new, exposure, at.item()) == step


def test_of_two_handovers_the_later_stands():
    away = np.array([0] * 20 + [1] * 25 + [0] * 15)
    turn = handover.best_turns(
        sums(9 * away), sums(9 - 9 * away)[None], sums([1] * 60), np.arange(1, 60)
    )
    assert (turn[0].item(), turn[1].item()) == (45, -1)


def test_a_name_that_stays_in_use_does_not_give_way():
    exposure, new = sums([1] * 40), sums([0] * 20 + [9] * 20)
    assert not handover.gives_way(sums([9] * 40), new, exposure, 20)
    assert handover.gives_way(sums([9] * 20 + [1] * 20), new, exposure, 20)
