"""Ridge regression from the likeness of uses to their groups.

It learns what tells the groups apart, where a nearest centre would heed everything alike. And it
can say in closed form what it would make of each use had it not seen that use.
"""

import numpy as np
from scipy.linalg import inv

from core.arrays import Array

PENALTY = 1.0


class Ridge:
    def __init__(self, likeness: Array) -> None:
        # The 1 added to every likeness is the intercept.
        self.inverse = inv(likeness + 1 + PENALTY * np.eye(len(likeness), dtype=np.float32))

    def weights(self, groups: Array) -> Array:
        """The weight of each use in each group's score."""
        return self.inverse @ groups.astype(np.float32)

    def unseen(self, groups: Array) -> Array:
        """Each use's score for each group, as learned from all the other uses."""
        return groups - self.weights(groups) / np.diag(self.inverse)[:, None]

    def votes(self, groups: Array) -> Array:
        scores = self.unseen(groups)
        offset, factor = evened(scores, groups)
        return (scores - offset) * factor


def on_own_scale(scores: Array, groups: Array) -> Array:
    """Scores that average 1 for a group's own uses, and 0 for the rest."""
    outside, gap = _levels(scores, groups)
    return (scores - outside) / gap


def evened(scores: Array, groups: Array) -> tuple[Array, Array]:
    """The offset and factor that take scores halfway to their own scale.

    Raw scores would starve a small group, and scores on their own scale would swell it.
    """
    outside, gap = _levels(scores, groups)
    return outside / (1 + gap), (1 + 1 / gap) / 2


def _levels(scores: Array, groups: Array) -> tuple[Array, Array]:
    inside, outside = (
        (scores * mask).sum(axis=0) / np.maximum(mask.sum(axis=0), 1) for mask in (groups, ~groups)
    )
    return outside, np.maximum(inside - outside, 0.02)
