"""What the words between two names say of them: *formerly*, *now*, *renamed*, brackets."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Array, mask_of
from core.corpus.vocabulary import Vocabulary
from core.names.subject import Stock, Subject
from core.text.lexicon import Word
from core.text.tokens import Gap

REACH = 14

# After these comes the older name, or the newer one.
BACKWARD = "formerly nee born erstwhile previously hitherto originally heretofore"
FORWARD = "now renamed rechristened became become becomes henceforth hereafter"
TAKING = "changed taken took takes assumed adopted chose chosen"  # these need the word *name*
FILLERS = """the which who that is was were are has have had been be will as known called named
    termed styled spelt spelled its his her their name title to of by or then since officially
    elected more better we it"""
NAMING = "formerly renamed rename renaming rechristened christened nee alias erstwhile name"
CALLED = "called named known styled termed spelt spelled"  # these need one of the next before them
PASSIVE = """is was are were be been being now also then once since commonly usually better
    previously hitherto henceforth we they"""
SUCCESSION = """successor successors succeeded succeed predecessor replace replaced replaces
    replacing replacement superseded dissolution dissolved merged split divided heir heirs"""
BECOMING = """now former then become became becomes becoming changed change transformed
    transformation transform converted once today old born married marriage elected"""


class Cue(IntEnum):
    APART = 0  # in different sentences
    LISTED = 1  # *and* or a comma between them: two things
    NEAR = 2
    OR = 3
    BECOMING = 4
    SUCCESSION = 5
    BRACKET = 6
    NAMING = 7
    STATED = 8  # nothing between them but *formerly known as*, *which is now* or the like


class Meetings(NamedTuple):
    """Each time that another name stands near the subject."""

    own: Array  # spans
    other: Array
    name: Array  # pooled
    cue: Array
    between: Array  # the number of words
    later: Array  # 1 where the other is stated to be the later name, -1 the earlier, and else 0


def meetings(subject: Subject, spans: Array) -> Meetings:
    corpus, mentions = subject.build.corpus, subject.stock.mentions
    rows, span = mentions.between(spans[:, 0] - REACH - 4, spans[:, 1] + REACH)
    own, other = spans[span], mentions.spans(rows)
    first, last = np.minimum(own[:, 1], other[:, 1]), np.maximum(own[:, 0], other[:, 0])
    keep = (last >= first) & (last - first <= REACH)
    own, other, first, last, rows = (column[keep] for column in (own, other, first, last, rows))
    between = last - first

    steps = np.arange(REACH + 1)
    places = np.minimum(first[:, None] + steps, len(corpus.words) - 1)
    words = corpus.words[places] * (steps < between[:, None])
    kinds = np.where(steps <= between[:, None], corpus.kinds(places), Gap.SPACE)
    dots = np.nonzero(kinds == Gap.DOT)
    kinds[dots] = np.where(corpus.abbreviation[corpus.words[places[dots] - 1]], Gap.SPACE, Gap.STOP)
    apart = (kinds == Gap.STOP).any(axis=1)
    apart |= corpus.document_at(first - 1) != corpus.document_at(last)

    def among(cue_words: str, entries: Array = words) -> Array:
        return entries_of(corpus.vocabulary, cue_words).take(entries)

    # A third name in between usually takes the cue for itself.
    names = subject.build.mentions.position
    third = np.searchsorted(names, last) - np.searchsorted(names, first)
    before = corpus.around(np.minimum(own[:, 0], other[:, 0]), last, 4)[:, :4]
    bare, joined = between - among("the").sum(axis=1), among("and")
    announced = among(NAMING, before).any(axis=1) & ~among("in", before).any(axis=1)
    backward, taking = among(BACKWARD), among(TAKING)
    forward = among(FORWARD) | taking & among("name title").any(axis=1, keepdims=True)
    plain = (backward | forward | among(FILLERS)).sum(axis=1) == between
    passive = np.roll(among(PASSIVE), 1, axis=1) | (kinds < Gap.SPACE)
    naming = among(NAMING) & ~np.roll(among("in"), 2, axis=1) | among(CALLED) & passive
    naming &= ~np.roll(among("for on upon to"), -1, axis=1)
    # *Born of*, *taken by*, *is now the*: without *name*, these must lead straight to the other.
    plain &= among(f"name {CALLED}").any(axis=1) | ~among(
        "of by to as that", corpus.words[last - 1]
    )
    # In *has become Fiji's largest partner*, the second name is only part of what it became.
    end = np.maximum(own[:, 1], other[:, 1])
    follows = np.isin(
        subject.build.lexicon.word_class[corpus.words[end]], (Word.ADJECTIVE, Word.NOUN)
    )
    plain &= corpus.kinds(end) != np.where(follows, Gap.SPACE, Gap.APOSTROPHE)
    order = (forward.any(axis=1).astype(int) - backward.any(axis=1)) * plain
    order[announced & among("from", before[:, -1]) & (bare == 1) & among("to")[:, 0]] = 1
    cue = np.select(
        [
            apart,
            order != 0,
            (bare == 0) & (kinds[:, 0] == Gap.OPEN),
            (bare == 1) & among("or")[:, 0],
            (bare == joined.sum(axis=1)) & ((bare > 0) | (kinds[:, 0] == Gap.COMMA)),
            naming.any(axis=1)
            & ((third == 0) | (third == 1) & (between <= 9) & ~joined.any(axis=1)),
            (third > 0) | among("a an", corpus.words[last - 1]),
            announced & (between <= 5) & ~joined.any(axis=1),
            among(SUCCESSION).any(axis=1) & (between <= 9),
            among(BECOMING).any(axis=1) & (between <= 6) & ~joined[:, 0],
        ],
        [
            *(Cue.APART, Cue.STATED, Cue.BRACKET, Cue.OR, Cue.LISTED, Cue.NAMING, Cue.NEAR),
            *(Cue.BECOMING, Cue.SUCCESSION, Cue.BECOMING),
        ],
        Cue.NEAR,
    )
    # Only the whole of a longer name is what a cue speaks of.
    cued = np.flatnonzero(cue > Cue.NEAR)
    own_rows = np.searchsorted(mentions.position, own[cued, 0] + 1) - 1
    part = _is_part(subject.stock, rows[cued])
    if subject.name is not None and not subject.is_word:
        same = np.maximum(own_rows - (mentions.spans(own_rows)[:, 1] < own[cued, 1]), 0)
        part |= _is_part(subject.stock, same)
    cue[cued[part]] = Cue.NEAR
    later = order * np.sign(other[:, 0] - own[:, 0]) * (cue == Cue.STATED)
    return Meetings(own, other, subject.stock.forms.pool[mentions.name[rows]], cue, between, later)


@lru_cache(maxsize=128)
def entries_of(vocabulary: Vocabulary, words: str) -> Array:
    """A mask of the entries that are read as any of some words."""
    return mask_of(vocabulary.read_as(vocabulary.known(words.split())), len(vocabulary))


def _is_part(stock: Stock, rows: Array) -> Array:
    """Whether each mention is inside a longer name, but for its style: *Union of Myanmar*."""
    mentions = stock.mentions
    own, *earlier = stock.forms.bare[mentions.name[np.maximum(rows - [[0], [1], [2]], 0)]]
    return mentions.inside[rows] & (own != earlier[0]) & (own != earlier[1])
