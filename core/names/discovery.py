"""The renamings of a whole collection: screened in bulk, then confirmed by the ranker."""

import re
from typing import Any

import numpy as np

from core.arrays import Array, blocks, distinct
from core.build import Build
from core.names import handover, ranker, spelling
from core.names.cues import entries_of
from core.names.entries import entry_for
from core.names.profiles import Profiles
from core.names.ranking import Ranking
from core.names.subject import Stock, Subject, rows_of
from core.names.terms import terms_of
from core.names.titles import TITLES
from core.names.types import KINDS

Json = dict[str, Any]

MOST_ASKED = 650
MOST_SCREENED = 4000
MOST_ANNOUNCED = 150
HEIRS = 200
SHARES = (0.11, 0.5, 0.22, 0.02, 0.15)  # of the names asked about, for each of KINDS
LEAST_DOCUMENTS = 4
LEAST_MOVE = 0.7
LEAST_CONFIDENCE = 0.2

_OF_A_PLACE = re.compile(rf"(?:\w+ )?(?:government|{'|'.join(sorted(TITLES))})s? of ")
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


def suspects(build: Build, stock: Stock, most: float = MOST_ASKED) -> list[int]:
    """Names that fall as one in like company rises, and those beside a word like *formerly*."""
    profiles, mentions = stock.profiles, stock.mentions
    documents = mentions.documents[profiles.name]
    whole = mentions.alone[profiles.name] >= 0.2 * mentions.count(profiles.name)
    # *Government of Ceylon* changes only because *Ceylon* does.
    whole &= np.array([not _OF_A_PLACE.match(k) for k in mentions.keys.take(profiles.name)], bool)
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
    if len(olds) and len(news):
        promise[olds] = _promise(profiles, olds, news, moves).clip(1e-3)
    # Each kind has its own places on the list, or conferences and office-holders would take all.
    kind = stock.types.votes[profiles.name].argmax(axis=1)
    shares = SHARES if stock is build else np.bincount(kind, minlength=len(KINDS)) / len(kind)
    picks = [
        _top(promise * (kind == number), int(most * share)) for number, share in enumerate(shares)
    ]
    picks.append(_top(_announced(build, stock) * eligible, MOST_ANNOUNCED))
    names: list[int] = profiles.name[distinct(np.concatenate(picks))].tolist()
    return names


def _promise(profiles: Profiles, olds: Array, news: Array, moves: Array) -> Array:
    """For each falling name, a rough score of its best heir, from what the profiles hold."""
    exposure, scores = profiles.exposure, np.zeros((len(olds), len(news)), np.float32)
    for view, weight in zip(profiles.views, (3, 2, 4), strict=True):
        rising = view[news].T.tocsr()
        alike = np.vstack([(view[olds[b]] @ rising).toarray() for b in blocks(0, len(olds), 500)])
        alike[olds[:, None] == news] = 0
        best = np.sqrt(alike.max(axis=1, keepdims=True) * alike.max(axis=0)) + 1e-3
        scores += weight * alike / best
    old, new = (handover.past(profiles.evidence[rows], exposure) for rows in (olds, news))
    sizes = np.log(profiles.evidence[:, -1] + 1)
    first, stop = handover.in_use(profiles.evidence) / len(exposure)
    rises, found = moves[:, news], np.zeros(len(olds))
    for index, row in enumerate(olds.tolist()):
        heirs = np.argpartition(-scores[index], min(HEIRS, len(news) - 1))[:HEIRS]
        both = np.minimum(-moves[:, row, None], rises[:, heirs]).clip(0, 3)
        timely = (0.7 * both + 3 * (old[index, 1:-1, None] - new[heirs, 1:-1].T)).max(axis=0)
        rarer = np.minimum(sizes[row], sizes[news[heirs]]).clip(0, 4)
        lasting = stop[news[heirs]] - first[row]
        found[index] = (scores[index, heirs] + timely + 0.5 * rarer + 3 * lasting).max()
    return found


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
    """Of equally sure changes, those of common, short names come first, and respellings last.

    Long names are mostly of meetings and programmes, which follow one another.
    """
    weight = pair["documents"] / (pair["documents"] + 2) * 0.96 ** len(pair["old"].split())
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
