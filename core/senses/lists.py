"""Lists of nouns, such as *cello, guitar and violin* (Tahmasebi 5.2.1)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Array, firsts, offsets, shifted
from core.corpus.corpus import Corpus
from core.storage import Strings, Table
from core.text.lexicon import Word
from core.text.tokens import Gap

_CONJUNCTION, _ARTICLE = 1, 2


class Items(NamedTuple):
    """List items in order. An item is a head noun and at most one word before it."""

    start: Array
    head: Array
    stop: Array
    opens: Array  # whether it is the first of its list
    conjoined: Array  # whether *and* or *or* stands before it


@dataclass(frozen=True, eq=False)
class Lists(Table):
    """Every item of every list. ``phrase``, ``head`` and ``node`` are numbers of ``terms``."""

    terms: Strings
    start: Array
    width: Array
    document: Array
    list: Array
    phrase: Array
    head: Array
    node: Array  # the head, or the phrase if it is a name or the head's usual company
    sure: Array  # whether its list has a conjunction; commas alone also part clauses
    capital: Array  # whether its first word and its head both have capitals

    @cached_property
    def bounds(self) -> Array:
        """The first item of each list, and the end of the last."""
        return offsets(np.bincount(self.list))


def joining_words(corpus: Corpus) -> Array:
    """For each entry, whether it is a conjunction or an article."""
    vocabulary = corpus.vocabulary
    roles = np.zeros(len(vocabulary), np.uint8)
    roles[vocabulary.read_as(vocabulary.known(["and", "or"]))] = _CONJUNCTION
    roles[vocabulary.read_as(vocabulary.known(["the", "a", "an"]))] = _ARTICLE
    return roles


def find_items(classes: Array, gaps: Array, roles: Array) -> Items:
    """Find lists in a row of word classes, the kinds of gap before them, and joining words.

    A noun phrase is a run of adjectives and nouns up to its last noun; words with hyphens between
    them count as one. Two phrases are in a list if a comma, *and* or *or* is all that parts them,
    apart from an article.
    """
    tied = gaps == Gap.HYPHEN
    continued = shifted(tied, 1)
    noun = (classes >= Word.NOUN) & ~continued
    nominal = (classes >= Word.ADJECTIVE) | continued | (tied & (classes >= Word.VERB))
    inside = nominal & shifted(nominal, -1) & (tied | (gaps == Gap.SPACE))
    opens_run = nominal & ~inside
    run_starts, nouns = np.flatnonzero(opens_run), np.flatnonzero(noun)
    run = np.cumsum(opens_run, dtype=np.int32)[nouns] - 1
    last = firsts(run[::-1])[::-1]
    begin, stop = run_starts[run[last]], nouns[last] + 1

    # Step over the joining words after each phrase, and see whether the next phrase starts there.
    end = len(gaps) - 1
    after = np.minimum(stop[:-1], end)
    gap = gaps[after]
    spoken = (roles[after] == _CONJUNCTION) & ((gap == Gap.SPACE) | (gap == Gap.COMMA))
    conjoined = spoken | (gap == Gap.AMPERSAND)
    following = np.minimum(after + spoken, end)
    linked = np.where(spoken, gaps[following] == Gap.SPACE, conjoined | (gap == Gap.COMMA))
    article = (roles[following] == _ARTICLE) & (gaps[np.minimum(following + 1, end)] == Gap.SPACE)
    linked &= following + article == begin[1:]

    has_previous, has_next = np.zeros((2, len(begin)), bool)
    has_previous[1:], has_next[:-1] = linked, linked
    after_conjunction = np.zeros(len(begin), bool)
    after_conjunction[1:] = conjoined & linked
    item = has_previous | has_next
    begin, stop = begin[item], stop[item]
    head = _compound_start(tied, stop - 1, begin)
    start = _compound_start(tied, np.maximum(head - 1, begin), begin)
    return Items(start, head, stop, ~has_previous[item], after_conjunction[item])


def _compound_start(tied: Array, positions: Array, floor: Array) -> Array:
    positions = positions.copy()
    for _ in range(4):
        positions -= tied[positions] & (positions > floor)
    return positions
