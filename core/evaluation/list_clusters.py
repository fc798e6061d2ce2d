"""How many terms have a cluster from lists, and whether the clusters are senses."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import log
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array, distinct
from core.build import Build
from core.errors import Mistake
from core.evaluation.nltk_data import reading
from core.parameters import PRESETS
from core.senses import by_lists
from core.senses.catalogue import cluster_all, list_periods
from core.senses.graphs import usable
from core.senses.local import term_lists

MEMBERS = 4
LEAST_SIMILARITY = 0.25


class Coverage(NamedTuple):
    terms: int  # estimated from the sample
    error: int  # half the width of its 95% interval
    clusters: list[list[str]]  # one of each sampled term that has any


def dated_setting(build: Build) -> by_lists.Setting:
    documents = build.corpus.catalogue.month > 0
    periods = list_periods(build.corpus, documents, build.parameters)
    if periods is None:
        raise Mistake("This needs dated documents.")
    return by_lists.setting_of(build, documents, periods, build.parameters)


def listed_terms(build: Build, least_documents: int) -> Array:
    """The nouns and two-word phrases that stand in the lists of so many documents."""
    lists, parameters = build.lists, build.parameters
    items = usable(lists, parameters)
    terms = np.array([lists.phrase[items], lists.head[items]], np.int64)
    pairs = distinct((terms << 32 | lists.document[items]).ravel())
    return np.flatnonzero(np.bincount(pairs >> 32) >= least_documents)


def coverage(build: Build, sample: int, seed: int = 0) -> Coverage:
    """The terms that have a cluster, local or global. Local ones are made on request, so a
    sample of the terms is asked."""
    chance, setting = random.Random(seed), dated_setting(build)
    terms = listed_terms(build, 2).tolist()
    asked, found = chance.sample(terms, min(sample, len(terms))), []
    for term in asked:
        own = term_lists(build.lists, build.parameters, term, setting.documents)
        if clusters := by_lists.clusters_of(build, own, setting):
            found.append(list(chance.choice(clusters).terms))
    share = len(found) / max(len(asked), 1)
    variance = share * (1 - share) * (1 / max(len(asked), 1) - 1 / max(len(terms), 1))
    return Coverage(round(share * len(terms)), round(1.96 * variance**0.5 * len(terms)), found)


def global_clusters(build: Build, preset: str) -> list[list[str]]:
    found = cluster_all(build.corpus, build.lists, PRESETS[preset])
    return [build.lists.terms.take(found.members(n)) for n in range(len(found.period))]


def scrambled(clusters: Sequence[Sequence[str]], seed: int = 0) -> Iterator[list[str]]:
    """The control: clusters of the same sizes, drawn at random from the same terms."""
    chance, terms = random.Random(seed), sorted({term for terms in clusters for term in terms})
    return (chance.sample(terms, len(cluster)) for cluster in clusters)


class WordNet:
    """Lin's similarity between noun senses, with information content from the Brown corpus."""

    def __init__(self) -> None:
        with reading("wordnet", "wordnet_ic", "omw-1.4"):
            from nltk.corpus import wordnet, wordnet_ic

            self.counts = wordnet_ic.ic("ic-brown-add1.dat")["n"]
            self.senses = cache(lambda term: wordnet.synsets(term.replace(" ", "_"), "n"))
            self.senses("sense")
        self.ancestors = cache(self._ancestors)

    def precision(self, clusters: Sequence[Sequence[str]], seed: int = 0) -> tuple[int, int]:
        """How many clusters match a sense, of those with two WordNet terms (Tahmasebi 5.3.1).

        Up to four terms are drawn. A sense of one of them must be like the *others*, on average:
        were a term's likeness to its own sense counted, every cluster would pass.
        """
        chance = random.Random(seed)
        known = ([term for term in cluster if self.senses(term)] for cluster in clusters)
        drawn = [chance.sample(t, min(MEMBERS, len(t))) for t in known if len(t) > 1]
        return sum(map(self._matches, drawn)), len(drawn)

    def lin(self, a: Any, b: Any) -> float:
        one, other = self.ancestors(a), self.ancestors(b)
        shared = max((one[offset] for offset in one.keys() & other.keys()), default=0.0)
        return 2 * shared / max(one[a.offset()] + other[b.offset()], 1e-9)

    def _matches(self, terms: list[str]) -> bool:
        def likeness(sense: Any, term: str) -> float:
            return max(self.lin(*pair) for pair in product([sense], self.senses(term)))

        return any(
            np.mean([likeness(sense, other) for other in terms if other != term]) > LEAST_SIMILARITY
            for term in terms
            for sense in self.senses(term)
        )

    def _ancestors(self, sense: Any) -> dict[int, float]:
        """The information content of a sense and of each that subsumes it."""
        offsets = {above.offset() for path in sense.hypernym_paths() for above in path}
        return {n: -log(max(self.counts[n], 1) / self.counts[0]) for n in offsets}
