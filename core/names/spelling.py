"""How alike two names look."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler, LCSseq, Prefix
from rapidfuzz.process import cdist
from scipy import sparse

from core.arrays import Array, offsets
from core.names.subject import SMALL_WORDS, Stock, own_words
from core.names.titles import TITLES, untitled
from core.text.tokens import keys_of

_ENDINGS = re.compile(r"(?:i?an|n|ese|i|ish|ic|ista?|ite)s?|i?e?s|e?d|en|ing|ly|er")


@lru_cache(maxsize=20_000)
def letters(name: str) -> str:
    return "".join(own_words(name))


def initials(name: str) -> str:
    return "".join(word[0] for word in own_words(name))


def is_acronym(short: str, long: str) -> bool:
    """Whether ``short`` is ``long`` with initials for all or some words: *Ukrainian SSR*."""
    if not any(
        len(word.removesuffix("s")) > 1 and word.removesuffix("s").isupper()
        for word in short.replace(".", "").split()
    ):
        return False
    own, other = own_words(short), keys_of(long)
    kept = next((n for n, word in enumerate(own[:-1]) if other[n : n + 1] != [word]), len(own) - 1)
    # A small word, or the second half of a hyphenated one, may give its initial or not.
    pattern = "".join(
        word[0] + "?" * (word in SMALL_WORDS or f"-{word}" in long.lower()) for word in other[kept:]
    )
    return len(other) > kept + 1 and bool(re.fullmatch(f"{pattern}s?", "".join(own[kept:])))


def likeness(a: str, b: str) -> float:
    """From 0 to 1, by the edits that turn the letters of one into those of the other."""
    return OSA.normalized_similarity(letters(a), letters(b))


def is_respelling(a: str, b: str) -> bool:
    """One edit apart; or two, in long words, or in the vowels of one word of several."""
    if OSA.distance(letters(a), letters(b)) > 2:
        return False
    one, other = (
        "".join(word for word in own_words(x) if word not in own_words(y))
        for x, y in ((a, b), (b, a))
    )
    if letters(a) == letters(b):
        return True
    shortest, shared = min(len(one), len(other)), len(letters(a)) > len(one)
    edits = OSA.distance(one, other)
    long = shortest > 5 and len(one + other) > 12
    same_consonants = shared and shortest > 4 and _skeleton(one) == _skeleton(other)
    return not a.isupper() and shortest > 2 and edits <= 1 + (long or same_consonants)


def is_derived(a: str, b: str) -> bool:
    """Whether one is the other with an ending: *Cuba* and *Cubans*, *shew* and *shewn*."""
    short, long = sorted((letters(a), letters(b)), key=lambda word: (len(word), word))
    stems = (short, short[:-1]) if short[-1:] in "aeioy" else (short,)
    return len(long) > len(short) > 2 and any(
        long.startswith(stem) and _ENDINGS.fullmatch(long, len(stem)) for stem in stems
    )


class Spellings:
    """The words of every profiled name, to find those that look like one name's.

    A word counts by its rarity among names, so sharing *Republic* or *West* says little.
    """

    def __init__(self, stock: Stock) -> None:
        self.by_initials: dict[str, list[int]] = {}
        self.by_letters: dict[str, list[int]] = {}
        self.number: dict[str, int] = {}
        columns, sizes = [], []
        for row, key in enumerate(stock.mentions.keys.take(stock.profiles.name)):
            words = [word for word in key.split() if word not in SMALL_WORDS]
            self.by_initials.setdefault("".join([word[0] for word in words]), []).append(row)
            self.by_letters.setdefault("".join(words), []).append(row)
            own = untitled(words) or words
            columns += [self.number.setdefault(word, len(self.number)) for word in own]
            sizes.append(len(own))
        self.words = list(self.number)
        self.skeletons = _skeleton("\n".join(self.words)).split("\n")[: len(self.words)]
        self.lengths = np.array([len(word) for word in self.words], int)
        self.rarity = 1 / np.sqrt(
            np.bincount(np.array(columns, int), minlength=len(self.words)) + 8
        )
        shape = (len(sizes), len(self.words))
        self.names = sparse.csr_array((self.rarity[columns], columns, offsets(sizes)), shape)
        self.weights = np.maximum(self.names.sum(axis=1), 1e-9)

    def cover(self, name: str) -> Array:
        """For every name: how much of it the subject's words resemble, and how much is the same.

        Then the same two shares of the subject.
        """
        own = [word for word in own_words(name) if word not in TITLES] or list(own_words(name))
        if not self.words:
            return np.zeros((4, len(self.weights)))
        weights = np.array(
            [self.rarity[self.number[w]] if w in self.number else 1 / 3 for w in own]
        )
        alike, found = np.array([self._resembling(word) for word in own]), []
        present = self.names.sign()
        for words in (alike, alike == 1):
            found.append(self.names @ words.max(axis=0) / self.weights)
            found.append(np.minimum(present @ words.T, 1) @ weights / weights.sum())
        return np.array(found)[[0, 2, 1, 3]]

    def holding(self, word: str) -> Array:
        """The rows that have a word."""
        return np.flatnonzero(
            self.names @ (np.arange(len(self.words)) == self.number.get(word, -1))
        )

    def abbreviations(self, name: str) -> list[int]:
        """The rows that may be the name's initials, or what they stand for."""
        own = own_words(name)
        rows = self.by_initials.get(letters(name), []) if name.isupper() else []
        for kept in range(len(own) - 1):
            rows = rows + self.by_letters.get("".join(own[:kept]) + initials(name)[kept:], [])
        return rows + self.by_letters.get(letters(name), [])

    def _resembling(self, word: str) -> Array:
        """By edits, by a common start, by one holding the other, or by their consonants."""

        def scores(text: str, among: list[str], scorer: Any) -> Array:
            return np.asarray(cdist([text], among, scorer=scorer)[0], np.float32)

        shorter = np.minimum(self.lengths, len(word))
        common = scores(word, self.words, LCSseq.similarity)
        near = np.flatnonzero(common >= np.maximum(0.5 * shorter, min(len(word), 3)))
        words, common, shorter = [self.words[n] for n in near], common[near], shorter[near]
        start = scores(word, words, Prefix.similarity)
        bones = scores(_skeleton(word), [self.skeletons[n] for n in near], Prefix.similarity)
        edits = scores(word, words, JaroWinkler.similarity)
        edits *= np.sqrt(common / np.maximum(self.lengths[near], len(word)))
        holds = np.array([word[:-1] in other or other[:-1] in word for other in words], bool)
        alike = np.zeros(len(self.words), np.float32)
        alike[near] = np.maximum.reduce(
            [(edits - 0.5) * 2, (start - 2).clip(0, 4) * 0.2 * (start > 2), (bones > 3) * 0.6,
             holds * (shorter > 5) * 0.7]
        ).clip(0, 0.9)  # fmt: skip
        if word in self.number:
            alike[self.number[word]] = 1
        return alike


spellings_of = lru_cache(maxsize=8)(Spellings)


def _skeleton(text: str) -> str:
    return re.sub(r"(?<=\w)[aeiouyh]", "", text)
