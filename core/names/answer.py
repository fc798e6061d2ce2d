"""A name's co-references as JSON, by the ranker or by NEER."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.build import Build
from core.names import neer, ranker
from core.names.bursts import bursts_of
from core.names.candidates import Candidates
from core.names.entries import entry_for, reasons, years_of_use
from core.names.features import Features, features_of
from core.names.subject import Subject, own_words

Json = dict[str, Any]

METHODS = ("ranker", *neer.METHODS)
MOST_WEAK = 6
MOST_OWN_FORMS = 6
MOST_FROM_NEER = 50
LEAST_SHOWN = 0.005


def names_of(
    build: Build, q: str, method: str | None = None, periods: Sequence[Sequence[int]] = ()
) -> Json:
    """``periods`` are change periods that the user knows, as first and last years."""
    subject, method = Subject(build, q), method or build.parameters.name_method
    bursts = bursts_of(build.corpus, subject.spans[:, 0]) if len(subject.spans) else []
    known = [(first, last) for first, last in periods]
    if not len(subject.spans):
        entries = []
    elif method == "ranker":
        entries = Ranking(subject, known).entries(ranker.shipped())
    else:
        entries = _by_neer(subject, known or [(b["start"], b["end"]) for b in bursts], method)
    return report(subject, entries) | {"method": method, "bursts": bursts}


def report(subject: Subject, entries: list[Json]) -> Json:
    own = subject.name
    return {
        "name": subject.label,
        "type": None if own is None else subject.build.types.kind(own),
        **years_of_use(subject.build.corpus, subject.spans),
        "direct": [entry for entry in entries if subject.shares_a_word(entry["name"])],
        "indirect": [entry for entry in entries if not subject.shares_a_word(entry["name"])],
    }


class Ranking:
    def __init__(self, subject: Subject, periods: Sequence[neer.Period] = ()) -> None:
        self.subject, self.build = subject, subject.build
        self.candidates = Candidates(subject, periods)
        self.features: Features = features_of(self.candidates) if len(self.candidates.rows) else {}

    def entries(self, weights: ranker.Weights) -> list[Json]:
        """Other names, best first; then, among the likely ones, the name's own longer forms."""
        confidence = weights.confidence(self.features) if self.features else np.empty(0)
        entries: list[Json] = []
        seen: set[tuple[int, bool]] = set()
        weak = {True: 0, False: 0}
        for index in np.argsort(-confidence, kind="stable").tolist():
            name, sure = int(self.candidates.names[index]), float(confidence[index])
            likely = sure >= ranker.LIKELY
            direct = self.subject.shares_a_word(self.candidates.labels[index])
            # Forms of one name count once, unless one came before the subject and one after it.
            group, later = int(self.build.forms.bare[name]), bool(self.features["later"][index])
            repeats = (group, later) in seen or (not likely and (group, not later) in seen)
            room = MOST_WEAK if sure >= LEAST_SHOWN else 0 if direct else 3
            if repeats or (not likely and weak[direct] >= room):
                continue
            seen.add((group, later))
            weak[direct] += not likely
            entry = entry_for(self.candidates, name) | {
                "confidence": round(sure, 3),
                "likely": likely,
            }
            own = {feature: float(values[index]) for feature, values in self.features.items()}
            if sure < 0.1 and entry["relation"] != "spelling":
                entry["relation"] = "unknown"
            entries.append(entry | {"reasons": reasons(own, entry, self.subject.label)})
        _mark_splits(entries)
        likely_count = sum(entry["likely"] for entry in entries)
        return [*entries[:likely_count], *self._own_forms(), *entries[likely_count:]]

    def _own_forms(self) -> list[Json]:
        own, mentions = self.subject.name, self.build.mentions
        forms = [] if own is None else [f for f in self.build.forms.of(mentions, own) if f != own]
        why = ["It is the same name, with or without a title, given name or style of state."]
        fixed = {
            "relation": "concurrent",
            "order": None,
            "change_year": None,
            "inferred": False,
            "own_form": True,
        }
        return [
            entry_for(self.candidates, form, pooled=False)
            | fixed
            | {
                "forms": [mentions.label[form]],
                "confidence": ranker.LIKELY,
                "likely": True,
                "reasons": why,
            }
            for form in forms[:MOST_OWN_FORMS]
        ]


def _mark_splits(entries: list[Json]) -> None:
    """Unlike names that follow at the same time, and both stay in use, are the parts of a split."""
    later = [
        e for e in entries if e["likely"] and e["order"] == "later" and e["relation"] != "spelling"
    ]
    for entry in later:
        for other in later:
            at_once = abs(entry["change_year"] - other["change_year"]) <= 2
            alike = set(own_words(entry["name"])) & set(own_words(other["name"])) - {"republic"}
            if (
                other is not entry
                and at_once
                and not alike
                and not (entry["name"].isupper() or other["name"].isupper())
            ):
                entry["relation"] = "split"


def _by_neer(subject: Subject, periods: list[neer.Period], method: str) -> list[Json]:
    """NEER has no confidence of its own: each entry gets its share of the strongest one's weight."""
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
