"""One name falling out of use as another comes in."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array

TURNS_EACH_WAY = 3
OLD_FALL = 1.0
RETURN = 1.0  # the clarity that both handovers of a name that came back must have


class Turn(NamedTuple):
    """The subject's use falls (-1) or rises (+1) at the start of a step of time."""

    step: int
    direction: int


class Shift(NamedTuple):
    """A change of rate: its significance as a z score, its log ratio, and the rates."""

    z: Array
    ratio: Array
    before: Array
    after: Array


def reach(steps: int) -> int:
    return int(np.clip(round(steps / 10), 2, 12))


def shift(evidence: Array, exposure: Array, step: Array | int, width: int) -> Shift:
    """Compare the ``width`` steps before a step with those from it on, by running sums."""
    first, last = np.maximum(step - width, 0), np.minimum(step + width, len(exposure) - 1)
    a, b = evidence[..., step] - evidence[..., first], evidence[..., last] - evidence[..., step]
    s, t = exposure[step] - exposure[first] + 1e-9, exposure[last] - exposure[step] + 1e-9
    mean = (a + b) / (s + t)
    deviance = sum(n * np.log((n + 1e-9) / (mean * e + 1e-9)) for n, e in ((a, s), (b, t)))
    prior = 1 / (s + t)
    ratio = np.log((b / t + prior) / (a / s + prior))
    return Shift(np.sign(ratio) * np.sqrt(2 * np.maximum(deviance, 0)), ratio, a / s, b / t)


def clarity(evidence: Array, exposure: Array, step: Array | int) -> Array:
    """How plainly use changes at a step, signed: it must be both large and beyond chance."""
    width = reach(len(exposure))
    shifts = [shift(evidence, exposure, step, scale * width) for scale in (1, 3)]
    return np.asarray(
        sum(np.sign(s.z) * np.minimum(np.abs(s.z) / 2, np.abs(s.ratio)) + s.z / 100 for s in shifts)
        / 2
    )


def turns(evidence: Array, exposure: Array, steps: Array) -> list[Turn]:
    """The plainest falls and rises of one name."""
    found = []
    for direction in (-1, 1) if len(steps) else ():
        strength = clarity(evidence, exposure, steps) * direction
        for _ in range(TURNS_EACH_WAY):
            best = int(steps[strength.argmax()])
            if np.isfinite(strength.max()):
                found.append(Turn(best, direction))
            strength[np.abs(steps - best) <= reach(len(exposure)) // 3] = -np.inf
    return found


def past(evidence: Array, exposure: Array) -> Array:
    """For each step, the share of a name's use that came before it, were all steps as full."""
    per_word = 1 / np.maximum(np.diff(exposure), exposure[-1] / len(exposure) / 3 + 1e-9)
    sums = np.cumsum(np.diff(evidence, prepend=0) * np.append(0, per_word), axis=-1)
    return np.asarray(sums / np.maximum(sums[..., -1:], 1e-9))


def lead(one: Array, others: Array, exposure: Array) -> Array:
    """For each other name and step: how much more of the one's use than of its own is past."""
    return np.asarray(past(one, exposure) - past(others, exposure))


def in_use(evidence: Array) -> Array:
    """The steps between which each name has all but the first and last twentieth of its use."""
    share = evidence / np.maximum(evidence[:, -1:], 1e-9)
    first, stop = (share <= 0.05).sum(axis=1) - 1, (share < 0.95).sum(axis=1)
    return np.array([first, stop]).clip(0, evidence.shape[1] - 1)


def height(evidence: Array, exposure: Array) -> Array:
    """A name's rate in the steps in which it is used most: their mean, weighted by its use."""
    uses, words = np.diff(evidence), np.diff(exposure)
    rates = uses / np.maximum(words, words.sum() / max(len(words), 1) / 3 + 1e-9)
    return np.asarray(((uses * rates).sum(axis=-1) + 1e-3) / (uses.sum(axis=-1) + 1e-3))


def best_turns(
    one: Array, others: Array, exposure: Array, steps: Array
) -> tuple[Array, Array, Array]:
    """For each other name: the step and direction in which the one best gives way to it, or takes
    over from it; and how plainly both move there."""
    if not len(steps):
        return np.zeros(len(others), int), np.ones(len(others), int), np.zeros(len(others))
    directions = np.array([-1, 1])[:, None, None]
    own = clarity(one, exposure, steps) * directions
    other = clarity(others, exposure, steps) * -directions
    both = together(own, other)
    fit = both + 0.3 * (own + other) - 2 * lead(one, others, exposure)[:, steps] * directions
    each, at = np.arange(len(others)), fit.argmax(axis=2)
    side = fit.max(axis=2).argmax(axis=0)
    # A name that came back has two handovers, and the later one is where things stand.
    plain = np.minimum(own, other)
    returned = plain.max(axis=2).min(axis=0) > np.maximum(RETURN, 0.5 * plain.max(axis=(0, 2)))
    at = np.where(returned, plain.argmax(axis=2), at)
    side = np.where(returned, at.argmax(axis=0), side)
    at = at[side, each]
    return steps[at], side * 2 - 1, both[side, each, at]


def together(own: Array, other: Array) -> Array:
    return np.minimum(own, other) + 0.15 * np.maximum(own, other)


def gives_way(old: Array, new: Array, exposure: Array, step: int) -> bool:
    """Whether the old name falls, and the new one comes to a third or more of the two.

    The old name may linger, if the new one's rise is steep.
    """
    for width in (reach(len(exposure)), len(exposure)):
        falling, rising = (shift(sums, exposure, step, width) for sums in (old, new))
        needed = 1.5 if falling.ratio < -0.7 else 3 if falling.ratio < -0.3 else np.inf
        if rising.ratio - falling.ratio > needed and 2 * rising.after > falling.after:
            return True
    return False


def change_step(old: Array, new: Array, exposure: Array, around: int) -> int:
    """The likeliest step, near ``around``, from which the new name's share of the two is higher.

    The old name's own fall counts too, for a new name may be in use long before it takes over.
    Where nothing is said for a while, it is the step at which the new name is next used.
    """
    width = reach(len(exposure))
    first, last = max(around - 3 * width, 0), min(around + 3 * width, len(old) - 1)
    steps = np.arange(max(around - 2 * width, first + 1), min(around + 2 * width + 1, last))
    if not len(steps):
        return around
    likelihood, shares = np.zeros(len(steps)), []
    for a, b in ((first, steps), (steps, last)):
        olds, news = old[b] - old[a], new[b] - new[a]
        shares.append((news + 0.01) / (olds + news + 0.02))
        likelihood += news * np.log(shares[-1]) + olds * np.log(1 - shares[-1])
    likelihood[shares[1] <= shares[0]] = -np.inf
    if not np.isfinite(likelihood.max()):
        return around
    fall = np.minimum(shift(old, exposure, steps, width).z, 0) ** 2 / 2
    early = (new[steps] - new[first]) / (new[last] - new[first] + 1)
    likelihood += OLD_FALL * fall * (early[likelihood.argmax()] > 0.1)
    return int(steps[np.flatnonzero(likelihood >= likelihood.max() - 1e-3)[-1]])
