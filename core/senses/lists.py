"""Lists of nouns, such as *cello, guitar and violin* (Tahmasebi 5.2.1)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Array, firsts, hash_spans, joined, mask_of, offsets, shifted
from core.corpus.corpus import Corpus
from core.storage import Strings, Table
from core.text.lexicon import Lexicon, Word
from core.text.tokens import Gap, Shape

_CONJUNCTION, _ARTICLE = 1, 2
_LONGEST_LIST = 30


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
    run_starts = np.flatnonzero(nominal & ~inside)
    nouns = np.flatnonzero(noun)
    run = np.searchsorted(run_starts, nouns, "right") - 1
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


def scan(corpus: Corpus, lexicon: Lexicon) -> Lists:
    roles = joining_words(corpus)
    found = []
    for stretch in corpus.stretches():
        words = corpus.words[stretch].astype(np.intp)
        items = find_items(lexicon.word_class[words], corpus.kinds(stretch), roles[words])
        found.append([*(column + stretch.start for column in items[:3]), *items[3:]])
    start, head, stop, opens, conjoined = (joined([f[i] for f in found]) for i in range(5))

    # A table or an index is no list; cut it so that it cannot swamp a graph.
    opened_at = np.maximum.accumulate(np.where(opens, np.arange(len(opens)), 0))
    number = np.cumsum((np.arange(len(opens)) - opened_at) % _LONGEST_LIST == 0) - 1
    terms, numbers = _intern(corpus, lexicon, np.concatenate([start, head]), np.tile(stop, 2))
    phrase, head_term = numbers[: len(start)], numbers[len(start) :]
    uses = np.bincount(phrase, minlength=len(terms))[phrase]
    usual = uses > 0.3 * np.bincount(head_term, minlength=len(terms))[head_term]
    capitals = (corpus.vocabulary.shape[corpus.words[np.array([start, head])]] >= Shape.TITLE).all(
        axis=0
    )
    named = np.bincount(phrase, capitals, len(terms))[phrase] > 0.8 * uses
    return Lists(
        terms=terms,
        start=start,
        width=(stop - start).astype(np.uint16),
        document=corpus.document_at(start).astype(np.int32),
        list=number.astype(np.int32),
        phrase=phrase,
        head=head_term,
        node=np.where((usual | named) & (uses >= 5), phrase, head_term),
        sure=mask_of(number[conjoined.astype(bool)], len(number))[number],
    )


def _compound_start(tied: Array, positions: Array, floor: Array) -> Array:
    positions = positions.copy()
    for _ in range(4):
        positions -= tied[positions] & (positions > floor)
    return positions


def _intern(corpus: Corpus, lexicon: Lexicon, starts: Array, stops: Array) -> tuple[Strings, Array]:
    """Number the terms that spans spell: in lower case, with the last word as its lemma."""
    vocabulary = corpus.vocabulary
    lemmas = lexicon.lemma[corpus.words[stops - 1]]
    hashes = hash_spans(corpus.words, vocabulary.key, starts, stops - 1) + lemmas
    _, example, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    keys = np.array(vocabulary.keys.tolist(), object)
    spelled, at, first = keys[lemmas[example]], stops[example] - 1, starts[example]
    while len(longer := np.flatnonzero(at > first)):
        joints = np.array([" ", "-"], object)[(corpus.kinds(at[longer]) == Gap.HYPHEN).astype(int)]
        at[longer] -= 1
        spelled[longer] = keys[corpus.keys_at(at[longer])] + joints + spelled[longer]
    terms = spelled.tolist()
    order = sorted(range(len(terms)), key=terms.__getitem__)
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return Strings.of(terms[index] for index in order), place[inverse]
