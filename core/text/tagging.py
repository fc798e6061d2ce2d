"""Make a lexicon: choose the words to tag, tag them, and guess the rest from their endings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from core.arrays import Array, blocks, count_values, joined, ranges, rank_within, scramble
from core.columns import find, series, union
from core.corpus.corpus import Corpus
from core.corpus.vocabulary import Vocabulary
from core.storage import Strings, Table
from core.text import tagger
from core.text.lexicon import CLASS_OF_TAG, Lexicon, Word
from core.text.tokens import Shape, fold

# So many for a collection of up to so many words; then more, with the root of its size.
SAMPLES, WORDS = 60_000, 20_000_000
MOST_PER_WORD = 24


@dataclass(frozen=True, eq=False)
class Tags(Table):
    """The verdict on each word that was tagged. It names words, so it outlives a vocabulary."""

    key: Strings
    capital: Array
    word_class: Array
    lemma: Strings
    rare: Array  # like the words that are never tagged

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        return cls(
            key=Strings.of(key for part in parts for key in part.key.tolist()),
            capital=joined([part.capital for part in parts], bool),
            word_class=joined([part.word_class for part in parts], np.uint8),
            lemma=Strings.of(lemma for part in parts for lemma in part.lemma.tolist()),
            rare=joined([part.rare for part in parts], bool),
        )

    def types(self, keys: pl.Series) -> Array:
        """The type of each word among some sorted keys; negative if it is not there."""
        return find(keys, series(self.key)) * 2 + self.capital


def word_types(vocabulary: Vocabulary) -> Array:
    """A word with a capital and one without are tagged apart: *May* and *may*."""
    return vocabulary.key.astype(np.int64) * 2 + (vocabulary.shape >= Shape.TITLE)


def choose_samples(
    corpus: Corpus, known: Tags | None = None, documents: Array | None = None
) -> Array:
    """Positions to tag, word by word: more for common words, none for the rarest of very many.

    In an addition, the words that are not ``known`` are sampled from the new ``documents``.
    """
    vocabulary = corpus.vocabulary
    types, size = word_types(vocabulary), 2 * len(vocabulary.keys)
    counts = np.bincount(types, vocabulary.count * ~_not_words(vocabulary), size)
    wanted = _wanted(counts, SAMPLES * max(corpus.size / WORDS, 1) ** 0.5)
    if known:
        tagged = known.types(series(vocabulary.keys))
        wanted[tagged[tagged >= 0]] = 0
    stretches = list(corpus.stretches(documents=documents))
    if documents is not None:
        words = joined([corpus.words[stretch] for stretch in stretches])
        counts = np.bincount(types, count_values(words, len(types)), size)
    # Draw several times too many at random, then keep the lowest draws of each word.
    chance = np.minimum((wanted > 0) * (2 * wanted + 6) / np.maximum(counts, 1), 1)[types]
    limit = (chance * (2**32 - 1)).astype(np.uint32)
    draws = (scramble(np.arange(1 << 18)) >> np.uint64(32)).astype(np.uint32)
    drawn, drawn_types = [], []
    for stretch in corpus.releasing(stretches):
        for block in blocks(stretch.start, stretch.stop, len(draws)):
            words = corpus.words[block]
            draw = draws[: len(words)] + np.uint32(scramble([block.start])[0] >> 32)
            at = np.flatnonzero(draw < limit.take(words))
            drawn.append(at + block.start)
            drawn_types.append(types[words[at]])
    positions, of_type = joined(drawn), joined(drawn_types)
    rank = rank_within(of_type, scramble(positions))
    chosen = np.flatnonzero(rank < wanted[of_type])
    # Words follow each other in no order, so that every step gets its share of the common ones.
    chosen = chosen[np.lexsort((rank[chosen], scramble(of_type[chosen])))]
    return np.column_stack([positions[chosen], of_type[chosen]])


def _wanted(counts: Array, budget: float) -> Array:
    commonest = np.flatnonzero(counts)
    if len(commonest) > budget:
        commonest = np.flatnonzero(counts >= np.sort(counts)[-int(budget)])
    commonest = commonest[np.argsort(-counts[commonest], kind="stable")]
    each = np.minimum(np.ceil(counts[commonest] ** 0.3 * 0.75), MOST_PER_WORD)
    # Nearly every capitalised word is a name or stands in lower case too.
    each = np.where(commonest % 2, np.ceil(each / 3), each)
    wanted = np.zeros(len(counts), np.uint8)
    wanted[commonest] = each * (np.cumsum(each) <= budget)
    return wanted


def tag_samples(corpus: Corpus, samples: Array, pipeline: str) -> Tags:
    """Give each word its commonest class and lemma.

    Of a word's n samples, only so many are tagged as give one class a lead of root n.
    """
    positions, types = samples.T
    types, first, count = np.unique(types, return_index=True, return_counts=True)
    votes: list[list[tuple[Word, str]]] = [[] for _ in types]
    tally, asked = np.zeros((len(types), Word.NOUN + 1), np.int64), np.zeros_like(count)
    while True:
        second, best = np.sort(tally)[:, -2:].T
        more = np.clip(np.ceil(np.sqrt(count)).astype(int) - (best - second), 0, count - asked)
        if not more.any():
            break
        owners = np.repeat(np.arange(len(types)), more)
        at = positions[ranges(first + asked, first + asked + more)]
        # The tagger sees past a window's edge, so the samples of one word are kept apart.
        order = np.argsort(scramble(at))
        tags = tagger.tag(pipeline, tagger.windows(corpus, at[order], at[order] + 1, 2, 1))
        for owner, (tag, lemma) in zip(owners[order].tolist(), tags, strict=True):
            word_class = CLASS_OF_TAG.get(tag, Word.OTHER)
            votes[owner].append((word_class, lemma))
            tally[owner, min(word_class, Word.NOUN)] += 1
        asked += more
    winners = (Word.NOUN - tally[:, ::-1].argmax(axis=1)).tolist()
    verdicts = [
        Counter(vote for vote in cast if min(vote[0], Word.NOUN) == winner).most_common(1)[0][0]
        if len(cast) > 1
        else cast[0]
        for cast, winner in zip(votes, winners, strict=True)
    ]
    return Tags(
        key=Strings.of(corpus.vocabulary.keys.take(types // 2)),
        capital=types % 2 == 1,
        word_class=np.array([word_class for word_class, _ in verdicts], np.uint8),
        lemma=Strings.of(fold(lemma) for _, lemma in verdicts),
        rare=count <= 2,
    )


def make_lexicon(vocabulary: Vocabulary, tags: Tags) -> Lexicon:
    """A word that was never tagged goes by its other case, or else by its ending."""
    keys, types = series(vocabulary.keys), word_types(vocabulary)
    own = np.arange(len(keys), dtype=np.uint32)
    classes = np.full(2 * len(keys), Word.NOUN, np.uint8)
    classes[::2] = _by_ending(keys, tags)
    lemmas = np.repeat(own, 2)
    plurals = keys.str.contains(r"(?:^|[^sui])s$").arg_true()
    singulars = find(keys, keys.gather(plurals).str.strip_suffix("s"))
    lemmas[::2][plurals.to_numpy()[singulars > 0]] = singulars[singulars > 0]

    tagged, lemma = tags.types(keys), find(keys, series(tags.lemma))
    lemma, here = np.where(lemma > 0, lemma, tagged // 2), tagged >= 0
    for word_type in (tagged[here] ^ 1, tagged[here]):
        classes[word_type], lemmas[word_type] = tags.word_class[here], lemma[here]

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


def _by_ending(keys: pl.Series, tags: Tags) -> Array:
    """For each key, the commonest class of the rare words that end in the same three letters."""
    examples = tags.rare & ~tags.capital & (tags.word_class != Word.FUNCTION)
    endings, (ending,) = union([series(tags.key).filter(examples).str.tail(3)])
    tally = np.zeros((len(endings), Word.NOUN + 1), np.int64)
    np.add.at(tally, (ending, np.minimum(tags.word_class[examples], Word.NOUN)), 1)
    best = (Word.NOUN - tally[:, ::-1].argmax(axis=1)).astype(np.uint8)
    guess = keys.str.tail(3).replace_strict(endings, pl.Series(best), default=Word.NOUN.value)
    return guess.to_numpy()


def _not_words(vocabulary: Vocabulary) -> Array:
    return (vocabulary.shape == Shape.END) | (vocabulary.shape == Shape.NUMBER)
