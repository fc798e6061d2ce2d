"""How good a collection's text is in each period, before and after repair (Tahmasebi 5.3.1)."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, Self

import numpy as np

from core.arrays import Array, count_values, distinct, offsets
from core.build import Build
from core.corpus.corpus import Corpus
from core.senses.catalogue import list_periods
from core.storage import Strings
from core.text.ocr import wordlist
from core.text.ocr.hashing import hash_words
from core.text.tokens import keys_of


@dataclass(frozen=True)
class _Terms:
    """The terms of one reading of a vocabulary. A broken word, as printed, is two terms."""

    entry: Array
    hashes: Array
    recognised: Array

    @classmethod
    def of(cls, keys: Strings, key: Array) -> Self:
        """``key`` is each entry's key. Numbers are not terms."""
        data = np.where(keys.data == ord(" "), ord("\n"), keys.data).astype(np.uint8)
        starts = np.append(0, np.flatnonzero(data == ord("\n")) + 1)
        initial = data[starts[:-1]]
        is_term = (initial != ord("\n")) & ((initial < ord("0")) | (initial > ord("9")))
        first = np.searchsorted(starts, keys.starts)
        broken = np.flatnonzero(np.diff(first)[key] > 1)
        entry = np.append(np.arange(len(key)), broken)
        part = np.append(first[key], first[key[broken]] + 1)
        hashes = hash_words(Strings(data, starts))[part[is_term[part]]]
        return cls(entry[is_term[part]], hashes, wordlist.english().rate(hashes) > 0)

    def rates(self, entry_counts: Array) -> tuple[float | None, float | None]:
        """The unique term rate and the dictionary recognition rate."""
        counts = entry_counts[self.entry]
        if not (total := int(counts.sum())):
            return None, None
        unique = len(distinct(self.hashes[counts > 0]))
        return unique / total, int(counts[self.recognised].sum()) / total


@lru_cache(maxsize=16)
def quality(build: Build) -> dict[str, Any]:
    """The figures of each period in which clusters were found, and of the whole collection.

    A rate is None where there are no terms.
    """
    corpus, vocabulary = build.corpus, build.corpus.vocabulary
    printed = _Terms.of(vocabulary.keys, vocabulary.printed_key)
    read = _Terms.of(vocabulary.keys, vocabulary.key)

    def figures(documents: Array, counts: Array, clusters: Array) -> dict[str, Any]:
        before, after = printed.rates(counts), read.rates(counts)
        return {
            "documents": int(documents.sum()),
            "words": int(corpus.sizes[documents].sum()),
            "repaired_words": int(counts[vocabulary.repaired].sum()),
            "unique_term_rate": {"before": before[0], "after": after[0]},
            "recognition_rate": {"before": before[1], "after": after[1]},
            "clusters": len(clusters),
            "recognised_clusters": int(clusters.sum()),
        }

    everything = np.ones(len(corpus.catalogue), bool)
    rows, sound = [], _recognised_clusters(build)
    if periods := list_periods(corpus, everything, build.parameters):
        period = periods.index(corpus.catalogue.month)
        for index in range(len(periods)):
            documents = period == index
            counts = _entry_counts(corpus, documents)
            rows.append(
                periods.describe(index)
                | figures(documents, counts, sound[build.clusters.period == index])
            )
    return {
        "word_list": wordlist.NAME,
        "periods": rows,
        "undated_documents": int((corpus.catalogue.month == 0).sum()),
        "total": figures(everything, vocabulary.count, sound),
    }


def _recognised_clusters(build: Build) -> Array:
    """Whether each cluster has only listed words. Misreadings make clusters too, of no worth."""
    terms, term = np.unique(build.clusters.terms, return_inverse=True)
    words = [keys_of(text) for text in build.lists.terms.take(terms)]
    hashes = hash_words(Strings.of(chain.from_iterable(words)))
    unlisted = offsets(wordlist.english().rate(hashes) == 0)
    in_term = np.diff(unlisted[offsets([len(each) for each in words])])
    return np.diff(offsets(in_term[term])[build.clusters.starts]) == 0


def _entry_counts(corpus: Corpus, documents: Array) -> Array:
    size = len(corpus.vocabulary)
    stretches = corpus.stretches(len(corpus.words), documents)
    return sum((count_values(corpus.words[at], size) for at in stretches), np.zeros(size, np.int64))
