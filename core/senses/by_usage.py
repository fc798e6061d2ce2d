"""A term's senses from how it is used: its occurrences, encoded in context and clustered."""

from functools import partial

import numpy as np

from core.arrays import Array
from core.corpus.periods import Periods
from core.senses import sampling, sorting
from core.senses.contrast import Uses
from core.senses.dating import Dating, only_first_use
from core.senses.grouping import group_uses
from core.senses.labels import Company
from core.senses.model import Path, Senses
from core.senses.reader import reader
from core.senses.shades import units_of
from core.senses.term import Term
from core.senses.wording import wording

LEAST_USES = 15
MOST_USES = 640


def reach_for(uses: int) -> int:
    """The work is the same for every word: the fewer its uses, the more words of each are read."""
    return int(np.clip(9 * MOST_USES // uses, 9, 28))


def senses(term: Term, documents: Array, strata: Periods, periods: Periods, model: str) -> Senses:
    """The sample is even over ``strata``, so the ``periods`` shown do not change the senses."""
    build = term.build
    pool = sampling.candidates(build, term.spans(documents).pairs(), strata)
    spans, voices = sampling.sample(build, pool, strata, MOST_USES)
    if len(spans) < LEAST_USES:
        return Senses(spans, np.empty((len(spans), 0)), [])
    reach, months = reach_for(len(spans)), sampling.months_of(build.corpus, spans)
    own = reader(build, model)
    uses = Uses(own.read(spans, reach), wording(build, spans), voices, months, own.stretch)
    blind, company = group_uses(uses), Company(build, spans, voices)
    if blind.shape[1] == 1:
        path = _path(uses, blind[:, 0], np.ones(len(spans)), company, periods.index(months))
        path.first_use = tuple(only_first_use(company, pool).tolist())
        return Senses(spans, uses.vectors, [path], blind, company)

    sorter, chances = sorting.learn(uses, blind, model, reach)
    dating = Dating(company, blind, chances)
    firsts = dating.first_uses(pool, partial(sorting.chances, build, sorter))
    groups = dating.without_anachronisms(firsts)
    paths = []
    for group, sureness, first in zip(groups.T, chances.T, firsts.tolist(), strict=True):
        paths.append(_path(uses, group, sureness, company, periods.index(months)))
        paths[-1].first_use = tuple(first)
    sorter |= {
        "starts": spans[:, 0].tolist(),
        "paths": groups.argmax(axis=1).tolist(),
        "confidence": (chances * groups).sum(axis=1).astype(float).round(3).tolist(),
        "first_years": (sampling.months_of(build.corpus, firsts) // 12).tolist(),
    }
    return Senses(spans, uses.vectors, paths, blind, company, sorter)


def _path(uses: Uses, group: Array, chances: Array, company: Company, period: Array) -> Path:
    """The most typical use is near the centre, is plain, and has the path's telling words."""
    rows = np.flatnonzero(group)
    terms, vectors = company.terms(rows, 15), uses.vectors[rows]
    merits = (
        vectors @ vectors.mean(axis=0),
        chances[rows],
        company.nearness[rows] @ company.scores(rows),
    )
    ranks = sum(np.searchsorted(np.sort(merit), merit) for merit in merits)
    typical = rows[np.argsort(-ranks, kind="stable")]
    units, links = units_of(uses, group, company, period)
    return Path(units, terms, company.label(rows, terms), links, typical)
