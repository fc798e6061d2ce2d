"""An exact test of change: from some year on, one word also stands for another, unrelated one."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.build import Build
from core.errors import Mistake
from core.evaluation.new_senses import with_shuffled_dates
from core.text.lexicon import Word
from core.text.tokens import Shape

LEAST_OCCURRENCES = 150
GREATEST_SHARE = 0.7


class Merger(NamedTuple):
    """From ``year`` on, ``share`` of the uses of ``word`` are really of ``other``."""

    word: str
    other: str
    year: int
    share: float


def common_words(build: Build, count: int, seed: int, least_class: Word = Word.VERB) -> list[str]:
    """Some of the thousand commonest dictionary forms, at random, and no names."""
    vocabulary, lexicon = build.corpus.vocabulary, build.lexicon
    plain = (vocabulary.shape == Shape.LOWER) & (lexicon.lemma == vocabulary.key)
    plain &= (lexicon.word_class >= least_class) & (vocabulary.length > 3)
    counts = np.bincount(vocabulary.key, vocabulary.count * plain)
    keys = np.argsort(-counts, kind="stable")[:1000]
    words = vocabulary.keys.take(keys[counts[keys] >= LEAST_OCCURRENCES])
    if len(words) < count:
        raise Mistake(f"This needs {count} common words, and the collection has {len(words)}.")
    return random.Random(seed).sample(words, count)


def with_merged_words(build: Build, count: int, seed: int = 0) -> tuple[Build, list[Merger]]:
    """A build in which nouns gain a sense, by shares spread evenly from none upwards.

    Its dates are shuffled, so that these are its only changes.
    """
    merged, chance = with_shuffled_dates(build, seed), np.random.default_rng(seed)
    corpus, nouns = merged.corpus, common_words(build, 2 * count, seed, Word.NOUN)
    words, years, mergers = corpus.words.copy(), corpus.catalogue.year, []
    if not years.any():
        raise Mistake("This needs dated documents.")

    def late_uses(noun: str, year: int) -> Array:
        entries = build.lexicon.inflections(corpus.vocabulary, corpus.vocabulary.known([noun])[0])
        return chance.permutation(corpus.positions_of(entries, years >= year))

    def usual_entry(noun: str) -> int:
        entries = corpus.vocabulary.read_as(corpus.vocabulary.known([noun]))
        return int(entries[corpus.vocabulary.count[entries].argmax()])

    shares = np.linspace(0, GREATEST_SHARE, count).tolist()
    for word, other, share in zip(nouns[::2], nouns[1::2], shares, strict=True):
        year = round(np.quantile(np.unique(years[years > 0]), chance.uniform(0.3, 0.7)))
        own, others = late_uses(word, year), late_uses(other, year)
        size = min(len(own), len(others))
        words[own[round((1 - share) * size) :]] = usual_entry(other)
        words[others[: round(share * size)]] = usual_entry(word)
        mergers.append(Merger(word, other, year, share))
    merged.corpus = replace(corpus, words=words)
    return merged, mergers
