"""The word class and lemma of each word, from a few tagged occurrences of each.

Tagging every word would be nearly all of an ingest. A word's class seldom changes, so spaCy
sees a sample, and the scans for lists and names read classes from a table.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.arrays import Array
from core.corpus.vocabulary import Vocabulary
from core.storage import Table


class Word(IntEnum):
    OTHER = 0  # numbers, single letters, words that were not recognised
    FUNCTION = 1
    ADVERB = 2
    VERB = 3
    ADJECTIVE = 4
    NOUN = 5
    PROPER = 6


CLASS_OF_TAG = {
    **dict.fromkeys(["ADP", "AUX", "CCONJ", "SCONJ", "DET", "PART", "PRON"], Word.FUNCTION),
    "ADV": Word.ADVERB,
    "VERB": Word.VERB,
    "ADJ": Word.ADJECTIVE,
    "NOUN": Word.NOUN,
    "PROPN": Word.PROPER,
}


@dataclass(frozen=True, eq=False)
class Lexicon(Table):
    """For each vocabulary entry, its ``Word`` class and the key of its lemma."""

    word_class: Array
    lemma: Array

    def inflections(self, vocabulary: Vocabulary, key: int) -> Array:
        """The entries read as this key, or as an inflection of it."""
        return np.flatnonzero((self.lemma == key) | (vocabulary.key == key))

    def lemma_of(self, vocabulary: Vocabulary, key: int) -> int:
        entries = vocabulary.read_as(np.array([key]))
        return int(self.lemma[entries[vocabulary.count[entries].argmax()]]) if len(entries) else key
