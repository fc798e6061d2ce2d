"""Repair OCR from the collection's own words. The printed text is never changed."""

from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus
from core.text.breaks import find_joins


class Repairs(NamedTuple):
    """Read the ``widths[i]`` words from ``positions[i]`` as the one word ``readings[i]``."""

    positions: Array
    widths: Array
    readings: list[str]


NO_REPAIRS = Repairs(np.empty(0, np.int64), np.empty(0, np.int64), [])


def find_repairs(corpus: Corpus) -> Repairs:
    positions, readings = find_joins(corpus)
    return Repairs(positions, np.full(len(positions), 2), readings)
