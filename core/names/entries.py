"""Describe a co-reference: its relation to the name, its years, and the evidence."""

from typing import Any

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus
from core.corpus.passages import passage
from core.names import handover, spelling
from core.names.candidates import Candidates
from core.names.cues import Cue
from core.names.profiles import evidence_of, step_at

Json = dict[str, Any]

MOST_FORMS = 10
MOST_EVIDENCE = 3


def years_of_use(corpus: Corpus, spans: Array) -> Json:
    """The years of the first and last document, and those between which nine in ten fall."""
    documents = np.unique(corpus.document_at(spans[:, 0]))
    years = np.sort(corpus.catalogue.year[documents])
    years = years[years > 0].tolist()
    if not years:
        return {"documents": len(documents), "years": None, "main_years": None}
    tail = len(years) // 20
    main = [years[tail], years[-1 - tail]]
    return {"documents": len(documents), "years": [years[0], years[-1]], "main_years": main}


def entry_for(candidates: Candidates, name: int, pooled: bool = True) -> Json:
    """All but the confidence. ``order`` says whether it is the earlier or the later of the two."""
    build, profiles = candidates.build, candidates.profiles
    corpus, mentions = build.corpus, build.mentions
    spans = (
        build.forms.spans(mentions, np.array([name]))[0]
        if pooled
        else mentions.spans(mentions.of(name))
    )
    label = mentions.label[name]
    forms = [
        label,
        *(mentions.label[form] for form in build.forms.of(mentions, name) if form != name),
    ]
    evidence = evidence_of(corpus, profiles.months, spans[:, 0], np.zeros(len(spans), int), 1)
    step, direction, both = (
        v.item()
        for v in handover.best_turns(
            candidates.evidence, evidence, profiles.exposure, candidates.steps
        )
    )
    apart = (
        len(profiles.months) > 1
        and handover.lead(candidates.evidence, evidence, profiles.exposure)[0, step] * -direction
        > 0.25
    )

    met = candidates.meetings
    own = np.flatnonzero((met.name == build.forms.pool[name]) & (met.cue > Cue.APART))
    own = own[np.lexsort((met.between[own], -met.cue[own]))]
    own = own[np.sort(np.unique(corpus.document_at(met.own[own, 0]), return_index=True)[1])]
    cues = met.cue[own]
    told = own[cues >= Cue.BECOMING]

    changed = apart or (len(told) > 0 and both > 0.2)
    year = None
    if changed:
        old, new = (candidates.evidence, evidence[0])[:: 1 if direction < 0 else -1]
        step = handover.change_step(old, new, step, handover.reach(len(profiles.exposure)))
        year = int(profiles.months[step]) // 12
    quoted = [
        passage(corpus, tuple(met.own[row]), tuple(met.other[row])) for row in own[:MOST_EVIDENCE]
    ]
    return {
        "name": label,
        "forms": forms[:MOST_FORMS],
        "type": build.types.kind(name),
        "relation": _relation(candidates.subject.label, label, cues, changed),
        "order": ("later" if direction < 0 else "earlier") if changed else None,
        "change_year": year,
        **years_of_use(corpus, spans),
        "own_form": False,
        "inferred": not quoted,
        "evidence": quoted or _either_side(candidates, spans, step, direction),
    }


def reasons(features: dict[str, float], entry: Json, subject: str) -> list[str]:
    """Why a co-reference is offered, in words."""
    old, new = (subject, entry["name"])[:: -1 if entry["order"] == "earlier" else 1]
    found = []
    if features["naming cue"] + features["becoming cue"] > 0.3:
        found.append("A word such as “formerly”, “now” or “renamed” stands between the two names.")
    if features["brackets"] > 0.3:
        found.append("One stands in brackets after the other.")
    if features["acronym"]:
        found.append("One is the initials of the other.")
    if entry["change_year"] and features["handover"] > 0.4:
        found.append(
            f"Around {entry['change_year']}, “{old}” falls out of use as “{new}” comes in."
        )
    elif entry["change_year"]:
        found.append(f"From about {entry['change_year']}, “{new}” gains on “{old}”.")
    if features["context against the best"] > 0.5:
        found.append("They stand among the same words and names.")
    if features["alike to look at"] > 0.45:
        found.append("They are spelt alike, or share a rare word.")
    return found


def _relation(subject: str, other: str, cues: Array, changed: bool) -> str:
    if spelling.is_respelling(subject, other):
        return "spelling"
    if spelling.is_acronym(subject, other) or spelling.is_acronym(other, subject):
        return "concurrent"
    if not changed:
        return "concurrent" if (cues >= Cue.OR).any() else "unknown"
    return "succeeded" if (cues == Cue.SUCCESSION).sum() > (cues == Cue.NAMING).sum() else "renamed"


def _either_side(candidates: Candidates, spans: Array, step: int, direction: int) -> list[Json]:
    """Where no sentence has both names: a use of each, as near the change as there is one."""
    corpus, quoted = candidates.build.corpus, []
    for own, side in ((candidates.spans, direction), (spans, -direction))[::-direction]:
        distance = (step_at(corpus, candidates.profiles.months, own[:, 0]) - step + 0.5) * side
        quoted.append(
            passage(corpus, tuple(own[np.where(distance > 0, distance, 1e6 - distance).argmin()]))
        )
    return quoted
