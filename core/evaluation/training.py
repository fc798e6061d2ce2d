"""Train the ranker on gold and planted cases, and cross-validate it by entity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from core.arrays import Array
from core.build import Build
from core.errors import Mistake
from core.evaluation.gold import NameCase, folds_of
from core.names import ranker
from core.names.candidates import Candidates
from core.names.subject import Subject

# Planted changes are many, and cleaner than real ones.
PLANTED_WEIGHT = 0.2
# What a word teaches the weights for names, and a name those for words.
OTHER_KIND_WEIGHT = 0.1
STRENGTH = 1.5

# Every fold asks back about much the same names.
look: ranker.Look = cache(ranker.shortlist_of.__wrapped__)


@dataclass(frozen=True)
class Example:
    case: NameCase
    subject: Subject
    shortlist: ranker.Shortlist
    right: Array
    weight: Array
    planted: bool


def examples_of(build: Build, cases: Sequence[NameCase], planted: bool = False) -> list[Example]:
    """The cases that have candidates. One that only says what a name is *not* teaches nothing."""
    examples = []
    for case in cases:
        subject = Subject.asked(build, case.query)
        if case.is_not or not len(subject.spans):
            continue
        stock, name = subject.stock, subject.name
        own = ranker.shortlist(Candidates(subject)) if name is None else look(build, stock, name)
        if not len(own.names):
            continue
        right = np.array([case.is_right([n]) for n in stock.mentions.label.take(own.names)])
        # Nobody listed a name's other styles, initials or spellings, so they are not wrong.
        unsure = np.isin(stock.forms.bare[own.names], stock.forms.bare[own.names[right]])
        unsure |= own.features["acronym"] > 0
        if planted:
            # A name that was drawn at random may have real co-references too.
            unsure |= own.features["respelt, alike in context"] > 0.3
            unsure |= np.maximum(own.features["stated"], own.features["brackets"]) > 0.6
        weight = (right | ~unsure) * (PLANTED_WEIGHT if planted else 1.0)
        examples.append(Example(case, subject, own, right, weight, planted))
    return examples


def fit(examples: Sequence[Example]) -> ranker.Model:
    if not any(example.right.any() for example in examples):
        raise Mistake("None of the renamings was found among the candidates: nothing to train on.")
    return {"names": _fit(examples, words=False), "words": _fit(examples, words=True)}


def cross_validated(
    examples: Sequence[Example], cases: Sequence[NameCase], folds: int
) -> Iterator[tuple[ranker.Model, list[NameCase]]]:
    """Each fold's cases, with weights that were trained without their entities."""
    fold = folds_of(cases, folds)
    for number in sorted(set(fold.values())):
        model = fit([one for one in examples if fold.get(one.case.entity) != number])
        yield model, [case for case in cases if fold[case.entity] == number]


def _fit(examples: Sequence[Example], words: bool) -> ranker.Weights:
    right = np.concatenate([one.right for one in examples])
    weights = np.concatenate(
        [
            one.weight * (1 if one.subject.is_word == words else OTHER_KIND_WEIGHT)
            for one in examples
        ]
    )
    first = ranker.regress([one.shortlist.features for one in examples], right, weights, STRENGTH)
    contests = [ranker.contest(one.subject, one.shortlist, first, look) for one in examples]
    return ranker.Weights(first, ranker.regress(contests, right, weights, STRENGTH))
