"""Which cluster similarity best knows a sense again, where no change can have happened?

Each period's documents are dealt at random into two halves, and a term is clustered in each and in
the whole (Tahmasebi 6.3.1). Two clusters of different halves are of one sense if most of the
lists of both fall in one cluster of the whole. That judges by lists, so it favours no measure.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from core.build import Build
from core.errors import Mistake
from core.evaluation.list_clusters import dated_setting, listed_terms
from core.senses import by_lists
from core.senses.local import term_lists
from core.senses.model import Cluster
from core.senses.similarity import BY_GRAPH, Similarity

LEAST_DOCUMENTS = 60
MEASURES = [("jaccard", 0), ("tahmasebi", 0), *product(BY_GRAPH, (0, 1))]


class Pair(NamedTuple):
    term: str
    one: Cluster
    other: Cluster
    same: bool


class Score(NamedTuple):
    """The area under the ROC curve; and the links that tracking would make, at its threshold."""

    area: float
    precision: float
    recall: float
    f1: float


def pairs_from_halves(build: Build, terms: int, seed: int = 0) -> Iterator[Pair]:
    whole, parameters = dated_setting(build), build.parameters
    coin = np.random.default_rng(seed).random(len(whole.documents)) < 0.5
    halves = [
        by_lists.setting_of(build, whole.documents & side, whole.periods, parameters)
        for side in (coin, ~coin)
    ]
    common = listed_terms(build, LEAST_DOCUMENTS).tolist()
    for term in random.Random(seed).sample(common, min(terms, len(common))):
        own = term_lists(build.lists, parameters, term, whole.documents)
        sense = np.full(len(own.items), -1)
        for number, cluster in enumerate(by_lists.clusters_of(build, own, whole)):
            sense[cluster.uses] = number
        sides = [
            [
                (cluster, int(np.bincount(placed).argmax()))
                for cluster in by_lists.clusters_of(build, own, half)
                if len(placed := sense[cluster.uses][sense[cluster.uses] >= 0])
            ]
            for half in halves
        ]
        for (a, one), (b, other) in product(*sides):
            if a.period == b.period:
                yield Pair(build.lists.terms[term], a, b, one == other)


def scores(build: Build, pairs: list[Pair]) -> Iterator[tuple[str, int, Score]]:
    truth = [pair.same for pair in pairs]
    if len({*truth}) < 2:
        raise Mistake("This collection has too few lists to be halved.")
    for name, degree in MEASURES:
        parameters = replace(build.parameters, similarity=name, degree=degree)
        values = np.array(
            [Similarity(parameters, p.term).of_clusters(p.one, p.other) for p in pairs]
        )
        linked = precision_recall_fscore_support(
            truth, values >= parameters.alpha, average="binary", zero_division=0
        )
        yield name, degree, Score(roc_auc_score(truth, values), *linked[:3])
