"""What an addition or a withdrawal did to a corpus, so that its tables can be carried over."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array, mask_of
from core.columns import series, union
from core.corpus.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Change:
    """The documents that both corpora hold are read alike in both, and stand in the same order."""

    old: Corpus
    new: Corpus

    @cached_property
    def documents(self) -> Array:
        """The new number of each old document, or -1 if it was withdrawn."""
        return self.new.catalogue.of_versions(self.old.catalogue.version)

    @cached_property
    def added(self) -> Array:
        """A mask of the new corpus's documents that the old one lacks."""
        return ~mask_of(self.documents[self.documents >= 0], len(self.new.catalogue))

    @cached_property
    def keys(self) -> Array:
        """The new number of each old key, or -1."""
        old, new = (series(corpus.vocabulary.keys) for corpus in (self.old, self.new))
        both, (were, are) = union([old, new])
        numbers = np.full(len(both), -1, np.int32)
        numbers[are] = np.arange(len(are))
        return numbers[were]

    @property
    def withdrawn(self) -> list[int]:
        """The versions that are gone."""
        versions: list[int] = self.old.catalogue.version[self.documents < 0].tolist()
        return versions

    def move(self, positions: Array) -> tuple[Array | slice, Array]:
        """Which of some sorted old positions are still there, and where those now are."""
        counts, stays = self.old.count_by_document(positions), self.documents >= 0
        kept = slice(None) if stays.all() else np.repeat(stays, counts)
        shift = self.new.starts[self.documents[stays]] - self.old.starts[:-1][stays]
        moved = np.repeat(shift, counts[stays])
        moved += positions[kept]
        return kept, moved
