"""The renamings of a whole collection: screened in bulk, then confirmed by the ranker."""

from typing import Any

import numpy as np

from core.arrays import Array, blocks, distinct
from core.build import Build
from core.names import handover, ranker, spelling
from core.names.cues import entries_of
from core.names.entries import entry_for
from core.names.ranking import Ranking
from core.names.subject import Stock, Subject, rows_of
from core.names.terms import terms_of

Json = dict[str, Any]

MOST_ASKED = 600
MOST_SCREENED = 5000
MOST_ANNOUNCED = 150
LEAST_DOCUMENTS = 4
LEAST_MOVE = 0.7
LEAST_CONFIDENCE = 0.2

_ANNOUNCING = "formerly renamed rechristened nee erstwhile"


def discover_names(
    build: Build, words: bool = False, model: ranker.Model | None = None
) -> list[Json]:
    """Each ``{old, new, year, confidence, likely, relation, type, documents}``, best first.

    With ``words``, the common words and phrases that were replaced.
    """
    stock = terms_of(build) if words else build
    found: dict[frozenset[int], Json] = {}
    for name in suspects(build, stock):
        ranking = Ranking(Subject.among(build, stock, name), model or ranker.shipped())
        for choice in ranking.choices:
            if choice.confidence < LEAST_CONFIDENCE:
                break
            other = int(ranking.names[choice.members[0]])
            pair = _renaming(ranking, other, choice.confidence)
            key = frozenset(stock.forms.bare[[name, other]].tolist())
            if pair and (key not in found or _worth(pair) > _worth(found[key])):
                found[key] = pair
    return _without_repeats(sorted(found.values(), key=lambda pair: (-_worth(pair), pair["old"])))


def suspects(build: Build, stock: Stock) -> list[int]:
    """Names that fall as one in like company rises, and those beside a word like *formerly*."""
    profiles, mentions = stock.profiles, stock.mentions
    documents = mentions.documents[profiles.name]
    whole = mentions.alone[profiles.name] >= 0.2 * mentions.count(profiles.name)
    eligible = whole & (documents >= (LEAST_DOCUMENTS if build.corpus.size > 200_000 else 2))
    steps = range(1, len(profiles.months))
    if not steps or not eligible.any():
        return []
    moves = np.array([profiles.clarity_at(step) for step in steps])
    fall, rise = -moves.min(axis=0), moves.max(axis=0)
    olds, news = (
        _top(np.where(eligible & (move >= LEAST_MOVE), move + np.log(documents), 0), MOST_SCREENED)
        for move in (fall, rise)
    )
    promise = np.zeros(len(documents))
    rising = [view[news].T.tocsr() for view in profiles.views]
    for block in blocks(0, len(olds) if len(news) else 0, 500):
        rows = olds[block]
        context = np.zeros((len(rows), len(news)), np.float32)
        for view, others in zip(profiles.views, rising, strict=True):
            alike = (view[rows] @ others).toarray()
            alike[rows[:, None] == news] = 0
            alike -= alike.mean(axis=1, keepdims=True)
            context += np.minimum(alike / (alike.std(axis=1, keepdims=True) + 1e-6), 6)
        other = moves[moves[:, rows].argmin(axis=0)][:, news]
        both = handover.together(fall[rows, None], other).clip(0, 2)
        promise[rows] = (both * context).max(axis=1).clip(1e-3) * np.log(documents[rows])
    # Office-holders come and go, so a person must be announced or show more.
    promise[stock.types.votes[profiles.name].argmax(axis=1) == 0] *= 0.7
    most = int(np.clip(build.corpus.size**0.5 / 10, 50, MOST_ASKED))
    announced = _top(_announced(build, stock) * eligible, MOST_ANNOUNCED)
    names: list[int] = profiles.name[distinct(np.append(_top(promise, most), announced))].tolist()
    return names


def _announced(build: Build, stock: Stock) -> Array:
    """For each profiled name: how often it stands by a word of renaming, for its frequency."""
    corpus, mentions = build.corpus, stock.mentions
    cues = corpus.positions_of(np.flatnonzero(entries_of(corpus.vocabulary, _ANNOUNCING)))
    rows = rows_of(stock)[mentions.name[mentions.between(cues - 4, cues + 4)[0]]]
    counts = np.bincount(rows[rows >= 0], minlength=len(stock.profiles.name))
    return np.asarray(counts / np.sqrt(mentions.documents[stock.profiles.name] + 10))


def _renaming(ranking: Ranking, other: int, confidence: float) -> Json | None:
    """None if the two are only used side by side, or one is a stray misprint of the other."""
    subject, entry = ranking.subject, entry_for(ranking.candidates, other)
    if not entry["change_year"] or entry["relation"] == "concurrent":
        return None
    own = int(subject.stock.mentions.documents[subject.name])
    few, many = sorted([own, entry["documents"]])
    if entry["relation"] == "spelling" and (few < LEAST_DOCUMENTS or few < 0.05 * many):
        return None
    old, new = (subject.label, entry["name"])[:: 1 if entry["order"] == "later" else -1]
    return {
        "old": old,
        "new": new,
        "year": entry["change_year"],
        "confidence": round(confidence, 3),
        "likely": confidence >= ranker.LIKELY,
        "relation": "split" if other in ranking.parts else entry["relation"],
        "type": subject.kind,
        "documents": few,
    }


def _worth(pair: Json) -> float:
    """Of equally sure changes, new names come before new spellings, and common before rare."""
    weight = pair["documents"] / (pair["documents"] + 3)
    return float(pair["confidence"] * weight * (0.7 if pair["relation"] == "spelling" else 1))


def _without_repeats(pairs: list[Json]) -> list[Json]:
    """Drop a pair that is a better one inside longer names: *Government of Ceylon*."""
    kept: list[Json] = []
    for pair in pairs:
        old, new = (spelling.letters(pair[end]) for end in ("old", "new"))
        inner = ((spelling.letters(one["old"]), spelling.letters(one["new"])) for one in kept)
        if not any(a in old and b in new for a, b in inner):
            kept.append(pair)
    return kept


def _top(scores: Array, count: int) -> Array:
    best = np.argsort(-scores, kind="stable")[:count]
    return best[scores[best] > 0]
