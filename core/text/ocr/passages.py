"""Documents cut into passages, within which the print is taken to be equally good."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Array, ranges
from core.corpus.corpus import Corpus

PASSAGE = 800
# A passage is noisy if this share of its words are plain misreadings.
NOISY = 0.004
_FOREIGN = -0.4


@dataclass(frozen=True, eq=False)
class Passages:
    """Some whole documents. Passage p holds the places ``starts[p]`` up to ``starts[p + 1]``."""

    forms: Array
    gaps: Array
    starts: Array

    @classmethod
    def of(cls, corpus: Corpus, stretch: slice) -> Self:
        """Cut each document of a stretch into equal parts of about ``PASSAGE`` words."""
        first, last = np.searchsorted(corpus.starts, [stretch.start, stretch.stop])
        edges = corpus.starts[first : last + 1] - stretch.start
        sizes = np.diff(edges)
        parts = np.maximum((sizes + PASSAGE // 2) // PASSAGE, 1)
        document = np.repeat(np.arange(len(sizes)), parts)
        within = sizes[document] * ranges(np.zeros_like(parts), parts) // parts[document]
        starts = np.append(edges[document] + within, edges[-1])
        return cls(corpus.words[stretch].astype(np.intp), corpus.gaps[stretch], starts)

    def joining(self, seconds: Array, wholes: Array) -> Self:
        """The same, with one form in place of each pair of halves."""
        forms = self.forms.copy()
        forms[seconds - 1] = wholes
        kept = np.ones(len(forms), bool)
        kept[seconds] = False
        starts = self.starts - np.searchsorted(seconds, self.starts)
        return type(self)(forms[kept], self.gaps[kept], starts)

    @cached_property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def holding(self, places: Array) -> Array:
        """The passage of each of some sorted places."""
        return np.repeat(np.arange(len(self.sizes)), np.diff(np.searchsorted(places, self.starts)))

    def each_place(self, values: Array) -> Array:
        return np.repeat(values, self.sizes)

    def noise(self, edits: Array) -> Array:
        """The edits to a word in each passage, from the number found in it."""
        return (edits + 0.3) / (self.sizes + 20)

    def total(self, values: Array) -> Array:
        """The sum in each passage of a value that each form has."""
        return np.add.reduceat(values.take(self.forms), self.starts[:-1], dtype=np.float32)

    def noisy(self, misreadings: Array, englishness: Array) -> Array:
        """The passages of badly read English, from the plain misreadings found in each."""
        noisy = misreadings > NOISY * self.sizes + 1
        return (
            noisy & (self.total(englishness) > _FOREIGN * self.sizes - 1) if noisy.any() else noisy
        )
