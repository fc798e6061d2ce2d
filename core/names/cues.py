"""What the words between two names say of them: *formerly*, *now*, *renamed*, brackets."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from core.arrays import Array, mask_of
from core.build import Build
from core.text.tokens import Gap

REACH = 14

NAMING = """formerly renamed rename renaming rechristened christened nee alias erstwhile styled
    known called named name spelt spelled previously hitherto henceforth"""
SUCCESSION = """successor successors succeeded succeed predecessor replace replaced replaces replacing
    replacement superseded dissolution dissolved merged split divided heir heirs"""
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


class Meetings(NamedTuple):
    """Each time that another name stands near the subject."""

    own: Array  # spans
    other: Array
    name: Array  # pooled
    cue: Array
    between: Array  # the number of words


def meetings(build: Build, spans: Array) -> Meetings:
    corpus, mentions, vocabulary = build.corpus, build.mentions, build.corpus.vocabulary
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
    ends = (kinds == Gap.STOP) | (
        (kinds == Gap.DOT) & ~corpus.abbreviation[corpus.words[places - 1]]
    )
    apart = ends.any(axis=1) | (corpus.document_at(first - 1) != corpus.document_at(last))

    def among(words_of_cue: str) -> Array:
        return mask_of(vocabulary.read_as(vocabulary.known(words_of_cue.split())), len(vocabulary))

    # A third name in between usually takes the cue for itself.
    third = np.searchsorted(mentions.position, last) - np.searchsorted(mentions.position, first)
    before = corpus.around(np.minimum(own[:, 0], other[:, 0]), last, 4)[:, :4]
    article = among("the")[words].sum(axis=1)
    bare = between - article
    naming = among(NAMING)
    cue = np.select(
        [
            apart,
            (bare == 0) & (kinds[:, 0] == Gap.OPEN),
            (bare == 1) & among("or")[words[:, 0]],
            (bare == among("and")[words].sum(axis=1)) & ((bare > 0) | (kinds[:, 0] == Gap.COMMA)),
            (third <= 1) & naming[words].any(axis=1) & ((third == 0) | (between <= 9)),
            (third > 0) | among("a an")[corpus.words[last - 1]],
            naming[before].any(axis=1) & (between <= 5) & ~among("and")[words].any(axis=1),
            among(SUCCESSION)[words].any(axis=1) & (between <= 9),
            among(BECOMING)[words].any(axis=1) & (between <= 6) & ~among("and")[words[:, 0]],
        ],
        [
            *(Cue.APART, Cue.BRACKET, Cue.OR, Cue.LISTED, Cue.NAMING, Cue.NEAR, Cue.BECOMING),
            *(Cue.SUCCESSION, Cue.BECOMING),
        ],
        Cue.NEAR,
    )
    # Only the whole of a longer name is what a cue speaks of.
    cue[mentions.inside[rows] & (cue > Cue.NEAR) & ~_styled(build, rows)] = Cue.NEAR
    return Meetings(own, other, build.forms.pool[mentions.name[rows]], cue, between)


def _styled(build: Build, rows: Array) -> Array:
    """Whether each mention is the bare name inside its own style, as in *Union of Myanmar*."""
    own, *earlier = build.forms.bare[build.mentions.name[np.maximum(rows - [[0], [1], [2]], 0)]]
    return (own == earlier[0]) | (own == earlier[1])
