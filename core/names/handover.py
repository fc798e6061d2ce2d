"""One name falling out of use as another comes in."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array

TURNS_EACH_WAY = 3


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
    return sum(np.sign(s.z) * np.minimum(np.abs(s.z) / 2, np.abs(s.ratio)) + s.z / 100 for s in shifts) / 2


def turns(evidence: Array, exposure: Array) -> list[Turn]:
    """The plainest falls and rises of one name."""
    steps = np.arange(1, len(exposure) - 1)
    found = []
    for direction in (-1, 1) if len(steps) else ():
        strength = clarity(evidence, exposure, steps) * direction
        for _ in range(TURNS_EACH_WAY):
            best = int(steps[strength.argmax()])
            if np.isfinite(strength.max()):
                found.append(Turn(best, direction))
            strength[np.abs(steps - best) <= reach(len(exposure)) // 3] = -np.inf
    return found


def separation(one: Array, others: Array, exposure: Array) -> Array:
    """How much earlier (negative: later) one name is used than each other: the widest gap between
    their cumulative shares of use."""
    per_word = 1 / np.maximum(np.diff(exposure), np.diff(exposure).mean() / 3)
    a, b = (np.cumsum(np.diff(sums) * per_word, axis=-1) for sums in (one, others))
    gaps = a / max(a[-1], 1e-9) - b / np.maximum(b[:, -1:], 1e-9)
    return np.take_along_axis(gaps, np.abs(gaps).argmax(axis=1)[:, None], axis=1)[:, 0]


def change_step(old: Array, new: Array, around: int, width: int) -> int:
    """The step from which the new name's share of the two is higher: the likeliest near ``around``.

    Where nothing is said for a while, it is the step at which the new name is next used.
    """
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
    best = np.flatnonzero(likelihood >= likelihood.max() - 1e-3)[-1]
    return int(steps[best]) if np.isfinite(likelihood[best]) else around
