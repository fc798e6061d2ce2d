"""How two names' frequencies move together (Tahmasebi 7.2.4). Series are shares of all words."""

import numpy as np

from core.arrays import Array

YEARS_AROUND = 2


def covariance(a: Array, b: Array) -> float:
    return float(((a - a.mean()) * (b - b.mean())).mean()) if len(a) else 0.0


def correlation(a: Array, b: Array) -> float:
    spread = float(a.std() * b.std()) if len(a) else 0.0
    return covariance(a, b) / spread if spread else 0.0


def rank_correlation(a: Array, b: Array) -> float:
    """The share of periods in which both rise or both fall."""
    return _agreements(a, b) / max(len(a), 1)


def normalised_rank_correlation(a: Array, b: Array) -> float:
    """The same agreements, over the periods in which both names occur."""
    return _agreements(a, b) / max(int(((a > 0) & (b > 0)).sum()), 1)


MEASURES = {
    "corr": correlation,
    "cov": covariance,
    "rc": rank_correlation,
    "nrc": normalised_rank_correlation,
}


def forest_features(a: Array, b: Array, years: Array, period: tuple[int, int]) -> list[float]:
    """The four measures and their mean: overall, in the two years before, and in the two after."""
    first, last = period
    features = []
    for part in (
        slice(None),
        (years >= first - YEARS_AROUND) & (years <= first),
        (years >= last) & (years <= last + YEARS_AROUND),
    ):
        values = [measure(a[part], b[part]) for measure in MEASURES.values()]
        features += [*values, float(np.mean(values))]
    return features


def _agreements(a: Array, b: Array) -> int:
    return int((np.diff(a) * np.diff(b) > 0).sum())
