"""A term's senses from how it is used: its occurrences, encoded in context and clustered."""

from functools import lru_cache

import numpy as np
from scipy.stats import rankdata

from core.arrays import Array, distinct, look_up
from core.build import Build
from core.corpus.corpus import Corpus
from core.corpus.periods import Periods
from core.senses import encoder, sampling
from core.senses.grouping import Grouping, group_uses, unit_length
from core.senses.labels import Company
from core.senses.model import Cluster, Link, Path, Senses, Unit
from core.senses.term import Term
from core.senses.topics import topics
from core.storage import mapped, whole_folder
from core.text.lexicon import Word

LEAST_USES = 15
MOST_USES = 640
MOST_PROBES = 96
REFERENCE_WORDS = 400
# Fine clusters of one path are shown as one unit if their centres are this alike.
SAME_UNIT = 0.85


class Reader:
    """Encodes spans. Each dimension is standardised over many words of the collection, so that what
    all words share does not drown what tells this word's uses apart."""

    def __init__(self, build: Build, model: str) -> None:
        self.corpus, self.encoder = build.corpus, encoder.load(model)
        folder = build.folder / f"reference-{encoder.identity(model)}"
        if not folder.is_dir():
            spread = distinct(
                np.linspace(0, len(self.corpus.words) - 1, 4 * REFERENCE_WORDS).astype(int)
            )
            words = spread[self.corpus.words[spread] > 0]
            content = words[build.lexicon.word_class[self.corpus.words[words]] >= Word.VERB]
            words = content if len(content) > LEAST_USES else words
            words = words[:: -(-len(words) // REFERENCE_WORDS)]
            vectors = self.encoder.encode(
                sampling.contexts(self.corpus, np.column_stack([words, words + 1]), 10)
            )
            with whole_folder(folder) as scratch:
                np.save(scratch / "moments.npy", [vectors.mean(axis=0), vectors.std(axis=0) + 1e-6])
        self.mean, self.spread = mapped(folder / "moments.npy")

    def read(self, spans: Array, reach: int, corpus: Corpus | None = None) -> Array:
        vectors = self.encoder.encode(sampling.contexts(corpus or self.corpus, spans, reach))
        return unit_length((vectors - self.mean) / self.spread)


reader = lru_cache(maxsize=8)(Reader)


def reach_for(uses: int) -> int:
    """The work is the same for every word: the fewer its uses, the more words of each are read."""
    return int(np.clip(9 * MOST_USES // uses, 9, 28))


def senses(term: Term, documents: Array, periods: Periods, model: str) -> Senses:
    build, corpus = term.build, term.build.corpus
    pool = sampling.candidates(build, term.spans(documents).pairs(), periods)
    spans = sampling.sample(corpus, pool, periods, MOST_USES)
    if len(spans) < LEAST_USES:
        return Senses(spans, np.empty((len(spans), 0)), [])
    reach = reach_for(len(spans))
    vectors = reader(build, model).read(spans, reach)
    month = corpus.catalogue.month[corpus.document_at(spans[:, 0])]
    voices = sampling.voices(build, spans)
    grouping = group_uses(vectors, topics([(build, spans)]), voices, month // 12)
    company, period = Company(build, spans, voices), periods.index(month)
    paths = [
        _path(company, vectors, grouping, number, period)
        for number in range(grouping.group.max() + 1)
    ]
    found = Senses(spans, vectors, paths)
    _date_paths(found, grouping, company, pool, reader(build, model), reach)
    return found


def _path(company: Company, vectors: Array, grouping: Grouping, number: int, period: Array) -> Path:
    uses = np.flatnonzero(grouping.group[grouping.fine] == number)
    terms = company.terms(uses, 15)
    units, centres = [], []
    for members in _units(vectors, grouping, number):
        clusters = [
            Cluster(int(p), dict.fromkeys(company.terms(here, 8, against=here), 1.0), here)
            for p in np.unique(period[members])
            for here in [members[period[members] == p]]
        ]
        units.append(Unit(clusters, company.terms(members, 10)))
        centres.append(unit_length(vectors[members].mean(axis=0)))
    # The most typical use is near the centre, and has the path's telling words.
    wording = company.nearness[uses] @ company.scores(uses)
    typical = rankdata(vectors[uses] @ vectors[uses].mean(axis=0)) + rankdata(wording) / 2
    return Path(
        sorted(units, key=lambda unit: (unit.first, -len(unit.uses))),
        terms,
        company.label(uses, terms),
        _links(units, np.array(centres)),
        uses[np.argsort(-typical, kind="stable")],
    )


def _units(vectors: Array, grouping: Grouping, number: int) -> list[Array]:
    """A path's fine clusters, with the most alike joined until at most four are left."""
    units = [np.flatnonzero(grouping.fine == c) for c in np.flatnonzero(grouping.group == number)]
    while len(units) > 1:
        centres = unit_length(np.array([vectors[unit].mean(axis=0) for unit in units]))
        cosines = np.triu(centres @ centres.T + 1, 1) - 1
        a, b = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[a, b] < SAME_UNIT and len(units) <= 4:
            break
        units[a] = np.union1d(units[a], units.pop(b))
    return units


def _links(units: list[Unit], centres: Array) -> list[Link]:
    """A unit that starts late splits from the likest one in use then; one that ends early merges."""
    links = []
    for index, unit in enumerate(units):
        for kind, edge in (("split", unit.first), ("merge", unit.last)):
            step = -2 if kind == "split" else 2
            hosts = [
                n
                for n, other in enumerate(units)
                if other.first <= min(edge, edge + step) and max(edge, edge + step) <= other.last
            ]
            if hosts:
                host = max(hosts, key=lambda n: centres[n] @ centres[index])
                cosine = float(centres[host] @ centres[index])
                pair = (units[host], unit) if kind == "split" else (unit, units[host])
                links.append(
                    Link(
                        *pair,
                        "split" if kind == "split" else "merge",
                        "evolved",
                        cosine,
                        True,
                        kind == "split",
                    )
                )
    return links


def _date_paths(
    found: Senses, grouping: Grouping, company: Company, pool: Array, reader: Reader, reach: int
) -> None:
    """Find the use from which each path is attested, looking beyond the sample for late ones."""
    corpus = company.build.corpus

    def years(spans: Array) -> Array:
        return corpus.catalogue.year[corpus.document_at(spans[:, 0])]

    spans, vectors = found.spans, found.vectors
    window = max(5, int(np.ptp(years(spans))) // 12)
    centres = unit_length(np.array([vectors[path.uses].mean(axis=0) for path in found.paths]))
    floors = [
        np.quantile(vectors[p.uses] @ c, 0.1) for p, c in zip(found.paths, centres, strict=True)
    ]

    def first_use(number: int) -> Array:
        """The first plain use that two more documents follow soon after."""
        cosines = vectors @ centres.T
        margin = cosines[:, number] - np.delete(cosines, number, 1).max(axis=1, initial=-1)
        own = grouping.group[(vectors @ grouping.centres.T).argmax(axis=1)] == number
        plain = spans[own & (margin > MARGIN) & (cosines[:, number] >= floors[number])]
        plain = plain if len(plain) else found.spans[found.paths[number].uses]
        plain = plain[np.argsort(plain[:, 0])]
        plain = plain[np.unique(corpus.document_at(plain[:, 0]), return_index=True)[1]]
        followed = np.flatnonzero(years(plain)[2:] - years(plain)[:-2] <= window)
        return plain[followed[0] if len(followed) else 0]

    if len(found.paths) == 1:
        found.paths[0].first_use = tuple(pool[0].tolist())
        return
    firsts = np.array([first_use(number) for number in range(len(found.paths))])
    late = np.flatnonzero(years(firsts) > years(spans).min() + window)
    unread = pool[~np.isin(pool[:, 0], spans[:, 0])]
    probes = [np.empty((0, 2), np.int64)]
    for number in late:
        earlier = unread[unread[:, 0] < firsts[number, 0]][-4000:]
        if len(earlier):
            near = Company(company.build, earlier)
            weights = look_up(company.lemmas, company.scores(found.paths[number].uses), near.lemmas)
            likely = near.nearness @ weights
            best = np.argsort(-likely, kind="stable")[: MOST_PROBES // len(late)]
            probes.append(earlier[best[likely[best] > 0]])
    if len(extra := np.unique(np.concatenate(probes), axis=0)):
        spans, vectors = (
            np.concatenate([spans, extra]),
            np.concatenate([vectors, reader.read(extra, reach)]),
        )
    for number, path in enumerate(found.paths):
        path.first_use = tuple(first_use(number).tolist())


MARGIN = 0.03
