"""Which keys and entries of a vocabulary a query word stands for."""

import fnmatch
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Array
from core.corpus.vocabulary import Vocabulary
from core.query.tree import Word
from core.text.tokens import unaccented


@lru_cache(maxsize=256)
def keys_for(vocabulary: Vocabulary, word: Word) -> Array:
    if word.literal:
        return vocabulary.known([word.key])
    if word.edits:
        return similar(_all_keys(vocabulary), word)
    prefix = re.split(r"[*?]", word.key)[0]
    places = vocabulary.keys.starting_with(prefix)
    keys = _all_keys(vocabulary) if not prefix else vocabulary.keys.take(np.array(places, int))
    return (similar(keys, word) + places.start).astype(np.uint32)


def commonest_forms(vocabularies: Sequence[Vocabulary], word: Word, most: int) -> list[str]:
    """The keys that a word stands for, by how often they are read anywhere."""
    totals: Counter[str] = Counter()
    for vocabulary in vocabularies:
        keys = keys_for(vocabulary, word)
        keys = keys[np.argsort(-vocabulary.key_count[keys], kind="stable")[:most]]
        totals.update(
            dict(zip(vocabulary.keys.take(keys), vocabulary.key_count[keys], strict=True))
        )
    return [key for key, _ in totals.most_common(most)]


def similar(keys: list[str], word: Word) -> Array:
    """The indices of the keys that a word matches. A key with a space is not one word."""
    if word.edits:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        found = extract(word.key, keys, scorer=OSA.distance, score_cutoff=word.edits, limit=None)
        matching = sorted(index for _, _, index in found)
    else:
        matches = re.compile(fnmatch.translate(word.key)).match
        part = max(re.split(r"[*?]", word.key), key=len)
        matching = [index for index, key in enumerate(keys) if part in key and matches(key)]
    return np.array([i for i in matching if keys[i] and " " not in keys[i]], np.int64)


@lru_cache(maxsize=64)
def entries_for(vocabulary: Vocabulary, word: Word) -> Array:
    entries = vocabulary.found_under(keys_for(vocabulary, word))
    if not word.exact_case:
        return entries
    printed, read = (strings.take(entries) for strings in (vocabulary.printed, vocabulary.reading))
    return entries[in_case(printed, word) | in_case(read, word)]


def in_case(spellings: list[str], word: Word) -> Array:
    """Which spellings have the word's own capitals and small letters."""
    matches = re.compile(fnmatch.translate(unaccented(word.text))).match
    return np.array([bool(matches(unaccented(spelling))) for spelling in spellings], bool)


def entries_for_halves(vocabulary: Vocabulary, first: Word, second: Word) -> Array:
    """The entries printed as two words but read as one, as *co-/operation* at a line's end."""
    plain = first.literal and second.literal and not first.exact_case
    return vocabulary.found_under(vocabulary.known([f"{first.key} {second.key}"] * plain))


@lru_cache(maxsize=4)
def _all_keys(vocabulary: Vocabulary) -> list[str]:
    return vocabulary.keys.tolist()
