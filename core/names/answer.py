"""A name's co-references as JSON, by the ranker or by NEER."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.build import Build
from core.errors import Mistake
from core.names import neer, ranker
from core.names.bursts import bursts_of
from core.names.candidates import Candidates
from core.names.entries import entry_for, years_of_use
from core.names.ranking import Ranking
from core.names.subject import Subject

Json = dict[str, Any]

METHODS = ("ranker", *neer.METHODS)
MOST_FROM_NEER = 50


def names_of(
    build: Build, q: str, method: str | None = None, periods: Sequence[Sequence[int]] = ()
) -> Json:
    """``periods`` are change periods that the user knows, as first and last years."""
    method = method or build.parameters.name_method
    if method not in METHODS:
        raise Mistake(f"There is no method “{method}”. Methods: {', '.join(METHODS)}.")
    subject = Subject.asked(build, q, words_too=method == "ranker")
    starts = subject.every_span[:, 0]
    bursts = bursts_of(build.corpus, starts) if len(starts) else []
    known = [(first, last) for first, last in periods]
    if not len(starts):
        entries = []
    elif method == "ranker":
        entries = Ranking(subject, ranker.shipped(), known).entries()
    else:
        entries = _by_neer(subject, known or [(b["start"], b["end"]) for b in bursts], method)
    return report(subject, entries) | {"method": method, "bursts": bursts}


def report(subject: Subject, entries: list[Json]) -> Json:
    return {
        "name": subject.label,
        "type": subject.kind,
        **years_of_use(subject.build.corpus, subject.every_span),
        "direct": [entry for entry in entries if subject.shares_a_word(entry["name"])],
        "indirect": [entry for entry in entries if not subject.shares_a_word(entry["name"])],
    }


def _by_neer(subject: Subject, periods: list[neer.Period], method: str) -> list[Json]:
    """NEER has no confidence of its own: each entry gets its share of the strongest's weight."""
    found = neer.filtered(subject, neer.find(subject, periods, method != "cooccurrence"), method)
    candidates, mentions = Candidates(subject), subject.build.mentions
    entries, shown = [], {True: 0, False: 0}
    for entry in found:
        direct = subject.shares_a_word(mentions.label[entry.name])
        shown[direct] += 1
        if shown[direct] > MOST_FROM_NEER:
            continue
        forms = sorted(entry.forms, key=lambda form: (-int(mentions.count(form)), form))
        entries.append(
            entry_for(candidates, entry.name, pooled=False)
            | {
                "forms": mentions.label.take(np.array(forms)),
                "relation": "unknown",
                "confidence": round(entry.weight / found[0].weight, 3),
                "likely": method not in ("cooccurrence", "neer"),
                "reasons": ["It stands near the name in a change period, or is a form of it."],
            }
        )
    return entries
