"""What kind of thing each name is, from spaCy's NER on a sample of its mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, ranges
from core.corpus.corpus import Corpus
from core.names.mentions import Mentions
from core.names.titles import TITLES
from core.storage import Table
from core.text import tagger

MOST_SAMPLES = 12_000
KINDS = ("person", "place", "organisation", "people", "other")

_KIND_OF_LABEL = {"PERSON": 0, "PER": 0, "GPE": 1, "LOC": 1, "FAC": 1, "ORG": 2, "NORP": 3}


@dataclass(frozen=True, eq=False)
class Types(Table):
    """For each name, how many sampled mentions were of each of ``KINDS``."""

    votes: Array

    def kind(self, name: int) -> str | None:
        return KINDS[self.votes[name].argmax()] if self.votes[name].any() else None


def choose_samples(mentions: Mentions) -> Array:
    """Mentions spread over each name's life: up to four, and none for the rarest of very many."""
    wanted = np.clip(np.log10(np.maximum(mentions.documents, 1)) * 1.5, 1, 4).astype(np.int64)
    commonest = np.argsort(-mentions.documents, kind="stable")
    wanted[commonest[np.cumsum(wanted[commonest]) > MOST_SAMPLES]] = 0
    names = np.repeat(np.arange(len(wanted)), wanted)
    place = (ranges(0 * wanted, wanted) + 0.5) / wanted[names] * mentions.count(names)
    return mentions.by_name[mentions.name_starts[names] + place.astype(np.int64)]


def label_samples(corpus: Corpus, mentions: Mentions, samples: Array, pipeline: str) -> list[str]:
    starts, stops = mentions.spans(samples).T
    return tagger.entity_types(pipeline, tagger.windows(corpus, starts, stops, 3, 2))


def count_votes(corpus: Corpus, mentions: Mentions, samples: Array, labels: Sequence[str]) -> Types:
    """spaCy takes many an unfamiliar place for a person; but nobody lives *in* a person."""
    size, vocabulary = len(mentions.keys), corpus.vocabulary
    votes = np.zeros((size, len(KINDS)), np.uint8)
    kinds = np.array([_KIND_OF_LABEL.get(label, len(KINDS) - 1) for label in labels], np.int64)
    np.add.at(votes, (mentions.name[samples], kinds), 1)
    people = np.flatnonzero(votes[:, 0])
    people = people[[key.partition(" ")[0] not in TITLES for key in mentions.keys.take(people)]]
    starts = mentions.name_starts
    rows = np.sort(mentions.by_name[ranges(starts[people], starts[people + 1])])
    before = corpus.in_turns(corpus.keys_at, mentions.position[rows] - 1)
    after_in = np.isin(before, vocabulary.known(["in", "the"]))
    placed = np.bincount(mentions.name[rows], after_in, size)[people]
    place = people[placed >= np.maximum(3, 0.03 * mentions.count(people))]
    votes[place, 1] += votes[place, 0]
    votes[place, 0] = 0
    return Types(votes)
