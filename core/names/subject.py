"""The name that was asked about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array
from core.build import Build
from core.errors import Mistake
from core.names.mentions import JOINTS, PARTICLES
from core.query.spans import find_words
from core.query.tree import Phrase
from core.text.tokens import keys_of

LONGEST_NAME = 15
SMALL_WORDS = {*JOINTS, *PARTICLES.split(), "the"}


def own_words(name: str) -> list[str]:
    return [word for word in keys_of(name) if word not in SMALL_WORDS]


@dataclass(eq=False)
class Subject:
    build: Build
    text: str

    def __post_init__(self) -> None:
        if not 0 < len(keys_of(self.text)) <= LONGEST_NAME:
            raise Mistake(f"Ask about a name of up to {LONGEST_NAME} words.")

    @cached_property
    def name(self) -> int | None:
        """Its number, if the collection writes it as a name. *The* is no part of one."""
        mentions, keys = self.build.mentions, keys_of(self.text)
        number = mentions.find(self.text)
        if number is None and keys[0] == "the":
            return mentions.find(" ".join(keys[1:]))
        return number

    @cached_property
    def label(self) -> str:
        return (
            " ".join(self.text.split())
            if self.name is None
            else self.build.mentions.label[self.name]
        )

    @cached_property
    def spans(self) -> Array:
        """Its mentions, with those of a person's other forms; or any occurrence of the words."""
        if self.name is None:
            return find_words(self.build.corpus, Phrase.of(self.text).words).pairs()
        return self.build.forms.spans(self.build.mentions, np.array([self.name]))[0]

    def shares_a_word(self, other: str) -> bool:
        return not set(own_words(self.label)).isdisjoint(own_words(other))
