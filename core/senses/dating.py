"""From when each sense is attested.

Some uses of any time look like any sense, so the earliest use of a group is often a mistake. A
sense that was not there from the start is dated by its first *plain* use that others soon follow.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, rank_within
from core.senses.labels import Company
from core.senses.sampling import Sample, months_of

MOST_PROBES = 72
TELLING_WORDS = 10
PLAIN = 0.8
# A sense is in regular use once it has this part of the highest share that it ever has.
REGULAR = 0.12


@dataclass(eq=False)
class Dating:
    """``company`` is that of the sample, and ``chances`` are of its uses in each of ``groups``."""

    company: Company
    groups: Array
    chances: Array

    def __post_init__(self) -> None:
        self.corpus, self.spans = self.company.build.corpus, self.company.spans
        self.months = months_of(self.corpus, self.spans)
        least = 1 if self.corpus.catalogue.dated_by_month else 24
        self.window = max(int(np.ptp(self.months)) // 12, least)
        ahead = self.months - self.months[:, None]
        following = (ahead >= 0) & (ahead <= self.window)
        self.shares = (
            following.astype(np.float32) @ self.groups / (following.sum(axis=1)[:, None] + 2)
        )

    def first_uses(self, pool: Sample, sort: Callable[[Array], Array]) -> Array:
        """A span for each sense. ``sort`` gives the chances of further spans, from the pool."""
        senses = range(self.groups.shape[1])
        late = [sense for sense in senses if self._is_late(sense)]
        firsts = np.array([self._earliest(sense) for sense in senses])
        unread = pool.only(np.flatnonzero(~np.isin(pool.spans[:, 0], self.spans[:, 0])))
        for sense in late:
            uses = np.flatnonzero(self.groups[:, sense])
            plain = uses[self.chances[uses, sense] >= PLAIN]
            worded = plain[self._tell(sense, self.company)[plain] > 0]
            rows = next(rows for rows in (worded, plain, uses) if len(rows) >= min(3, len(uses)))
            known = Sample(self.spans, self.company.voices).only(rows)
            probes = self._probes(
                sense, unread, self._first(sense, known), MOST_PROBES // len(late)
            )
            if len(probes.spans):
                probes = probes.only(np.flatnonzero(sort(probes.spans)[:, sense] >= PLAIN))
            firsts[sense] = self._first(
                sense, Sample(*map(np.concatenate, zip(known, probes, strict=True)))
            )
        return firsts

    def without_anachronisms(self, firsts: Array) -> Array:
        """The groups, with a doubtful use that predates its sense moved to a sense of its time."""
        attested = self.months[:, None] >= months_of(self.corpus, firsts)
        own = self.groups.argmax(axis=1)
        doubtful = (self.chances * self.groups).sum(axis=1) < 0.97
        moves = doubtful & ~(attested & self.groups).any(axis=1) & attested.any(axis=1)
        best = np.where(moves, (self.chances * attested).argmax(axis=1), own)
        return best[:, None] == np.arange(self.groups.shape[1])

    def _is_late(self, sense: int) -> bool:
        """Whether it is far rarer among the first uses than it ever becomes."""
        opening = np.argsort(self.months, kind="stable")[: max(len(self.months) // 25, 8)]
        return bool(self.groups[opening, sense].mean() < 0.3 * self.shares[:, sense].max())

    def _earliest(self, sense: int) -> Array:
        """The first use of a sense that was there from the start, unless that one is doubtful."""
        uses = np.flatnonzero(self.groups[:, sense])
        uses = uses[np.argsort(self.months[uses], kind="stable")]
        uses = uses[_strays(self._tell(sense, self.company)[uses] > 0) :]
        soon = uses[self.months[uses] <= self.months[uses[0]] + self.window / 4]
        return self.spans[soon[(self.chances[soon, sense] >= PLAIN).argmax()]]

    def _tell(self, sense: int, company: Company) -> Array:
        return _telling(self.company, np.flatnonzero(self.groups[:, sense]), company)

    def _first(self, sense: int, plain: Sample) -> Array:
        """The first use that two more voices follow within the window, in a time of regular use."""
        months = months_of(self.corpus, plain.spans)
        order = np.lexsort((plain.spans[:, 0], months))
        by_date = np.argsort(self.months, kind="stable")
        nearest = np.searchsorted(self.months[by_date], months).clip(0, len(by_date) - 1)
        share = self.shares[by_date[nearest], sense] / self.shares[:, sense].max()
        for voices in (3, 2):
            for row in order[share[order] >= REGULAR]:
                soon = (months >= months[row]) & (months <= months[row] + self.window)
                if len(np.unique(plain.voices[soon])) >= voices:
                    return plain.spans[row]
        return plain.spans[order[0]]

    def _probes(self, sense: int, unread: Sample, first: Array, most: int) -> Sample:
        """The uses not yet read, from shortly before a first use, that have its telling words."""
        before = months_of(self.corpus, first[None]) - months_of(self.corpus, unread.spans)
        near = unread.only(np.flatnonzero((before >= 0) & (before <= 1.5 * self.window))[-4000:])
        telling = self._tell(sense, Company(self.company.build, near.spans))
        order = np.lexsort((-telling, rank_within(near.voices, -telling)))
        return near.only(order[telling[order] > 0][:most])


def only_first_use(company: Company, pool: Sample) -> Array:
    """The first use of a term that has one sense."""
    build = company.build
    spans = pool.spans[np.argsort(months_of(build.corpus, pool.spans), kind="stable")[:400]]
    everything = np.arange(len(company.spans))
    return spans[_strays(_telling(company, everything, Company(build, spans)) > 0)]


def _telling(sample: Company, uses: Array, company: Company) -> Array:
    """How much each span of some company has of the most telling words of some sampled uses."""
    scores = sample.scores(uses)
    best = np.argsort(-scores, kind="stable")[:TELLING_WORDS]
    return company.nearness_to(sample.lemmas[best]) @ scores[best]


def _strays(worded: Array) -> int:
    """How many of the first uses, in order of date, are of a sense too rare to have been found.

    They are known by lacking the words that most others have, for longer than chance allows. A few
    uses of *cleansing* do not date *ethnic cleansing*.
    """
    run, usual = int(worded.argmax()), float(worded.mean())
    return run if usual > 0.7 and (1 - usual) ** run < 0.02 else 0
