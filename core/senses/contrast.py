"""Whether two groups of a term's uses are two senses.

The figures are for vectors that were standardised over the collection. They were chosen on SemCor
and Senseval, on words known to have gained a sense, and on words that have only one.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from core.arrays import Array

LEAST_SHARE = 0.015
# Without dates: the least ``Contrast.plain`` weight, and the least distance between the means.
APART = 0.78
LEAST_DISTANCE = 0.25
# With dates: the least G² of a change in share, and the least factor of that change.
LEAST_EVIDENCE = 18
LEAST_FACTOR = 4


class Bar(NamedTuple):
    """What a sense must reach if the vectors alone do not show it."""

    weight: float
    difference: float
    distance: float  # from which another subject will do in place of other times


# A second sense makes a word ambiguous, which is a stronger claim than that it has a third.
FIRST_SPLIT = Bar(1.06, 0.08, np.inf)
FURTHER_SPLIT = Bar(1.0, 0.05, 0.15)
STAYING_APART = Bar(0.98, 0.045, 0.13)


class Uses:
    """How alike each two uses of a term are, who wrote them, and when.

    Distances between vectors are multiplied by ``stretch``, which is the encoder's.
    """

    def __init__(
        self, vectors: Array, wording: sparse.csr_array, voices: Array, dates: Array, stretch: float
    ) -> None:
        self.vectors, self.wording, self.stretch = vectors, wording, stretch
        self.voices = np.unique(voices, return_inverse=True)[1]
        self.steps = np.unique(dates, return_inverse=True)[1]
        self.by_vector = stretch * (vectors @ vectors.T) + (1 - stretch)
        self.by_wording = (wording @ wording.T).toarray()
        self.spread = 1 - float(self.by_vector.mean())

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def pairs(self) -> Array:
        """The pairs that count, and their two likenesses. A writer agrees with himself too well."""
        who = self.voices if self.voices.max() >= 10 else np.arange(len(self))
        counted = (who[:, None] != who).astype(np.float32)
        return np.stack([counted, counted * self.by_vector, counted * self.by_wording])

    def enough(self, groups: Array) -> Array:
        """Whether each column of a mask has the uses, and in effect the voices, to be a sense."""
        sizes, heard = groups.sum(axis=0), _sums_by(self.voices, groups)
        voices = sizes**2 / np.maximum((heard**2).sum(axis=0), 1)
        many = sizes >= max(5, LEAST_SHARE * len(self))
        return many & (voices >= min(3.2, (self.voices.max() + 1) / 5))

    def evidence(self, a: Array, b: Array) -> Array:
        """For each pair of columns: G² at the date that best parts them, if a share leaps there."""
        weights = 1 / np.sqrt(np.maximum(_sums_by(self.voices, a | b), 1))[self.voices]
        running = np.cumsum([_sums_by(self.steps, weights * side) for side in (a, b)], axis=1)
        table = np.array([running, running[:, -1:] - running]).clip(0)
        when, which, total = table.sum(axis=1), table.sum(axis=0), table.sum(axis=(0, 1))
        cells, rows, columns = (xlogy(x, x).sum(axis=0) for x in (table, when, which))
        g2 = 2 * (cells.sum(axis=0) - rows - columns + xlogy(total, total))
        before, after = (table + 0.25) / (when[:, None] + 0.5)
        leaps = np.maximum(before / after, after / before).max(axis=0) >= LEAST_FACTOR
        return (g2 * leaps).max(axis=0)


class Contrast:
    """Each column of one mask of uses against the same column of another.

    All measures are means over pairs of different uses, so none grows as a group gets smaller.
    """

    def __init__(self, uses: Uses, a: Array, b: Array, sums: Array | None = None) -> None:
        """``sums`` are those of ``Uses.pairs`` within a, within b, and across, if known."""
        self.uses, self.a, self.b = uses, a, b
        if sums is None:
            to_a, to_b = (uses.pairs @ side.astype(np.float32) for side in (a, b))
            sums = np.array([to_a * a, to_b * b, to_a * b]).sum(axis=2)
        by_vector, by_wording = (sums[:, n] / np.maximum(sums[:, 0], 1) for n in (1, 2))
        self.unlike = 1 - by_vector[2]
        self.distance = _cosine_distance(by_vector, 0.05)
        self.other_subject = _cosine_distance(by_wording, 0.001)
        self.own_words = by_wording[0] + by_wording[1] - 2 * by_wording[2]
        together = sums[0] + sums[1] + 2 * sums[2]
        self.spread = 1 - together[1] / np.maximum(together[0], 1)

    @property
    def plain(self) -> Array:
        """Whether the vectors alone tell the two apart."""
        return (self.unlike + 0.4 * self.distance > APART) & (self.distance > LEAST_DISTANCE)

    @property
    def difference(self) -> Array:
        return self.distance + 0.3 * self.own_words

    def worth(self, bar: Bar) -> Array:
        """Above 0, and the higher the clearer, if the two differ in times, or else subjects."""
        many = np.minimum(self.a.sum(axis=0), self.b.sum(axis=0)) >= 20
        unlike = (self.distance > bar.distance) & (self.unlike > 0.55)
        by_subject = many & unlike & (self.other_subject > 0.6 + bar.distance)
        return self.difference * np.maximum(self._in_time(bar), 0.01 * by_subject)

    def _in_time(self, bar: Bar) -> Array:
        """The evidence that the two are of different times; or 0, unless they are fairly unlike.

        Any word's company drifts with the news. So the bar is lower for a word whose uses are
        spread wide, for groups with words of their own, and for a large group.
        """
        evidence = self.uses.evidence(self.a, self.b)
        share = np.minimum(self.a.sum(axis=0), self.b.sum(axis=0)) / len(self.uses)
        weight = (
            self.unlike
            + (self.spread + self.uses.spread) / 2
            + 0.1 * self.other_subject
            + 0.2 * self.own_words
            + 0.035 * np.log(np.maximum(evidence * share, 1e-9))
        )
        clears = (weight > bar.weight) & (self.difference > bar.difference)
        return evidence * (clears & (evidence > LEAST_EVIDENCE))


def _cosine_distance(means: Array, floor: float) -> Array:
    lengths = np.sqrt(np.maximum(means[0], floor) * np.maximum(means[1], floor))
    return np.maximum(1 - means[2] / lengths, 0)


def _sums_by(labels: Array, values: Array) -> Array:
    ones = np.ones(len(labels), np.float32)
    return sparse.csr_array((ones, (labels, np.arange(len(labels))))) @ values
