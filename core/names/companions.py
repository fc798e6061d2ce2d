"""Who takes a name's place beside its closest companions.

*Rangoon* and *Burmese* seldom occur far from *Burma*. The name that stands beside them in the
documents without *Burma* is likely to be another name for it, though the two never meet.
"""

import numpy as np

from core.arrays import Array, distinct, firsts, mask_of
from core.names.handover import in_use
from core.names.profiles import step_at, thinned
from core.names.subject import Subject, rows_of

REACH = 80
MOST_COMPANIONS = 24
MOST_USES = 120


def inheritance(subject: Subject, evidence: Array) -> Array:
    """For every profiled name: the companions it takes over, each weighed by both ties."""
    corpus, stock = subject.build.corpus, subject.stock
    profiles = stock.profiles
    size, last = len(profiles.name), len(profiles.months)
    spans = thinned(subject.spans, 900)
    row, span = _near(subject, spans)
    document = corpus.document_at(spans[:, 0])
    shared = np.bincount(distinct(row << 32 | document[span]) >> 32, minlength=size)
    own = mask_of(corpus.document_at(subject.spans[:, 0]), len(corpus.sizes))
    sampled = max(firsts(document).sum(), 1) / max(own.sum(), 1)

    first, stop = in_use(evidence[None])[:, 0]
    rows = np.flatnonzero(shared)
    in_those_years = profiles.evidence[rows, stop] - profiles.evidence[rows, first]
    whole = stock.mentions.documents[profiles.name[rows]]
    if last:
        whole = whole * (in_those_years + 1) / (profiles.evidence[rows, -1] + 1)
    tie = np.minimum(shared[rows] / (whole * sampled + 2), 1)
    elsewhere = stock.mentions.documents[profiles.name[rows]] - shared[rows] / sampled
    best = np.argsort(-tie * np.log1p(elsewhere.clip(0, 10)), kind="stable")[:MOST_COMPANIONS]
    companions, tie = rows[best], tie[best]

    spans, companion = stock.forms.spans(stock.mentions, profiles.name[companions], 3 * MOST_USES)
    document = corpus.document_at(spans[:, 0])
    free = np.flatnonzero(~own[document])
    free = free[free % (np.bincount(companion[free])[companion[free]] // MOST_USES + 1) == 0]
    spans, companion, document = spans[free], companion[free], document[free]
    opens = firsts(document) | firsts(companion)
    step = step_at(corpus, profiles.months, spans[opens, 0]) + 1
    uses = np.bincount(companion[opens] * (last + 1) + step, minlength=len(best) * (last + 1))
    uses = np.cumsum(uses.reshape(len(best), last + 1), axis=1)

    row, span = _near(subject, spans)
    row, visit = np.divmod(distinct(row << 32 | (np.cumsum(opens) - 1)[span]), 1 << 32)
    pairs, beside = np.unique(row << 8 | companion[opens][visit], return_counts=True)
    row, companion = np.divmod(pairs, 1 << 8)
    heirs, heir = np.unique(row, return_inverse=True)
    first, stop = in_use(profiles.evidence[heirs])[:, heir]
    chances = np.maximum(uses[companion, stop] - uses[companion, first], beside)
    # A name that is everywhere stands beside the companion by chance.
    everywhere = stock.mentions.documents[profiles.name[row]] / len(corpus.sizes)
    taken = np.maximum(beside / (chances + 2) - everywhere, 0) * (row != companions[companion])
    return np.bincount(row, taken * tie[companion] ** 1.5, size)


def _near(subject: Subject, spans: Array) -> tuple[Array, Array]:
    """The profile row of each name near a span, and that span."""
    stock = subject.stock
    mentions = stock.mentions
    near, span = mentions.between(spans[:, 0] - REACH, spans[:, 1] + REACH)
    start, name = mentions.position[near], mentions.name[near]
    apart = (start >= spans[span, 1]) | (start + mentions.width[name] <= spans[span, 0])
    row = rows_of(stock)[name]
    keep = apart & (row >= 0)
    return row[keep], span[keep]
