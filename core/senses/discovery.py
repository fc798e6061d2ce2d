"""The words of a collection that changed most.

Three sieves, each finer and dearer than the last: the company of every common word; a few encoded
uses of some hundreds; and the full answer for some dozens.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.arrays import Array, scramble
from core.build import Build
from core.corpus.periods import Periods
from core.senses import sampling
from core.senses.answer import senses_of
from core.senses.reader import reader
from core.senses.screening import screen
from core.senses.summary import story_of

Json = dict[str, Any]

PERIODS = 14
SCREENED = 450
GLIMPSE = 20
CONFIRMED = 60
# The least share of uses that the rising sense must reach, beyond doubt.
LEAST_REACHED = 0.15


def discover_words(
    build: Build, encoder: str, answer: Callable[[str], Json] | None = None, most: int = CONFIRMED
) -> list[Json]:
    """Best first. ``answer`` gives a term's full answer by usage; a caller may cache those."""
    found = []
    for term in shortlist(build, encoder, most):
        full = answer(term) if answer else senses_of(build, q=term, encoder=encoder)
        if entry := entry_of(full):
            found.append(entry)
    return sorted(found, key=lambda entry: (-entry["score"], entry["term"]))


def shortlist(build: Build, encoder: str, most: int = CONFIRMED) -> list[str]:
    """The words that deserve a full answer, the likeliest first."""
    catalogue = build.corpus.catalogue
    months = catalogue.month[catalogue.month > 0]
    if not len(months):
        return []
    periods = Periods.covering(months, catalogue.dated_by_month, None, PERIODS)
    wanted = SCREENED * most // CONFIRMED
    scores: dict[str, float] = {}
    for suspect in screen(build, periods, 2 * wanted):
        sides = [_in_prose(build, positions) for positions in (suspect.before, suspect.after)]
        if min(map(len, sides)) >= GLIMPSE // 2 and len(scores) < wanted:
            before, after = (reader(build, encoder).read(spans, 7) for spans in sides)
            scores[build.corpus.vocabulary.keys[suspect.key]] = _distance(before, after)
    return sorted(scores, key=lambda term: -scores[term])[:most]


def entry_of(answer: Json) -> Json | None:
    """What the list shows of a full answer, if that finds a change."""
    story = story_of(answer) if answer["change"]["changed"] else None
    if story is None or story["rising"]["low"][story["peak"]] < LEAST_REACHED:
        return None
    old, rising, peak = story["first"], story["rising"], story["peak"]
    if old is rising:
        others = (path for path in answer["paths"] if path is not rising)
        old = max(
            others, key=lambda path: path["shares"][story["opening"][0]] - path["shares"][peak]
        )
    shown = ("id", "label", "first_year", "shares")
    return {
        "term": answer["term"],
        "score": answer["change"]["score"],
        "year": answer["change"]["year"],
        "summary": answer["summary"],
        "periods": [{key: p[key] for key in ("start", "end", "label")} for p in answer["periods"]],
        "old": {key: old[key] for key in shown},
        "new": {key: rising[key] for key in shown},
    }


def _distance(one: Array, other: Array) -> float:
    """The cosine distance between two means of few vectors, without what chance adds to it.

    For that, each mean's length is taken from the products of different vectors only.
    """
    own = [max(((v @ v.T).sum() - len(v)) / (len(v) * (len(v) - 1)), 0.05) for v in (one, other)]
    return 1 - float(one.mean(axis=0) @ other.mean(axis=0) / np.sqrt(np.prod(own)))


def _in_prose(build: Build, positions: Array) -> Array:
    readable = sampling.in_running_text(build, build.corpus.around(positions, positions + 1, 12))
    positions = positions[readable & (readable.mean() > 0.5)]
    positions = positions[np.argsort(scramble(positions))[:GLIMPSE]]
    return np.column_stack([positions, positions + 1])
