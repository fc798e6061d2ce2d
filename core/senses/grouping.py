"""Cluster the vectors of a term's uses into fine clusters, and group those into senses."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from core.arrays import Array

MOST_FINE = 28
MOST_GROUPS = 7
LEAST_SHARE = 0.02
# A word's vector says more of its grammar than of its subject, so fine clusters also heed topics.
TOPIC_WEIGHT = 0.7
# Groups are two senses if their mean cosine is below the first figure; or below the second, if one
# is also plainly later than the other: by ``LATER`` over even odds, and by ``SURE`` standard errors.
APART = 0.65
APART_IF_LATER = 0.88
LATER = 0.18
SURE = 4.2
# Among groups equally alike, those of the same years are joined first.
TIME_WEIGHT = 2.0


@dataclass(frozen=True)
class Grouping:
    fine: Array  # each use's fine cluster
    group: Array  # each fine cluster's group
    centres: Array  # of the fine clusters, at unit length


def unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def group_uses(vectors: Array, topics: Array, voices: Array, years: Array) -> Grouping:
    """Dates never move a use from one cluster to another. They can only keep two clusters apart."""
    both = unit_length(np.hstack([vectors, TOPIC_WEIGHT * topics]))
    fine = _fine_clusters(both, voices)
    clusters = range(fine.max() + 1)
    groups = [_Group.of([cluster], fine == cluster, vectors) for cluster in clusters]
    least_voices = min(4, len(np.unique(voices)) // 4)

    def slight(group: _Group) -> bool:
        few = len(np.unique(voices[group.uses])) < least_voices
        return few or group.uses.sum() < max(4, LEAST_SHARE * len(fine))

    @cache
    def compare(a: _Group, b: _Group) -> tuple[float, bool]:
        """How far apart two groups are, and whether that is enough to make them two senses."""
        cosine = a.cosine(b)
        later, error = _lateness(a, b, voices, years)
        in_time = cosine < APART_IF_LATER and later > max(LATER, SURE * error)
        return 1 - cosine + TIME_WEIGHT * max(later - 1.5 * error, 0), cosine < APART or in_time

    while len(groups) > 1:
        pairs = sorted(combinations(groups, 2), key=lambda pair: compare(*pair))
        mergeable = (pair for pair in pairs if not compare(*pair)[1])
        forced = (pair for pair in pairs if any(map(slight, pair)))
        pair = next(mergeable, None) or next(forced, None)
        if pair is None and len(groups) <= MOST_GROUPS:
            break
        a, b = pair or pairs[0]
        groups = [group for group in groups if group is not a and group is not b]
        groups.append(a.joined(b))
    group_of = np.zeros(len(clusters), np.int64)
    for number, group in enumerate(sorted(groups, key=lambda group: -group.uses.sum())):
        group_of[group.clusters] = number
    return Grouping(fine, group_of, _centres(vectors, fine))


@dataclass(frozen=True, eq=False)
class _Group:
    clusters: list[int]
    uses: Array
    centre: Array

    @classmethod
    def of(cls, clusters: list[int], uses: Array, vectors: Array) -> "_Group":
        """The mean of few vectors is long by chance. It is scaled by what different uses share."""
        count, mean = int(uses.sum()), vectors[uses].mean(axis=0)
        shared = (count * float(mean @ mean) - 1) / max(count - 1, 1)
        return cls(clusters, uses, mean / np.sqrt(max(shared, 0.05)))

    def joined(self, other: "_Group") -> "_Group":
        """The centre is not rescaled, so that a cosine is the mean over pairs of fine clusters."""
        centre = np.average([self.centre, other.centre], 0, [self.uses.sum(), other.uses.sum()])
        return _Group(self.clusters + other.clusters, self.uses | other.uses, centre)

    def cosine(self, other: "_Group") -> float:
        return float(self.centre @ other.centre)


def _lateness(a: _Group, b: _Group, voices: Array, years: Array) -> tuple[float, float]:
    """How far from even the odds are that a document of one is later than one of the other
    (Mann and Whitney), and the standard error of that under chance."""
    one, other = (np.unique(voices[g.uses] * 10_000 + years[g.uses]) % 10_000 for g in (a, b))
    m, n = len(one), len(other)
    other = np.sort(other)
    below = np.searchsorted(other, one) + np.searchsorted(other, one, "right")
    return abs(below.sum() / (2 * m * n) - 0.5), ((m + n + 1) / (12 * m * n)) ** 0.5


def _centres(vectors: Array, fine: Array) -> Array:
    return unit_length(np.eye(fine.max() + 1, dtype=np.float32)[fine].T @ vectors)


def _fine_clusters(vectors: Array, voices: Array) -> Array:
    """Ward's clusters, smoothed by a few rounds of k-means. One of a single voice is dissolved."""
    count = int(np.clip(len(vectors) // 12, 2, MOST_FINE))
    squares = np.maximum(2 - 2 * (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)], 0)
    fine = fcluster(linkage(np.sqrt(squares), "ward"), count, "maxclust") - 1
    least_voices = min(3, len(np.unique(voices)) // 6)
    for _ in range(3):
        heard = np.bincount(np.unique(fine * len(fine) + voices) // len(fine))
        firm = (heard >= least_voices) & (np.bincount(fine) >= 3)
        centres = _centres(vectors, fine)[firm if firm.any() else slice(1)]
        fine = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True)[1]
    return fine
