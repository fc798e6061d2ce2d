"""NEER's random forest: ten trees, each on five of the fifteen features (Tahmasebi 7.2.4).

A tree is stored as nested lists: ``[feature, threshold, at or below, above]``, or a leaf's share
of true co-references.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from core.arrays import Array

TREES = 10
FEATURES_PER_TREE = 5
FILE = Path(__file__).with_name("forest.json")


@cache
def shipped() -> list[Any]:
    trees: list[Any] = orjson.loads(FILE.read_bytes())
    return trees


def accepts(trees: list[Any], rows: Array) -> Array:
    def vote(node: Any, row: list[float]) -> float:
        while isinstance(node, list):
            node = node[2] if row[node[0]] <= node[1] else node[3]
        return float(node)

    return np.array(
        [np.mean([vote(tree, row) for tree in trees]) > 0.5 for row in rows.tolist()], bool
    )


def train(rows: Array, right: Array) -> list[Any]:
    """True pairs are a few in a thousand, so they get half the weight; trees are kept small."""
    from sklearn.tree import DecisionTreeClassifier

    def nested(tree: Any, columns: Array, node: int = 0) -> Any:
        if tree.children_left[node] < 0:
            return round(float(tree.value[node, 0, 1:].sum()), 2)
        children = (tree.children_left[node], tree.children_right[node])
        column, threshold = int(columns[tree.feature[node]]), tree.threshold[node]
        return [
            column,
            float(f"{threshold / scale[column]:.4g}"),
            *(nested(tree, columns, c) for c in children),
        ]

    random = np.random.default_rng(0)
    # Covariances of word shares are too small for scikit-learn to split on as they are.
    scale = 1 / np.maximum(np.median(np.abs(rows), axis=0), 1e-15)
    weights = np.where(right, len(right) / max(right.sum(), 1), 1)
    trees = []
    for _ in range(TREES):
        columns = random.choice(rows.shape[1], FEATURES_PER_TREE, replace=False)
        drawn = random.integers(len(rows), size=len(rows))
        tree = DecisionTreeClassifier(max_leaf_nodes=12, min_samples_leaf=20, random_state=0)
        tree.fit((rows * scale)[drawn][:, columns], right[drawn], weights[drawn])
        trees.append(nested(tree.tree_, columns))
    return trees
