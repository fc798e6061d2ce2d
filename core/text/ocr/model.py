"""What repair learns from a collection: its words, its pairs of words and its misreadings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array
from core.storage import Strings, Table
from core.text.ocr.candidates import USUAL_NOISE, Candidates, Targets
from core.text.ocr.channel import log_rates, meant
from core.text.ocr.hashing import Index, hash_pair, hash_words
from core.text.ocr.letters import CAPITALS, likeness
from core.text.ocr.wordlist import dated, english, old_spellings

# The word list weighs as much as this many words of the collection.
LIST_WORDS = 2_000_000
# The shares of running text that are new words, and new names.
_NEW = np.log(np.array([0.01, 0.03], np.float32))


@dataclass(frozen=True, eq=False)
class RepairModel(Table):
    """Words are known by their hashes, so the model serves for documents that it never saw."""

    words: Array  # sorted hashes
    rates: Array  # each word's share of the text as it was meant
    attested: Array  # the same, but counting a word that was seen once
    capitalised: Array  # the share of its uses that have a capital
    spellings: Strings  # the words that a repair may give
    pairs: Array  # sorted hashes
    pair_counts: Array
    pairs_read: Array  # one number: the length of the text in which pairs were counted
    edit_rates: Array

    @cached_property
    def _words(self) -> Index:
        return Index(self.words)

    @cached_property
    def _pairs(self) -> Index:
        return Index(self.pairs)

    @cached_property
    def target_hashes(self) -> Array:
        return hash_words(self.spellings)

    @cached_property
    def target_rates(self) -> Array:
        return self.rate(self.target_hashes)

    @cached_property
    def target_listed(self) -> Array:
        return english().rate(self.target_hashes) > 0

    @cached_property
    def target_named(self) -> Array:
        return self.capitals(self.target_hashes) > 0.7

    @cached_property
    def targets(self) -> Targets:
        capitalised = self.capitals(self.target_hashes)
        return Targets(meant(self.spellings.tolist()), self.target_rates, capitalised)

    @cached_property
    def edit_scores(self) -> Array:
        return log_rates(self.edit_rates, USUAL_NOISE)

    def search(self, rows: Array, to_beat: Array) -> Candidates:
        if not len(rows):
            return Candidates.joined([])
        return self.targets.search(rows, to_beat, self.edit_scores)

    def attested_rate(self, hashes: Array) -> Array:
        return self._words.get(self.attested, hashes)

    def rate(self, hashes: Array) -> Array:
        return self._words.get(self.rates, hashes)

    def capitals(self, hashes: Array) -> Array:
        return self._words.get(self.capitalised, hashes, 0.5)

    def together(self, first: Array, second: Array) -> Array:
        """How often each pair of words was counted."""
        return self._pairs.get(self.pair_counts, hash_pair(first, second))

    def association(self, count: Array, first_rate: Array, second_rate: Array) -> Array:
        """How many times commoner a pair is than chance would make it.

        The words that follow a word are smoothed towards all words by a Dirichlet prior, whose
        weight grows as the number of different followers does.
        """
        uses = first_rate * np.float32(self.pairs_read[0])
        weight = 30 + 4 * uses**0.7
        return (count / (second_rate + np.float32(1e-8)) + weight) / (uses + weight)


def as_printed(rows: Array, hashes: Array, rates: Array, capitalised: Array) -> Array:
    """The log probability of each form as a right word: known, in an old spelling, or new."""
    capital = rows[:, 0] >= CAPITALS
    share = np.clip(np.where(capital, capitalised, 1 - capitalised), 0.1, 1)
    old = np.where(english().rate(hashes) > 0, 0, old_spellings().rate(hashes))
    known = np.log(rates * share + old + np.float32(1e-30))
    known[np.isin(hashes, dated())] = 0
    return np.logaddexp(known, likeness(rows) + _NEW.take(capital))
