"""Which names are worth a closer look as co-references, and what speaks for and against each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Array, distinct, joined, rank_within, scramble
from core.names import handover
from core.names.companions import inheritance
from core.names.cues import Cue, Meetings, meetings
from core.names.profiles import describe, evidence_of, neighbours, step_at, thinned
from core.names.spelling import spellings_of
from core.names.subject import Subject, rows_of

MOST_MEETINGS_FROM = 3000
USES_AT_A_TURN = 50
WORD_USES_AT_A_TURN = 150
NEIGHBOURS_AT_A_TURN = 200


@dataclass(eq=False)
class Candidates:
    """Arrays over *all* names are by row of the stock's profiles; the rest are by ``rows``."""

    subject: Subject
    periods: Sequence[tuple[int, int]] = ()  # years in which the user knows it changed

    def __post_init__(self) -> None:
        self.build, self.stock = self.subject.build, self.subject.stock
        self.profiles, self.spans = self.stock.profiles, self.subject.spans
        self.evidence = evidence_for(self.subject)
        months = self.profiles.months
        self.steps = np.arange(1, len(months))
        within = [(a <= months[1:] // 12) & (months[1:] // 12 <= b + 1) for a, b in self.periods]
        self.steps = self.steps[np.any(within, axis=0)] if within else self.steps

    @cached_property
    def meetings(self) -> Meetings:
        return meetings(self.subject, thinned(self.subject.every_span, MOST_MEETINGS_FROM))

    @cached_property
    def cue_documents(self) -> Array:
        """For all names: the documents in which each cue stands between it and the subject."""
        met, size = self.meetings, len(self.profiles.name)
        row = rows_of(self.stock)[met.name]
        cell = (row * len(Cue) + met.cue)[row >= 0]
        document = self.build.corpus.document_at(met.own[row >= 0, 0])
        cells = distinct(cell << 32 | document) >> 32
        return np.bincount(cells, minlength=size * len(Cue)).reshape(size, len(Cue))

    @cached_property
    def likeness(self) -> Array:
        """For all names: the cosine with the subject in each view."""
        spans = thinned(self.spans, 300)
        views = describe(self.build, self.stock.mentions, spans, np.zeros(len(spans), int), 1)
        return self.profiles.likeness(views)

    @cached_property
    def inheritance(self) -> Array:
        return inheritance(self.subject, self.evidence)

    @cached_property
    def cover(self) -> Array:
        return spellings_of(self.stock).cover(self.subject.label)

    @cached_property
    def handovers(self) -> Array:
        """For all names: how plainly it moves against the subject, at a turn of the subject's."""
        exposure = self.profiles.exposure
        if not (turns := handover.turns(self.evidence, exposure, self.steps)):
            return np.zeros(len(self.profiles.name))
        steps, direction = np.array(turns).T
        own = handover.clarity(self.evidence, exposure, steps) * direction
        others = np.array([self.profiles.clarity_at(step) for step in steps.tolist()])
        return np.minimum(own[:, None], others * -direction[:, None]).max(axis=0)

    @cached_property
    def rows(self) -> Array:
        """The shortlist: names that take over, stand near, are tied by a cue, or look alike."""
        names, cues, moves = self.profiles.name, self.cue_documents, self.handovers
        if not len(names):
            return np.empty(0, np.int64)
        others, sizes = ~self.own_rows, self.stock.mentions.documents[names]
        alike = self.likeness * others
        words, company, slots = alike / np.maximum(alike.max(axis=1, keepdims=True), 1e-3)
        context = 3 * words + 1.5 * company + 2.5 * slots
        heir = self.inheritance / (self.inheritance.max() + 0.02)
        look = (self.cover[0] * self.cover[2]) ** 0.5
        level = np.abs(np.log((self.profiles.evidence[:, -1] + 1) / (self.evidence[-1] + 1)))
        promise = context + 1.5 * heir + 2 * look - 0.3 * level

        # The best turn of each pair costs too much to find for all names.
        wide = [_best((promise + weight * moves.clip(0, 2)) * others, 150) for weight in (0, 1.5)]
        rows = distinct(joined(wide))
        timely = np.zeros(len(names))
        if len(rows):
            evidence, exposure = self.profiles.evidence[rows], self.profiles.exposure
            step, direction, both = handover.best_turns(
                self.evidence, evidence, exposure, self.steps
            )
            lead = handover.lead(self.evidence, evidence, exposure)[np.arange(len(rows)), step]
            timely[rows] = promise[rows] + 0.7 * both.clip(0, 2.5) - 2 * lead * direction

        near = cues[:, Cue.NEAR :].sum(axis=1)
        short = np.zeros(len(names))
        short[spellings_of(self.stock).abbreviations(self.subject.label)] = 1
        picks = [
            (timely, 28),
            (np.where(moves > 1.5, slots + heir + company / 2, 0), 6),
            (context, 3),
            (heir * (0.3 + moves.clip(0, 1)), 5),
            (near * near / (sizes + 5), 3),
            (cues[:, Cue.OR :] @ [0.5, 1, 1, 2, 3, 12] / np.sqrt(sizes + 5), 8),
            ((look > 0.3) * (2 * look + moves.clip(0, 1.5) + slots + words), 8),
            (look**3 * np.log1p(sizes), 5),
            (short * (near + sizes / (sizes + 5)), 3),
        ]
        return distinct(joined([_best(scores * others, count) for scores, count in picks]))

    @cached_property
    def own_rows(self) -> Array:
        """For all names: whether it is only a form of the subject."""
        names, own = self.profiles.name, self.subject.name
        return np.zeros(len(names), bool) if own is None else self.stock.forms.are_forms(own, names)

    @cached_property
    def names(self) -> Array:
        return self.profiles.name[self.rows]

    @cached_property
    def labels(self) -> list[str]:
        return self.stock.mentions.label.take(self.names)

    @cached_property
    def turn(self) -> tuple[Array, Array, Array]:
        return handover.best_turns(
            self.evidence, self.profiles.evidence[self.rows], self.profiles.exposure, self.steps
        )

    @cached_property
    def likeness_across_turn(self) -> Array:
        """The cosine of the uses just either side of the turn: in each view, then by neighbours."""
        build, mentions, turn = self.build, self.stock.mentions, np.column_stack(self.turn[:2])
        turns, partner = np.unique(turn, axis=0, return_inverse=True)
        most = 600 if self.subject.is_word else 300
        spans, owner = self.stock.forms.spans(mentions, self.names, most)
        own = thinned(self.spans, most)
        spans = np.concatenate([spans, np.tile(own, (len(turns), 1))])
        owner = np.concatenate([owner, np.repeat(np.arange(len(turns)), len(own)) + len(self.rows)])
        step, side = np.concatenate([turn * [1, -1], turns])[owner].T
        distance = (step_at(build.corpus, self.profiles.months, spans[:, 0]) - step + 0.5) * side
        priority = np.where(distance > 0, distance, -4 * distance) + scramble(spans[:, 0]) / 2.0**63
        rank, size = rank_within(owner, priority), len(self.rows) + len(turns)
        few = rank < (WORD_USES_AT_A_TURN if self.subject.is_word else USES_AT_A_TURN)
        many = rank < NEIGHBOURS_AT_A_TURN
        views = describe(build, mentions, spans[few], owner[few], size)
        views.append(neighbours(build, spans[many], owner[many], size))
        each, partner = len(self.rows), partner.ravel()
        return np.array([view[:each].multiply(view[partner + each]).sum(axis=1) for view in views])


def evidence_for(subject: Subject) -> Array:
    profiles, spans = subject.stock.profiles, subject.spans
    if subject.name is not None and (row := rows_of(subject.stock)[subject.name]) >= 0:
        return np.asarray(profiles.evidence[row])
    only = np.zeros(len(spans), np.int64)
    return np.asarray(evidence_of(subject.build.corpus, profiles.months, spans[:, 0], only, 1)[0])


def _best(scores: Array, count: int) -> Array:
    rows = np.flatnonzero(scores > 0)
    return rows[np.argpartition(-scores[rows], count)[:count]] if len(rows) > count else rows
