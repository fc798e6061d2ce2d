"""The word class and lemma of each word, from a few tagged occurrences of each.

Tagging every word would be nearly all of an ingest. A word's class seldom changes, so spaCy
sees a sample, and the scans for lists and names read classes from a table.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.arrays import Array, blocks, joined, rank_within, scramble
from core.corpus.corpus import Corpus
from core.corpus.vocabulary import Vocabulary
from core.storage import Table
from core.text import tagger
from core.text.tokens import Shape, fold

MOST_SAMPLES = 60_000
MOST_PER_WORD = 24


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


def word_types(vocabulary: Vocabulary) -> Array:
    """A word with a capital and one without are tagged apart: *May* and *may*."""
    return vocabulary.key.astype(np.int64) * 2 + (vocabulary.shape >= Shape.TITLE)


def choose_samples(corpus: Corpus) -> Array:
    """The positions to tag: more for common words, and none for the rarest of a large corpus."""
    vocabulary = corpus.vocabulary
    types = word_types(vocabulary)
    counts = np.bincount(types, vocabulary.count * ~_not_words(vocabulary))
    wanted = np.minimum(np.ceil(counts**0.3 * 0.75), MOST_PER_WORD)
    # Nearly every capitalised word is a name or stands in lower case too.
    wanted[1::2] = np.minimum(wanted[1::2], np.ceil(wanted[1::2] / 3))
    commonest = np.argsort(-counts, kind="stable")
    wanted[commonest[np.cumsum(wanted[commonest]) > MOST_SAMPLES]] = 0
    # Draw several times too many at random, then keep the lowest draws of each word.
    chance = np.minimum((wanted > 0) * (2 * wanted + 6) / np.maximum(counts, 1), 1)[types]
    limit = (chance * (2**32 - 1)).astype(np.uint32)
    draws = (scramble(np.arange(1 << 18)) >> np.uint64(32)).astype(np.uint32)
    drawn = []
    for block in blocks(0, len(corpus.words), len(draws)):
        draw = draws[: block.stop - block.start] + np.uint32(scramble([block.start])[0] >> 32)
        drawn.append(np.flatnonzero(draw < limit.take(corpus.words[block])) + block.start)
    positions = joined(drawn)
    of_type = types[corpus.words[positions]]
    return positions[rank_within(of_type, scramble(positions)) < wanted[of_type]]


def tag_samples(corpus: Corpus, positions: Array, pipeline: str) -> list[tuple[str, str]]:
    return tagger.tag(pipeline, tagger.windows(corpus, positions, positions + 1, 3, 2))


def learn(corpus: Corpus, positions: Array, tags: Sequence[Sequence[str]]) -> Lexicon:
    """Give each word its commonest class and lemma; a word never tagged goes by its ending."""
    vocabulary = corpus.vocabulary
    keys, types = vocabulary.keys.tolist(), word_types(vocabulary)
    number = {key: index for index, key in enumerate(keys)}
    votes: dict[int, list[tuple[Word, str]]] = defaultdict(list)
    for word_type, (tag, lemma) in zip(types[corpus.words[positions]].tolist(), tags, strict=True):
        votes[word_type].append((CLASS_OF_TAG.get(tag, Word.OTHER), lemma))

    classes = np.zeros(2 * len(keys), np.uint8)
    lemmas = np.repeat(np.arange(len(keys), dtype=np.uint32), 2)
    endings: dict[str, Counter[Word]] = defaultdict(Counter)
    for word_type, cast in votes.items():
        tally = Counter(min(word_class, Word.NOUN) for word_class, _ in cast)
        best = max(tally, key=lambda word_class: (tally[word_class], word_class))
        agreeing = Counter(vote for vote in cast if min(vote[0], Word.NOUN) == best)
        best, lemma = agreeing.most_common(1)[0][0]
        classes[word_type] = best
        lemmas[word_type] = number.get(fold(lemma)) or word_type // 2
        if word_type % 2 == 0 and len(cast) <= 2 and best != Word.FUNCTION:
            endings[keys[word_type // 2][-3:]][min(best, Word.NOUN)] += 1

    by_ending = {ending: tally.most_common(1)[0][0] for ending, tally in endings.items()}
    for word_type in np.setdiff1d(types, list(votes)).tolist():
        key = keys[word_type // 2]
        if word_type ^ 1 in votes:
            classes[word_type], lemmas[word_type] = classes[word_type ^ 1], lemmas[word_type ^ 1]
        elif word_type % 2:
            classes[word_type] = Word.NOUN
        else:
            classes[word_type] = by_ending.get(key[-3:], Word.NOUN)
            if key.endswith("s") and not key.endswith(("ss", "us", "is")):
                lemmas[word_type] = number.get(key[:-1]) or word_type // 2

    # Old printers capitalise common nouns, whose plurals spaCy then takes for names.
    counts = np.bincount(types, vocabulary.count, 2 * len(keys))
    common = counts[::2] >= counts[1::2]
    lemmas[1::2][common] = lemmas[::2][common]
    word_class = classes[types]
    split_by_spacy = vocabulary.read_as(vocabulary.known(["cannot"]))
    word_class[split_by_spacy] = Word.FUNCTION
    word_class[_not_words(vocabulary) & (word_class != Word.FUNCTION)] = Word.OTHER
    word_class[(vocabulary.length == 1) & (word_class != Word.FUNCTION)] = Word.OTHER
    return Lexicon(word_class, lemmas[types])


def _not_words(vocabulary: Vocabulary) -> Array:
    return (vocabulary.shape == Shape.END) | (vocabulary.shape == Shape.NUMBER)
