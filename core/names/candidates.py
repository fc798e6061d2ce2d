"""Which names are worth a closer look as co-references, and what speaks for and against each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy import sparse

from core.arrays import Array, distinct, find, joined, rank_within, scramble
from core.build import Build
from core.names import handover, spelling
from core.names.cues import Cue, Meetings, meetings
from core.names.profiles import describe, evidence_of, step_at, thinned, unit_rows
from core.names.subject import SMALL_WORDS, Subject, own_words

MOST_MEETINGS_FROM = 6000


@dataclass(eq=False)
class Candidates:
    """Arrays over *all* names are by row of the build's profiles; the rest are by ``rows``."""

    subject: Subject
    periods: Sequence[tuple[int, int]] = ()  # years in which the user knows it changed

    def __post_init__(self) -> None:
        build = self.build = self.subject.build
        self.profiles, self.spans = build.profiles, self.subject.spans
        self.only = np.zeros(len(self.spans), np.int64)
        months = self.profiles.months
        self.evidence = evidence_of(build.corpus, months, self.spans[:, 0], self.only, 1)[0]
        self.steps = np.arange(1, len(months))
        within = [(a <= months[1:] // 12) & (months[1:] // 12 <= b + 1) for a, b in self.periods]
        self.steps = self.steps[np.any(within, axis=0)] if within else self.steps
        self.turns = handover.turns(self.evidence, self.profiles.exposure, self.steps)

    @cached_property
    def meetings(self) -> Meetings:
        return meetings(self.build, thinned(self.spans, self.only, MOST_MEETINGS_FROM)[0])

    @cached_property
    def cue_documents(self) -> Array:
        """For all names: the documents in which each cue stands between it and the subject."""
        met, size = self.meetings, len(self.profiles.name)
        row = find(self.profiles.name, met.name)
        cell = (row * len(Cue) + met.cue)[row >= 0]
        document = self.build.corpus.document_at(met.own[row >= 0, 0])
        cells = distinct(cell << 32 | document) >> 32
        return np.bincount(cells, minlength=size * len(Cue)).reshape(size, len(Cue))

    @cached_property
    def likeness(self) -> Array:
        """For all names: the cosine with the subject in each view."""
        return self.profiles.likeness(describe(self.build, *thinned(self.spans, self.only, 300), 1))

    @cached_property
    def handovers(self) -> Array:
        """For all names: how plainly it moves against the subject, at any of the subject's turns."""
        if not self.turns:
            return np.zeros(len(self.profiles.name))
        steps, direction = np.array(self.turns).T
        own = handover.clarity(self.evidence, self.profiles.exposure, steps) * direction
        others = (
            handover.clarity(self.profiles.evidence, self.profiles.exposure, steps) * -direction
        )
        return handover.together(own, others).max(axis=1)

    @cached_property
    def rows(self) -> Array:
        """The shortlist: names that take over, stand near, are tied by a cue, or look alike."""
        names, cues = self.profiles.name, self.cue_documents
        spread = self.likeness.std(axis=1, keepdims=True) + 1e-6
        words, company, slots = (self.likeness - self.likeness.mean(axis=1, keepdims=True)) / spread
        context = np.minimum(words, 8) + np.minimum(company, 8) + 2 * slots
        sizes = self.profiles.evidence[:, -1]
        near = cues[:, Cue.NEAR :].sum(axis=1)
        picks = [
            _best(context / 8 + self.handovers, 25),
            _best(np.where(self.handovers > 0.5, context, 0), 20),
            _best(np.where(self.handovers > 0.3, np.minimum(slots, 4) + company / 2, 0), 15),
            _best(context, 6),
            _best(near * near / (sizes + 5), 8),
            _best(cues[:, Cue.OR :] @ [0.5, 1, 1, 2, 3] / np.sqrt(sizes + 5), 12),
        ]
        alike = self._look_alikes()
        picks.append(alike[_best(context[alike] / 8 + self.handovers[alike] + 9, 10)])
        picks.append(alike[_best(slots[alike] + 9, 10)])
        rows = distinct(joined(picks))
        if (own := self.subject.name) is not None:
            rows = rows[self.build.forms.bare[names[rows]] != self.build.forms.bare[own]]
        return rows

    @cached_property
    def names(self) -> Array:
        return self.profiles.name[self.rows]

    @cached_property
    def labels(self) -> list[str]:
        return self.build.mentions.label.take(self.names)

    @cached_property
    def turn(self) -> tuple[Array, Array, Array]:
        return handover.best_turns(
            self.evidence, self.profiles.evidence[self.rows], self.profiles.exposure, self.steps
        )

    @cached_property
    def likeness_across_turn(self) -> Array:
        """The cosine, in each view and then by whole documents, of the uses just either side of the turn."""
        build, turn = self.build, np.column_stack(self.turn[:2])
        turns, partner = np.unique(turn, axis=0, return_inverse=True)
        spans, owner = thinned(*build.forms.spans(build.mentions, self.names), 1500)
        own = thinned(self.spans, self.only, 800)[0]
        spans = np.concatenate([spans, np.tile(own, (len(turns), 1))])
        owner = np.concatenate([owner, np.repeat(np.arange(len(turns)), len(own)) + len(self.rows)])
        step, side = np.concatenate([turn * [1, -1], turns])[owner].T
        distance = (step_at(build.corpus, self.profiles.months, spans[:, 0]) - step + 0.5) * side
        priority = np.where(distance > 0, distance, -4 * distance) + scramble(spans[:, 0]) / 2.0**63
        nearest = rank_within(owner, priority) < 70
        spans, owner, size = spans[nearest], owner[nearest], len(self.rows) + len(turns)
        views = [*describe(build, spans, owner, size), _whole_documents(build, spans, owner, size)]
        partner += len(self.rows)
        return np.array(
            [view[: len(self.rows)].multiply(view[partner]).sum(axis=1) for view in views]
        )

    def _look_alikes(self) -> Array:
        squeezed, initials, by_word = _spellings(self.build)
        label, words = self.subject.label, own_words(self.subject.label)
        close = process.extract(
            "".join(words), squeezed, scorer=OSA.normalized_similarity, score_cutoff=0.45, limit=60
        )
        rows = [index for _, _, index in close]
        rows += [row for word in words for row in by_word.get(word[:5], [])[:300]]
        rows += initials.get("".join(words), []) if label.isupper() else []
        rows += by_word.get(spelling.initials(label)[:5], []) if len(words) > 1 else []
        return distinct(np.array(rows, np.int64))


def _best(scores: Array, count: int) -> Array:
    best = (
        np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    )
    return best[scores[best] > 0]


def _whole_documents(build: Build, spans: Array, owner: Array, size: int) -> sparse.csr_array:
    """The names in each owner's documents, or in the part of a long one that is near the mention."""
    corpus, mentions = build.corpus, build.mentions
    document = corpus.document_at(spans[:, 0])
    _, first, counts = np.unique(owner << 32 | document, return_index=True, return_counts=True)
    chosen = rank_within(owner[first], -counts) < 10
    first, counts = first[chosen], counts[chosen]
    rows, which = mentions.between(
        np.maximum(spans[first, 0] - 2000, corpus.starts[document[first]]),
        np.minimum(spans[first, 0] + 2000, corpus.starts[document[first] + 1]),
    )
    shape = (len(first), len(mentions.keys))
    held = sparse.csr_array((np.ones(len(rows)), (which, mentions.name[rows])), shape)
    rarity = np.log(len(corpus.sizes) / mentions.documents[held.indices]) + 0.1
    held.data = np.log1p(held.data) * rarity * (mentions.documents[held.indices] > 2)
    weights = sparse.csr_array(
        (np.sqrt(counts), (owner[first], np.arange(len(first)))), (size, len(first))
    )
    return unit_rows(weights @ unit_rows(held))


@lru_cache(maxsize=8)
def _spellings(build: Build) -> tuple[list[str], dict[str, list[int]], dict[str, list[int]]]:
    """Every profiled name's letters; and the names by their initials and by their words' starts."""
    keys = build.mentions.keys.take(build.profiles.name)
    words = [[word for word in key.split() if word not in SMALL_WORDS] for key in keys]
    initials: dict[str, list[int]] = {}
    by_word: dict[str, list[int]] = {}
    for row in np.argsort(-build.profiles.evidence[:, -1], kind="stable").tolist():
        initials.setdefault("".join(word[0] for word in words[row]), []).append(row)
        for word in words[row]:
            by_word.setdefault(word[:5], []).append(row)
    return ["".join(own) for own in words], initials, by_word
