"""Plant renamings in real text, to train and test on without a list of real ones.

Changes are ragged, as real ones are: the new name may be used early and the old one linger, one
of them may be far rarer, years may pass with neither, and only some are announced in the text.
"""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from core.arrays import Array
from core.build import Build
from core.evaluation import inventing
from core.evaluation.gold import NameCase
from core.evaluation.splicing import edited
from core.names.discovery import suspects
from core.names.subject import Subject, own_words
from core.names.terms import lower_case_share, terms_of
from core.names.titles import TITLES
from core.text.lexicon import Word
from core.text.tokens import words_of

MOST_PLANTED = 70
STABLE_FOR_EACH = 2


def plant(
    build: Build, slug: str, folder: Path, avoid: Iterable[str] = (), seed: int = 0
) -> tuple[Build, list[NameCase]]:
    """A copy of a build with some names and as many words replaced, and what to ask it.

    Some of the cases are of names left as they were. No word of ``avoid`` is touched or asked for.
    """
    count = int(np.clip(build.corpus.size**0.5 / 90, 5, MOST_PLANTED))
    garden = _Garden(build, slug, random.Random(seed), {w for n in avoid for w in own_words(n)})
    for subjects, wanted in ((garden.names(), count), (garden.words(), count)):
        planted = 0
        while planted < wanted and (subject := next(subjects, None)):
            planted += garden.replace(subject)
    for subjects, wanted in (
        (garden.any_names(), count * STABLE_FOR_EACH),
        (garden.names("person"), count // 2),  # a successor in office is no new name
        (garden.suspects(), count // 2),
        (garden.terms(), count),
    ):
        for _, subject in zip(range(wanted), subjects, strict=False):
            garden.cases.append(NameCase(slug, subject.label, None, None, (), subject.label))
    return edited(build, garden.edits, folder), garden.cases


class _Garden:
    def __init__(self, build: Build, slug: str, chance: random.Random, used: set[str]) -> None:
        self.build, self.slug, self.chance, self.used = build, slug, chance, used
        self.edits: dict[tuple[int, int], str] = {}
        self.taken: set[int] = set()
        self.cases: list[NameCase] = []

    def any_names(self) -> Iterator[Subject]:
        names = self.build.profiles.name
        return self._drawn(Subject.among(self.build, self.build, n) for n in self._shuffled(
            names, self.build.mentions.documents[names]))  # fmt: skip

    def names(self, kind: str | None = None) -> Iterator[Subject]:
        """Names of people, places and bodies; people come up more often than they would."""
        build, names = self.build, self.build.profiles.name
        person = build.types.votes[names].argmax(axis=1) == 0
        order = self._shuffled(names, build.mentions.documents[names], 1 + 2 * person)
        plain = (Subject.among(build, build, n) for n in order if _is_plain(build, n))
        return self._drawn(subject for subject in plain if kind in (None, subject.kind))

    def suspects(self) -> Iterator[Subject]:
        """Names that fall as a like one rises. Most are only followed by the next topic."""
        most = np.clip(self.build.corpus.size**0.5 / 9, 400, 650)
        names = np.array(suspects(self.build, self.build, most), int)
        order = self._shuffled(names, self.build.mentions.documents[names].clip(0, 20))
        return self._drawn(Subject.among(self.build, self.build, name) for name in order)

    def terms(self) -> Iterator[Subject]:
        terms = terms_of(self.build)
        order = self._shuffled(terms.profiles.name, terms.mentions.documents[terms.profiles.name])
        return self._drawn(Subject.among(self.build, terms, n) for n in order)

    def words(self) -> Iterator[Subject]:
        lower, least = lower_case_share(self.build.corpus), self.build.corpus.size**0.5 / 30
        for subject in self.terms():
            first = self.build.corpus.keys_at(subject.spans[:1, 0])
            if lower[first] > 0.7 and least <= len(subject.every_span) < 4000:
                yield subject

    def replace(self, subject: Subject) -> bool:
        corpus, chance, spans = self.build.corpus, self.chance, subject.every_span
        documents = corpus.document_at(spans[:, 0])
        months = corpus.catalogue.month[documents]
        dates = corpus.catalogue.month[np.unique(documents)]
        turn = int(np.quantile(dates, chance.uniform(0.15, 0.85), method="lower"))
        if min((dates < turn).sum(), (dates >= turn).sum()) < 4:
            return False
        change = inventing.change_of(subject.label, subject.kind, chance)
        length = int(np.ptp(subject.stock.profiles.months))
        slowness = length * chance.choice(
            [0.01, 0.03, 0.05] if subject.is_word else [0, 0, 0, 0.01]
        )
        after = (1 + np.tanh((months - turn + 0.1) / (slowness + 1e-3))) / 2
        early, late = chance.choice([0, 0, 0, 0.02, 0.1, 0.3]), chance.choice([1, 0.98, 0.9, 0.7])
        newer = early + (late - early) * after
        if change.concurrent:
            newer = np.full(len(spans), chance.uniform(0.15, 0.4))
        # One side is thinned, and for a while the thing may go unmentioned.
        rarer, side = chance.choice([1, 1, 0.5, 0.25, 0.1]), chance.random() < 0.7
        thinner = (months < turn) == side
        kept = np.where(thinner, max(rarer, 6 / len(set(documents[thinner].tolist()))), 1.0)
        silence = length * chance.choice([0, 0, 0, 0.03, 0.06])
        silent = (months < turn) & (months >= turn - silence)
        kept[silent] *= (dates < turn - silence).sum() < 12

        # Some writers keep to one name, and some use both.
        mixing = chance.choice([0, 0.3, 1])
        draws = {d: [chance.random() for _ in range(3)] for d in documents.tolist()}
        texts, renamed = {}, []
        for n, ((start, stop), document) in enumerate(
            zip(spans.tolist(), documents.tolist(), strict=True)
        ):
            keep, use, which = draws[document]
            if keep >= kept[n]:
                texts[start, stop] = "it"
            elif (chance.random() if chance.random() < mixing else use) < newer[n]:
                texts[start, stop] = change.rewrite(corpus.phrase(start, stop), which)
                renamed += [(start, stop)] * int(months[n] >= turn)
        if len(set(corpus.document_at(np.array(renamed, int).reshape(-1, 2)[:, 0]).tolist())) < 3:
            return False
        for text in change.announcements:
            texts[chance.choice(renamed[:12])] = text
        for (start, stop), text in texts.items():
            if self.taken.isdisjoint(range(start, stop + 1)):
                self.taken.update(range(start, stop + 1))
                self.edits[start, stop] = text

        year, old = None if change.concurrent else turn // 12, subject.label
        self.cases.append(NameCase(self.slug, old, change.new[0], year, change.new[1:], old))
        self.cases.append(NameCase(self.slug, change.new[0], old, year, (), old))
        return True

    def _shuffled(self, names: Array, documents: Array, boost: Array | int = 1) -> list[int]:
        """Well-known names are few, but they are what people ask about."""
        draws = np.random.default_rng(self.chance.getrandbits(32)).exponential(size=len(names))
        order = np.argsort(draws / (np.minimum(documents, 400) ** 0.8 * boost))
        shuffled: list[int] = names[order[documents[order] >= 8]].tolist()
        return shuffled

    def _drawn(self, subjects: Iterable[Subject]) -> Iterator[Subject]:
        for subject in subjects:
            words = set(own_words(subject.label)) - TITLES
            if words and not words <= self.used:
                self.used |= words
                yield subject


def _is_plain(build: Build, name: int) -> bool:
    mentions, corpus, words = build.mentions, build.corpus, words_of(build.mentions.keys[name])
    last = corpus.words[mentions.spans(mentions.of(name)[:1])[0, 1] - 1]
    uses = corpus.vocabulary.key_count[corpus.vocabulary.key[last]]
    return bool(
        mentions.alone[name] > 0.6 * mentions.count(name)
        and build.forms.bare[name] == name
        and build.types.kind(name) in ("person", "place", "organisation")
        and build.lexicon.word_class[last] == Word.PROPER
        and words[-1] not in TITLES
        and (words[1:2] != ["of"] or words[0] not in {*TITLES, "government"})
        and (len(words) > 1 or 2 * mentions.count(name) > uses)
    )
