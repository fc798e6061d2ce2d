"""The name, word or phrase that was asked about."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from core.arrays import Array, find
from core.build import Build
from core.errors import Mistake
from core.names.spotting import JOINTS, PARTICLES
from core.names.terms import Terms, terms_of
from core.query.spans import find_words
from core.query.tree import Phrase
from core.text.tokens import Shape, keys_of

LONGEST_NAME = 15
SMALL_WORDS = {*JOINTS, *PARTICLES.split(), "the"}

# Where co-references are drawn from: a build's names, or its common words.
Stock = Build | Terms


@lru_cache(maxsize=20_000)
def own_words(name: str) -> tuple[str, ...]:
    words = keys_of(name)
    return tuple([word for word in words if word not in SMALL_WORDS] or words)


@dataclass(eq=False)
class Subject:
    """``name`` is its number in the stock, if it is there."""

    build: Build
    stock: Stock
    name: int | None
    label: str

    @classmethod
    def asked(cls, build: Build, text: str, words_too: bool = True) -> Self:
        """*Turkey* is a name; *turkey* is a word, where the collection writes it as one."""
        keys, text = keys_of(text), " ".join(text.split())
        if not 0 < len(keys) <= LONGEST_NAME:
            raise Mistake(f"Ask about a name of up to {LONGEST_NAME} words.")
        name = build.mentions.find(text)
        if name is None and keys[0] == "the" and len(keys) > 1:
            name = build.mentions.find(" ".join(keys[1:]))
        named = 0 if name is None else int(build.mentions.count(name))
        if not words_too or (named > 2 and not text.islower()):
            return cls.among(build, build, name, text)
        spans = _occurrences(build, text)
        lower = build.corpus.vocabulary.shape[build.corpus.words[spans[:, 0]]] == Shape.LOWER
        if lower.sum() <= len(spans) / 4:
            return cls.among(build, build, name, text)
        terms = terms_of(build)
        return cls.among(build, terms, terms.mentions.find(text), text)

    @classmethod
    def among(cls, build: Build, stock: Stock, name: int | None, text: str = "") -> Self:
        return cls(build, stock, name, text if name is None else stock.mentions.label[name])

    def other(self, name: int) -> Self:
        return self.among(self.build, self.stock, name)

    @property
    def is_word(self) -> bool:
        return self.stock is not self.build

    @cached_property
    def spans(self) -> Array:
        """Its mentions, with those of a person's other forms. Of a common word, a sample."""
        if self.name is None:
            return _occurrences(self.build, self.label)
        return self.stock.forms.spans(self.stock.mentions, np.array([self.name]))[0]

    @cached_property
    def every_span(self) -> Array:
        return _occurrences(self.build, self.label) if self.is_word else self.spans

    @property
    def kind(self) -> str | None:
        if self.is_word:
            return "word"
        if self.name is None:
            return None
        pool = self.stock.forms.pool
        return "person" if (pool == pool[self.name]).sum() > 1 else self.stock.types.kind(self.name)

    def shares_a_word(self, other: str) -> bool:
        return not set(own_words(self.label)).isdisjoint(own_words(other))


@lru_cache(maxsize=8)
def _occurrences(build: Build, text: str) -> Array:
    return find_words(build.corpus, Phrase.of(text).words).pairs()


@lru_cache(maxsize=8)
def rows_of(stock: Stock) -> Array:
    """The row of the profiles under which each name is pooled, or -1."""
    return find(stock.profiles.name, stock.forms.pool)
