"""The units of a sense from usage: its shades of meaning, and how they split and merge."""

import numpy as np

from core.arrays import Array
from core.senses.contrast import Contrast, Uses
from core.senses.grouping import fine_clusters, mask_of_best, with_topics
from core.senses.labels import Company
from core.senses.model import Cluster, Link, Unit
from core.senses.reader import unit_length

MOST_UNITS = 4
USES_PER_UNIT = 45
# Shades that differ by less are one.
LEAST_DIFFERENCE = 0.04


def units_of(
    uses: Uses, group: Array, company: Company, period: Array
) -> tuple[list[Unit], list[Link]]:
    rows = np.flatnonzero(group)
    shades = sorted(
        (rows[mask] for mask in _shades(uses, rows, period[rows]).T),
        key=lambda members: (period[members].min(), -len(members)),
    )
    units = [_unit(members, rows, company, period) for members in shades]
    centres = unit_length(np.array([uses.vectors[members].mean(axis=0) for members in shades]))
    return units, _links(units, centres @ centres.T)


def _shades(uses: Uses, rows: Array, period: Array) -> Array:
    """A few clusters of a sense's uses. A use alone of its kind in its time joins another."""
    count = min(len(rows) // USES_PER_UNIT, MOST_UNITS)
    if count < 2:
        return np.ones((len(rows), 1), bool)
    likeness = with_topics(uses, rows)
    while (shades := fine_clusters(likeness, count)).shape[1] > 1:
        whole = np.zeros((len(uses), shades.shape[1]), bool)
        whole[rows] = shades
        a, b = np.triu_indices(shades.shape[1], 1)
        differences = Contrast(uses, whole[:, a], whole[:, b]).difference
        if uses.enough(whole).all() and differences.min() >= LEAST_DIFFERENCE:
            break
        count -= 1
    nearby = (np.abs(period[:, None] - period) <= 1).astype(np.float32) @ shades
    in_use = nearby >= np.minimum(0.08 * nearby.sum(axis=1, keepdims=True) + 1, 6)
    stays = (in_use & shades).any(axis=1) | ~in_use.any(axis=1)
    fit = np.where(in_use, likeness @ (shades / shades.sum(axis=0)), -np.inf)
    return mask_of_best(np.where(stays[:, None], shades, fit))


def _unit(members: Array, sense: Array, company: Company, period: Array) -> Unit:
    clusters = []
    for number in np.unique(period[members]).tolist():
        here = members[period[members] == number]
        terms = company.terms(here, 8, against=here)
        clusters.append(Cluster(number, dict.fromkeys(terms, 1.0), here))
    terms = company.terms(members, 10, against=sense if len(members) < len(sense) else None)
    return Unit(clusters, terms, company.label(members, terms))


def _links(units: list[Unit], cosines: Array) -> list[Link]:
    """A unit that starts late splits from the likest then in use; one that ends early merges."""
    links = []
    for index, unit in enumerate(units):
        for edge, beyond in ((unit.first, unit.first - 2), (unit.last, unit.last + 2)):
            low, high = sorted([edge, beyond])
            hosts = [
                n for n, other in enumerate(units) if other.first <= low and high <= other.last
            ]
            if hosts:
                host = max(hosts, key=cosines[index].__getitem__)
                cosine = float(cosines[index, host])
                if beyond < edge:
                    links.append(Link(units[host], unit, "split", "evolved", cosine, True, True))
                else:
                    links.append(Link(unit, units[host], "merge", "evolved", cosine, True))
    return links
