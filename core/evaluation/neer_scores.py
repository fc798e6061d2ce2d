"""The experiments of Tahmasebi 7.3.3, for any collection: Table 7.2, bursts and random years."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.build import Build
from core.evaluation.gold import NameCase, folds_of
from core.names import forest, neer
from core.names.bursts import bursts_of
from core.names.subject import Subject

RANDOM_YEARS = 3
RANDOM_TRIALS = 3
ROWS = {
    "cooccurrence": "Co-occurrence",
    "neer": "NEER",
    "corr": "NEER + Corr",
    "df": "NEER + DF",
    "forest": "NEER + ML",
}


class Cell(NamedTuple):
    precision: float
    recall: float
    coreferences: float  # for each query


@dataclass
class Trial:
    """NEER's unfiltered answer to one case."""

    case: NameCase
    subject: Subject
    periods: Sequence[neer.Period]

    def __post_init__(self) -> None:
        self.found = neer.find(self.subject, self.periods)
        self.rows = neer.features(self.subject, self.found)

    def labels(self, entry: neer.Found) -> list[str]:
        return self.subject.build.mentions.label.take(np.array(sorted(entry.forms)))

    def is_right(self, entry: neer.Found) -> bool:
        """A gold name, or a form of the name asked for: the thesis counts direct ones too."""
        bare, own = self.subject.build.forms.bare, self.subject.name
        same = own is not None and bare[entry.name] == bare[own]
        return bool(same) or self.case.is_right(self.labels(entry))


def trials(cases: Sequence[NameCase], builds: dict[str, Build], known: bool) -> list[Trial]:
    """The dated renamings whose names occur, in their known years or else in their bursts."""
    return [
        Trial(case, subject, [(case.year, case.year)] if known else _bursts(subject))
        for case, subject in _subjects(cases, builds)
        if case.year
    ]


def forest_examples(tried: Sequence[Trial]) -> tuple[Array, Array]:
    pairs = [
        (row, trial.is_right(entry))
        for trial in tried
        for entry, rows in zip(trial.found, trial.rows, strict=True)
        for row in rows
    ]
    return np.array([row for row, _ in pairs]), np.array([right for _, right in pairs], bool)


def column(tried: Sequence[Trial], folds: int) -> dict[str, Cell]:
    """One half of Table 7.2. No entity is filtered by a forest that was trained on it."""
    fold = folds_of([trial.case for trial in tried], folds)
    forests = {}
    for number in set(fold.values()):
        rows, right = forest_examples([t for t in tried if fold[t.case.entity] != number])
        forests[number] = forest.train(rows, right) if right.any() else forest.shipped()

    def kept(trial: Trial, method: str) -> list[neer.Found]:
        if method == "cooccurrence":
            return neer.find(trial.subject, trial.periods, classes_too=False)
        if method != "forest":
            return neer.filtered(trial.subject, trial.found, method)
        trees, pairs = forests[fold[trial.case.entity]], zip(trial.found, trial.rows, strict=True)
        return [entry for entry, rows in pairs if forest.accepts(trees, rows).any()]

    return {method: _cell(tried, [kept(trial, method) for trial in tried]) for method in ROWS}


def burst_recall(cases: Sequence[NameCase], builds: dict[str, Build], most: int | None) -> float:
    """The share of known change years that lie in one of the name's ``most`` strongest bursts."""
    hits = [
        any(first <= case.year <= last for first, last in _bursts(subject, most))
        for case, subject in _subjects(cases, builds)
        if case.year
    ]
    return sum(hits) / max(len(hits), 1)


def random_years_recall(cases: Sequence[NameCase], builds: dict[str, Build]) -> float:
    """The recall of plain co-occurrence in years drawn at random."""
    chance, hits = random.Random(0), []
    for case, subject in _subjects(cases, builds):
        year = subject.build.corpus.catalogue.year
        years = np.unique(year[year > 0]).tolist()
        for _ in range(RANDOM_TRIALS if case.year else 0):
            drawn = chance.sample(years, min(RANDOM_YEARS, len(years)))
            found = neer.find(subject, [(one, one) for one in drawn], classes_too=False)
            labels = subject.build.mentions.label
            hits.append(case.is_answer([labels[entry.name] for entry in found]))
    return sum(hits) / max(len(hits), 1)


def _subjects(
    cases: Sequence[NameCase], builds: dict[str, Build]
) -> Iterator[tuple[NameCase, Subject]]:
    for case in cases:
        if case.answer and len(
            (subject := Subject.asked(builds[case.corpus], case.query, False)).spans
        ):
            yield case, subject


def _bursts(subject: Subject, most: int | None = 6) -> list[neer.Period]:
    bursts = bursts_of(subject.build.corpus, subject.spans[:, 0], most)
    return [(burst["start"], burst["end"]) for burst in bursts]


def _cell(tried: Sequence[Trial], kept: Sequence[list[neer.Found]]) -> Cell:
    pairs = list(zip(tried, kept, strict=True))
    right = sum(trial.is_right(entry) for trial, found in pairs for entry in found)
    hits = sum(any(t.case.is_answer(t.labels(entry)) for entry in found) for t, found in pairs)
    total, queries = sum(map(len, kept)), max(len(tried), 1)
    return Cell(right / max(total, 1), hits / queries, total / queries)
