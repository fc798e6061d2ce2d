"""The words that learning deals with: the word list, and a collection's commonest keys."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus
from core.storage import Strings
from core.text.ocr.hashing import hash_words
from core.text.ocr.letters import lengths_of, likeness, suspect_rows
from core.text.ocr.model import LIST_WORDS
from core.text.ocr.wordlist import english, old_spellings
from core.text.tokens import Shape

LEAST_USES = 4
_FEWEST_KEYS, _MOST_KEYS, _WORDS_PER_KEY = 70_000, 900_000, 300
_LEAST_LISTED_RATE = 1e-7
_LEAST_LIKENESS = -3.3  # for each letter
_NUMERAL = re.compile(r"(?!ill$)[ivxl]{2,}")
_SCRAP = re.compile(r"[^a-z]|ii|(.)\1\1")


@dataclass(frozen=True, eq=False)
class Lexis:
    """Words in the order of their hashes, and the vocabulary entries that are printed as them."""

    hashes: Array
    spellings: Array
    in_list: Array  # the word list's rate, or 0
    uses: Array
    capitalised: Array
    entries: Array
    word: Array  # of each of the entries
    size: int

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        vocabulary, listed = corpus.vocabulary, english()
        most = int(np.clip(corpus.size // _WORDS_PER_KEY, _FEWEST_KEYS, _MOST_KEYS))
        keys = np.sort(np.argsort(-vocabulary.key_count[1:], kind="stable")[:most] + 1)
        spelled = vocabulary.keys.take(keys)
        of_key = hash_words(Strings.of(spelled))
        old, of_old = _old_with_long_s(spelled)
        hashes, source = np.unique(
            np.concatenate([listed.hashes, of_key, of_old]), return_index=True
        )
        in_list = listed.rate(hashes)
        in_list[np.searchsorted(hashes, of_old)] = old_spellings().rate(of_old)
        entries = vocabulary.read_as(keys)
        word = np.searchsorted(hashes, of_key)[np.searchsorted(keys, vocabulary.key[entries])]
        counts, capital = vocabulary.count[entries], vocabulary.shape[entries] >= Shape.TITLE
        uses = np.bincount(word, counts, len(hashes))
        capitalised = (np.bincount(word, counts * capital, len(hashes)) + 0.5) / (uses + 1.5)
        return cls(
            hashes=hashes,
            spellings=np.array(listed.words.to_list() + spelled + old, object)[source],
            in_list=in_list,
            uses=uses,
            capitalised=capitalised.astype(np.float32),
            entries=entries,
            word=word,
            size=corpus.size,
        )

    def rates(self, uses: Array, discount: Array | int = 1) -> Array:
        """Each word's share of the text, by some counts and the word list.

        One use of an unlisted form is no evidence: it is the very use that will be judged.
        """
        uses = np.maximum(uses - discount * (self.in_list == 0), 0)
        return ((uses + LIST_WORDS * self.in_list) / (self.size + LIST_WORDS)).astype(np.float32)

    def targets(self) -> Array:
        """The words that a repair might give.

        Scraps of bad print recur too, so an unlisted word must also be spelled like a word.
        """
        listed = (self.in_list > _LEAST_LISTED_RATE) | ((self.in_list > 0) & (self.uses > 0))
        chosen = np.flatnonzero(listed)
        chosen = chosen[[not _NUMERAL.fullmatch(word) for word in self.spellings[chosen]]]
        others = np.flatnonzero((self.in_list == 0) & (self.uses >= LEAST_USES))
        words = self.spellings[others].tolist()
        rows = suspect_rows(words)
        lengths = lengths_of(rows)
        wordlike = (lengths > 3) & (likeness(rows) > _LEAST_LIKENESS * (lengths + 1))
        wordlike &= np.array([not _SCRAP.search(word) for word in words], bool)
        return np.sort(np.concatenate([chosen, others[wordlike]]))


def _old_with_long_s(keys: list[str]) -> tuple[list[str], Array]:
    """The old spellings that some keys become with *s* for *f*, as *mufick* does; with hashes."""
    words = Strings.of(key[:-1].replace("f", "s") + key[-1] for key in keys if "f" in key[:-1])
    hashes = hash_words(words)
    old = np.flatnonzero((old_spellings().rate(hashes) > 0) & (english().rate(hashes) == 0))
    return words.take(old), hashes[old]
