"""Whether and when a term's use changed."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from core.arrays import Array, firsts

SHUFFLES = 499
LEVEL = 0.01
MOST_DOCUMENTS = 1500


class Split(NamedTuple):
    month: int  # the first month after it
    score: float


def best_split(vectors: Any, months: Array) -> Split | None:
    """The date that best parts some vectors of unit length, and the distance across it.

    Best means the greatest cumulative sum of departures from the mean, which a few odd uses at
    either end cannot reach. The distance is the geometric mean of two usual ones: the cosine
    distance between the two sides' means, and the mean cosine distance between their uses.
    """
    steps, step = np.unique(months, return_inverse=True)
    if len(steps) < 2:
        return None
    sums = sparse.csr_array((np.ones(len(step)), (step, np.arange(len(step))))) @ vectors
    sums = np.cumsum(sums.toarray() if sparse.issparse(sums) else sums, axis=0)
    counts = np.cumsum(np.bincount(step))
    best = int(_departures(sums, counts)[:-1].argmax())
    before, after = sums[best] / counts[best], (sums[-1] - sums[best]) / (len(step) - counts[best])
    product = float(before @ after)
    cosine = product / max(float(np.linalg.norm(before) * np.linalg.norm(after)), 1e-9)
    return Split(int(steps[best + 1]), round(max((1 - cosine) * (1 - product), 0) ** 0.5, 4))


def p_value(features: Array, documents: Array, months: Array) -> float:
    """How often shuffling the documents' dates gives as good a split. A document is one voice."""
    opens = np.flatnonzero(firsts(documents))
    means = (
        np.add.reduceat(features.astype(np.float32), opens)
        / np.diff(opens, append=len(documents))[:, None]
    )
    order = np.argsort(months[opens], kind="stable")[:: len(opens) // MOST_DOCUMENTS + 1]
    means, ends = (
        means[order].astype(np.float32),
        np.flatnonzero(firsts(months[opens][order][::-1])[::-1]),
    )
    if len(ends) < 2 or not means.std(axis=0).any():
        return 1.0

    def statistic(rows: Array) -> float:
        return float(_explained(np.cumsum(rows, axis=0)[ends], ends + 1).max())

    observed, random = statistic(means) * (1 - 1e-5), np.random.default_rng(0)
    as_good = done = 0
    # Once this many shuffles do as well, the rest cannot bring the figure near the level.
    while done < SHUFFLES and as_good < 20:
        as_good += statistic(means[random.permutation(len(means))]) >= observed
        done += 1
    return (as_good + 1) / (done + 1)


def _departures(sums: Array, counts: Array) -> Array:
    """How far running sums are from what their counts would give them, squared."""
    return ((sums - (counts / counts[-1])[:, None] * sums[-1]) ** 2).sum(axis=1)


def _explained(sums: Array, counts: Array) -> Array:
    """The variance between the two sides of each split."""
    return _departures(sums, counts) / np.maximum(counts * (1 - counts / counts[-1]), 0.5)
