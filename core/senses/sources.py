"""Who used a sense, by the metadata of its documents."""

from typing import Any

import numpy as np

from core.arrays import Array
from core.corpus.catalogue import Catalogue

MOST_FIELDS = 3
MOST_VALUES = 4


def telling_fields(catalogue: Catalogue, documents: Array) -> list[str]:
    """The fields that say who used a term, given the document of each use.

    Left out are those of numbers, such as a volume, which tell the date again; those with nearly
    one value here, or one for each document; and those that repeat another.
    """
    weights = np.bincount(documents, minlength=len(catalogue))
    kept: dict[str, tuple[str, list[float]]] = {}
    for name, values in catalogue.fields.items():
        if not 1 < len(values) <= max(len(catalogue) / 2, 20):
            continue
        tally = catalogue.tally(name, weights, MOST_VALUES)
        if any(letter.isalpha() for value, _ in tally for letter in value):
            first, counts = tally[0][0], [count for _, count in tally]
            repeats = any(first == f or (counts == c and len(c) > 2) for f, c in kept.values())
            if counts[0] < 0.97 * len(documents) and not repeats:
                kept[name] = first, counts
    return list(kept)[:MOST_FIELDS]


def main_sources(catalogue: Catalogue, fields: list[str], documents: Array) -> list[dict[str, Any]]:
    """The values that most of some uses come from."""
    weights = np.bincount(documents, minlength=len(catalogue))
    return [
        {"field": name, "values": [{"value": value, "uses": int(count)} for value, count in tally]}
        for name in fields
        if (tally := catalogue.tally(name, weights, MOST_VALUES))
    ]
