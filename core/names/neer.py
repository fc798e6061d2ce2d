"""NEER: co-references from the contexts of a name's change periods (Tahmasebi 7.2)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import Array, distinct, joined, mask_of
from core.build import Build
from core.names import forest
from core.names.classes import Name, consolidate, consolidation, merge
from core.names.relatedness import correlation, forest_features
from core.names.subject import Subject, own_words
from core.text.tokens import keys_of, words_of

WINDOW = 10
LEAST_CORRELATION = 0.4
METHODS = ("cooccurrence", "neer", "corr", "df", "forest")

Period = tuple[int, int]


@dataclass
class Found:
    """A co-reference, and for each change period in which it was found, whether its document
    frequency there was near enough to the name's."""

    name: int
    forms: set[int] = field(default_factory=set)
    weight: int = 0
    periods: dict[Period, bool] = field(default_factory=dict)


class Context:
    """The names in the documents of a period that mention a name or any part of it."""

    def __init__(self, subject: Subject, period: Period) -> None:
        build = self.build = subject.build
        corpus, self.mentions = build.corpus, build.mentions
        year = corpus.catalogue.year
        parts = corpus.vocabulary.read_as(corpus.vocabulary.known(own_words(subject.label)))
        positions = corpus.positions_of(parts, (year >= period[0]) & (year <= period[1]))
        documents = distinct(corpus.document_at(positions))
        rows, owner = self.mentions.between(corpus.starts[documents], corpus.starts[documents + 1])
        names, counts = np.unique(self.mentions.name[rows], return_counts=True)
        self.most = int(counts.max(initial=0))
        keep = counts >= (5 if self.most > 800 else 3)
        if build.parameters.loose_matches:
            labels = self.mentions.label.take(names)
            keep &= np.array([not any(w[0].islower() for w in words_of(t)) for t in labels], bool)
        self.number = dict(
            zip(map(self.key, names[keep].tolist()), names[keep].tolist(), strict=True)
        )
        self.frequency = dict(zip(self.number, counts[keep].tolist(), strict=True))
        kept = mask_of(names[keep], len(self.mentions.keys))[self.mentions.name[rows]]
        self.name, self.position = (
            self.mentions.name[rows[kept]],
            self.mentions.position[rows[kept]],
        )
        pairs = distinct(self.name.astype(np.int64) << 32 | owner[kept])
        self.documents = Counter((pairs >> 32).tolist())

    def key(self, name: int) -> Name:
        return tuple(self.mentions.keys[name].split())

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """Each two mentions within the window, both ways round."""
        stop = self.position + self.mentions.width[self.name]
        firsts, seconds = [], []
        for ahead in range(1, WINDOW):
            between = self.position[ahead:] - stop[:-ahead]
            at = np.flatnonzero((between >= 0) & (between < WINDOW))
            firsts.append(self.name[at])
            seconds.append(self.name[at + ahead])
        return joined(firsts + seconds), joined(seconds + firsts)

    @cached_property
    def edges(self) -> set[int]:
        return set(distinct(self.pairs[0].astype(np.int64) << 32 | self.pairs[1]).tolist())

    def together(self, a: Name, b: Name) -> bool:
        both = a in self.number and b in self.number
        return both and (self.number[a] << 32 | self.number[b]) in self.edges

    def around(self, names: set[Name]) -> Counter[Name]:
        numbers = [self.number[name] for name in names if name in self.number]
        near, counts = np.unique(self.pairs[1][np.isin(self.pairs[0], numbers)], return_counts=True)
        return Counter(dict(zip(map(self.key, near.tolist()), counts.tolist(), strict=True)))

    def coreferences(self, query: Name, classes_too: bool) -> list[tuple[set[Name], int]]:
        """The forms and weight of each co-reference: the plain co-occurrences if there is none."""
        floor = 10 if self.most > 3000 else 5
        frequent = {n: f for n, f in self.frequency.items() if f >= floor or n == query}
        classes = merge(frequent, self.together) if classes_too else {}
        direct = {term for members in classes.values() if query in members for term in members}
        mapping = consolidation(classes, frequent)
        indirect = consolidate(
            {t: c for t, c in self.around(direct).items() if t in mapping}, mapping
        )
        found = [({term}, frequent[term]) for term in sorted(direct - {query}) if term in frequent]
        for name, count in indirect.items():
            forms = {term for term in classes[name] if mapping[term] == name and term in frequent}
            if forms and not forms & direct:
                found.append((forms, count))
        return found or [
            ({term}, count) for term, count in self.around({query}).items() if term != query
        ]

    def near_in_documents(self, name: int, query: Name) -> bool:
        most = max(self.documents.values())
        scale = 10 if most <= 300 else 5 if most <= 800 else 3
        return self.documents[name] < scale * self.documents[self.number.get(query, -1)]


def find(subject: Subject, periods: Sequence[Period], classes_too: bool = True) -> list[Found]:
    """Every co-reference of any of the periods, commonest first, before filtering."""
    query = tuple(keys_of(subject.label))
    found: dict[int, Found] = {}
    for period in periods:
        context = Context(subject, period)
        for forms, weight in context.coreferences(query, classes_too):
            name = context.number[max(forms, key=lambda form: (context.frequency[form], form))]
            entry = found.setdefault(name, Found(name))
            entry.forms |= {context.number[form] for form in forms}
            entry.weight += weight
            entry.periods[period] = context.near_in_documents(name, query)
    return sorted(found.values(), key=lambda entry: (-entry.weight, entry.name))


class Frequencies:
    """Series of relative frequency, by month if the dates allow."""

    def __init__(self, build: Build) -> None:
        self.build, catalogue = build, build.corpus.catalogue
        width = 1 if catalogue.dated_by_month else 12
        steps, self.step = np.unique(catalogue.month // width, return_inverse=True)
        self.dated, self.years = steps > 0, steps[steps > 0] * width // 12
        self.words = np.maximum(np.bincount(self.step, build.corpus.sizes), 1)

    def at(self, starts: Array) -> Array:
        counts = np.bincount(
            self.step[self.build.corpus.document_at(starts)], minlength=len(self.words)
        )
        return (counts / self.words)[self.dated]

    def of(self, name: int) -> Array:
        return self.at(self.build.mentions.position[self.build.mentions.of(name)])


def features(subject: Subject, found: Sequence[Found]) -> list[Array]:
    """For each co-reference, the forest's 15 features in each of its periods."""
    series = Frequencies(subject.build)
    own = series.at(subject.spans[:, 0])
    return [
        np.array([forest_features(own, other, series.years, period) for period in entry.periods])
        for entry in found
        for other in [series.of(entry.name)]
    ]


def filtered(subject: Subject, found: list[Found], method: str) -> list[Found]:
    """A co-reference stays if it passes in any of its periods."""
    if method == "df":
        return [entry for entry in found if any(entry.periods.values())]
    if method == "corr":
        series = Frequencies(subject.build)
        own = series.at(subject.spans[:, 0])
        return [e for e in found if correlation(own, series.of(e.name)) > LEAST_CORRELATION]
    if method == "forest":
        rows = zip(found, features(subject, found), strict=True)
        return [entry for entry, own in rows if forest.accepts(forest.shipped(), own).any()]
    return found
