"""The default method: two logistic regressions, with their weights in a file.

The first scores each candidate by its own features. The second gives the confidence: from that
score, from how it stands among its rivals, and from whether the candidate, asked about in its
turn, chooses the subject.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from core.arrays import Array
from core.build import Build
from core.names import doubts
from core.names.candidates import Candidates
from core.names.features import Features, features_of
from core.names.subject import Stock, Subject

FILE = Path(__file__).with_name("weights.json")
LIKELY = 0.5
MOST_ASKED_BACK = 4
LEAST_ASKED_BACK = -3.0  # a first score, in log odds
NO_SCORE = -7.0
RIVALRY = 0.7
FEWEST_STEPS = 4
LISTED_AS_TWO = 0.1


class Shortlist(NamedTuple):
    names: Array
    features: Features


@dataclass(frozen=True)
class Weights:
    features: dict[str, float]
    contest: dict[str, float]


# The weights for ``names`` and those for ``words``.
Model = dict[str, Weights]
Look = Callable[[Build, Stock, int], Shortlist]


@cache
def shipped() -> Model:
    return {kind: Weights(**own) for kind, own in orjson.loads(FILE.read_bytes()).items()}


def weights_for(subject: Subject, model: Model) -> Weights:
    return model["words" if subject.is_word else "names"]


def shortlist(candidates: Candidates) -> Shortlist:
    return Shortlist(candidates.names, features_of(candidates) if len(candidates.rows) else {})


@lru_cache(maxsize=600)
def shortlist_of(build: Build, stock: Stock, name: int) -> Shortlist:
    return shortlist(Candidates(Subject.among(build, stock, name)))


def confidence(
    subject: Subject, own: Shortlist, weights: Weights, look: Look = shortlist_of
) -> Array:
    if not len(own.names):
        return np.empty(0)
    odds = weigh(weights.contest, contest(subject, own, weights.features, look))
    if len(subject.stock.profiles.months) < FEWEST_STEPS:
        # Use over time can say nothing here, for or against, so the text is taken at its word.
        stated = own.features["stated"] > 0.3
        odds = np.where(stated, np.maximum(odds, 1), odds)
    doubted = np.any([own.features[doubt] for doubt in doubts.REASONS], axis=0)
    return np.asarray(np.where(doubted, doubts.MOST_CONFIDENCE, 1) / (1 + np.exp(-odds)))


def contest(subject: Subject, own: Shortlist, first: dict[str, float], look: Look) -> Features:
    """How each candidate stands against its rivals, and the subject against the candidate's."""
    bare = subject.stock.forms.bare
    scores = weigh(first, own.features)
    back, back_lead, asked = scores.copy(), np.zeros(len(scores)), np.zeros(len(scores))
    order, below_sibling = np.argsort(-scores, kind="stable"), np.zeros(len(scores))
    # The parts of a split each keep some of the name, come in as it goes, and are listed together.
    part = own.features["later"] * own.features["apart in time, alike to look at"] > 0.3
    for index in order[:MOST_ASKED_BACK].tolist():
        if subject.name is None or scores[index] < LEAST_ASKED_BACK:
            break
        theirs = look(subject.build, subject.stock, int(own.names[index]))
        asked[index], back[index], back_lead[index] = 1, NO_SCORE, -4
        if len(same := np.flatnonzero(bare[theirs.names] == bare[subject.name])):
            their_scores = weigh(first, theirs.features)
            best = same[their_scores[same].argmax()]
            back[index] = their_scores[best]
            back_lead[index] = _leads(theirs, their_scores, bare)[best]
            listed = theirs.features["listed together, for their size"] > LISTED_AS_TWO
            siblings = part & np.isin(own.names, theirs.names[listed])
            if part[index] and back_lead[index] > 0 and siblings.any():
                below_sibling[index] = max(scores[siblings].max() - scores[index], 0)
    # A rival that has a better partner of its own is less of a rival.
    lead = _leads(own, scores + RIVALRY * back_lead.clip(-4, 0), bare)
    # One part of a split is as sure as the other.
    lead, scores = np.where(below_sibling > 0, 0, lead), scores + below_sibling
    return {
        "score": scores,
        "lead over the best rival": lead.clip(0, 4),
        "behind the best rival": (-lead).clip(0, 4),
        "asked back": asked,
        "higher score when asked back": (back - scores).clip(-4, 4),
        "lead when asked back": back_lead.clip(0, 4),
        "behind when asked back": (-back_lead).clip(0, 4),
    }


def weigh(weights: dict[str, float], features: Features) -> Array:
    values = np.array(list(features.values()), np.float64)
    return np.asarray(weights["bias"] + np.array([weights.get(f, 0) for f in features]) @ values)


def regress(
    queries: Sequence[Features], right: Array, weights: Array, strength: float
) -> dict[str, float]:
    """Fit one regression to the candidates of some queries, laid end to end."""
    from sklearn.linear_model import LogisticRegression

    names = [name for name in max(queries, key=len) if name != "later"]
    blocks = [
        np.array([own.get(name, blank) for name in names]).T
        for own in queries
        for blank in [np.zeros(len(next(iter(own.values()))))]
    ]
    model = LogisticRegression(C=strength, solver="newton-cholesky")
    model.fit(np.concatenate(blocks).astype(np.float64), right, weights)
    learned = zip(["bias", *names], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 3) for name, weight in learned}


def _leads(own: Shortlist, scores: Array, bare: Array) -> Array:
    """A name has one successor and one predecessor, as a rule. So a candidate's rivals are the
    other things on its side of time, and not the subject's initials or spellings."""
    side, family = own.features["later"], bare[own.names]
    rivals = (side[:, None] == side) & (family[:, None] != family)
    rivals &= (own.features["acronym"] == 0) & (own.features["respelt, alike in context"] < 0.3)
    return np.asarray(scores - np.where(rivals, scores, NO_SCORE).max(axis=1))
