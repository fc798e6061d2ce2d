"""A word or phrase that was asked about, and where it stands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array
from core.build import Build
from core.errors import Mistake
from core.query.spans import Spans, find_entries
from core.text.tokens import keys_of

LONGEST_TERM = 8


@dataclass(eq=False)
class Term:
    """A dictionary form stands for its inflections too: *cell* for *cells*, *break down* for
    *broke down*. An inflected form stands for itself alone.
    """

    build: Build
    text: str

    def __post_init__(self) -> None:
        if not 0 < len(self.keys) <= LONGEST_TERM:
            raise Mistake(f"Ask about a word, or a phrase of up to {LONGEST_TERM} words.")

    @cached_property
    def keys(self) -> list[str]:
        return keys_of(self.text)

    @cached_property
    def entries(self) -> list[Array]:
        vocabulary, lexicon = self.build.corpus.vocabulary, self.build.lexicon
        numbers = [vocabulary.keys.find(key) for key in self.keys]
        return [lexicon.inflections(vocabulary, n) if n else np.empty(0, np.int64) for n in numbers]

    def spans(self, documents: Array | None = None) -> Spans:
        return find_entries(self.build.corpus, self.entries, documents).merged()

    def list_term(self) -> int | None:
        """Its number among the terms of lists, whose last word is a lemma."""
        vocabulary, terms = self.build.corpus.vocabulary, self.build.lists.terms
        *first, last = self.keys
        if number := vocabulary.keys.find(last):
            last = vocabulary.keys[self.build.lexicon.lemma_of(vocabulary, number)]
        joints = "- " if "-" in self.text else " -"
        found = (terms.find(joint.join([*first, last])) for joint in joints)
        return next((number for number in found if number is not None), None)
