"""Kleinberg's bursts in batched documents (Kleinberg 2002; Tahmasebi 7.2.1)."""

from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus

STATES = 3
GAMMA = 0.8
DENSITY = 1.9
STRONGEST = 6


class Burst(NamedTuple):
    first: int
    last: int
    weight: float


def kleinberg(relevant: Array, total: Array) -> list[Burst]:
    """The runs of batches in which relevant documents are denser than overall, strongest first.

    Each state above the base expects ``DENSITY`` times the share of the one below. A burst's
    weight is how much better its states explain it than the base does.
    """
    if not relevant.any():
        return []
    states = np.arange(STATES + 1)
    share = np.minimum(relevant.sum() / total.sum() * DENSITY**states, 1 - 1e-6)
    cost = -np.outer(relevant, np.log(share)) - np.outer(total - relevant, np.log1p(-share))
    step = np.maximum(states - states[:, None], 0) * GAMMA * np.log(max(len(total), 2))
    best, origins = np.where(states == 0, 0, np.inf), []
    for batch in cost:
        options = best[:, None] + step
        origins.append(options.argmin(axis=0))
        best = options.min(axis=0) + batch
    path = [int(best.argmin())]
    for origin in origins[:0:-1]:
        path.append(int(origin[path[-1]]))
    chosen = np.array(path[::-1])
    gain = cost[:, 0] - cost[np.arange(len(cost)), chosen]
    edges = np.flatnonzero(np.diff(chosen > 0, prepend=False, append=False)).reshape(-1, 2)
    bursts = [Burst(a, b - 1, float(gain[a:b].sum())) for a, b in edges.tolist()]
    return sorted(bursts, key=lambda burst: -burst.weight)


def bursts_of(corpus: Corpus, starts: Array, most: int | None = STRONGEST) -> list[dict[str, Any]]:
    """The strongest bursts of the documents with some positions: by month, if the dates allow."""
    catalogue = corpus.catalogue
    width, dated = 1 if catalogue.dated_by_month else 12, catalogue.month > 0
    steps, batch = np.unique(catalogue.month[dated] // width, return_inverse=True)
    relevant = np.bincount(batch, corpus.count_by_document(starts)[dated] > 0)
    months = (steps * width).tolist()
    return [
        {
            "start": months[first] // 12,
            "end": months[last] // 12,
            "weight": round(weight, 2),
            "span": [months[first] / 12, (months[last] + width) / 12],
        }
        for first, last, weight in kleinberg(relevant, np.bincount(batch))[:most]
    ]
