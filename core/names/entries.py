"""Describe a co-reference: its relation to the name, its years, and the evidence."""

from typing import Any

import numpy as np

from core.arrays import Array, distinct
from core.corpus.corpus import Corpus
from core.corpus.passages import passage
from core.names import handover, spelling
from core.names.candidates import Candidates, evidence_for
from core.names.cues import Cue
from core.names.doubts import REASONS
from core.names.profiles import evidence_of, step_at
from core.names.subject import own_words

Json = dict[str, Any]

MOST_FORMS = 10
MOST_EVIDENCE = 3

_ORDERS = {1: "later", -1: "earlier", 0: None}


def years_of_use(corpus: Corpus, spans: Array) -> Json:
    """The years of the first and last document, and those between which nine in ten fall."""
    documents = distinct(corpus.document_at(spans[:, 0]))
    years = np.sort(corpus.catalogue.year[documents])
    years = years[years > 0].tolist()
    if not years:
        return {"documents": len(documents), "years": None, "main_years": None}
    tail = len(years) // 20
    main = [years[tail], years[-1 - tail]]
    return {"documents": len(documents), "years": [years[0], years[-1]], "main_years": main}


def entry_for(candidates: Candidates, name: int, pooled: bool = True) -> Json:
    """All but the confidence. ``order`` says whether it is the earlier or the later of the two."""
    corpus, stock, profiles = candidates.build.corpus, candidates.stock, candidates.profiles
    other = candidates.subject.other(name)
    if pooled:
        spans, evidence = other.every_span, evidence_for(other)
    else:
        spans = stock.mentions.spans(stock.mentions.of(name))
        evidence = evidence_of(corpus, profiles.months, spans[:, 0], 0 * spans[:, 0], 1)[0]
    step, direction, both = _turn(candidates, evidence, candidates.steps)

    met = candidates.meetings
    own = np.flatnonzero((met.name == stock.forms.pool[name]) & (met.cue > Cue.APART))
    own = own[np.lexsort((met.between[own], -met.cue[own]))]
    own = own[np.sort(np.unique(corpus.document_at(met.own[own, 0]), return_index=True)[1])]
    cues, said = met.cue[own], int(np.sign(met.later[own].sum()))

    order, year = 0, None
    old, new = (candidates.evidence, evidence)[::-direction]
    moves = len(candidates.steps) and handover.gives_way(old, new, profiles.exposure, step)
    if (moves and (said != direction or both > 0.5)) or (said == -direction and both > 0.2):
        order, year = -direction, _year(candidates, evidence, step, direction)
    elif said:
        # Use does not show the change, so it is dated by the first text that states it.
        years = corpus.catalogue.year[corpus.document_at(met.own[own[met.later[own] != 0], 0])]
        order, year = said, min(years[years > 0].tolist(), default=None)
    quoted = [
        passage(corpus, tuple(met.own[row]), tuple(met.other[row])) for row in own[:MOST_EVIDENCE]
    ]
    forms = stock.mentions.label.take(np.array(stock.forms.of(stock.mentions, name)[:MOST_FORMS]))
    return {
        "name": other.label,
        "forms": list(dict.fromkeys([other.label, *forms]))[:MOST_FORMS],
        "type": other.kind,
        "relation": _relation(candidates.subject.label, other.label, cues, bool(order)),
        "order": _ORDERS[order],
        "change_year": year,
        "first_change": None,
        **years_of_use(corpus, spans),
        "own_form": False,
        "inferred": not quoted,
        "evidence": quoted or _either_side(candidates, spans, step, direction),
    }


def first_change(candidates: Candidates, name: int) -> Json | None:
    """Where a name went and came back: the earlier handover, and the form that it had then."""
    subject, exposure = candidates.subject, candidates.profiles.exposure
    step, direction, _ = _turn(candidates, evidence_for(subject.other(name)), candidates.steps)
    steps = candidates.steps[candidates.steps < step - 1]
    for form in dict.fromkeys([int(candidates.stock.forms.bare[name]), name]) if len(steps) else ():
        evidence = evidence_for(subject.other(form))
        plain = np.minimum(
            handover.clarity(candidates.evidence, exposure, steps) * -direction,
            handover.clarity(evidence, exposure, steps) * direction,
        )
        if plain.max() >= handover.RETURN:
            year = _year(candidates, evidence, int(steps[plain.argmax()]), -direction)
            return {"name": subject.other(form).label, "order": _ORDERS[direction], "year": year}
    return None


def _turn(candidates: Candidates, evidence: Array, steps: Array) -> tuple[int, int, float]:
    exposure = candidates.profiles.exposure
    step, direction, both = handover.best_turns(
        candidates.evidence, evidence[None], exposure, steps
    )
    return step.item(), direction.item(), both.item()


def _year(candidates: Candidates, evidence: Array, step: int, direction: int) -> int:
    old, new = (candidates.evidence, evidence)[::-direction]
    profiles = candidates.profiles
    step = handover.change_step(old, new, profiles.exposure, step)
    year = int(profiles.months[step]) // 12
    nearest = (min(max(year, first), last) for first, last in candidates.periods)
    return min(nearest, key=lambda known: abs(known - year), default=year)


def reasons(features: dict[str, float], entry: Json, subject: str) -> list[str]:
    """Why a co-reference is offered, in words."""
    old, new = (subject, entry["name"])[:: -1 if entry["order"] == "earlier" else 1]
    found = []
    if features["stated"] + features["looser cue"] > 0.3:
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
    if features["companions against the best"] > 0.6:
        found.append("Names or words that seldom stand far from one also stand beside the other.")
    if features["alike to look at"] > 0.45:
        found.append("They are spelt alike, or share a rare word.")
    return found + [reason for doubt, reason in REASONS.items() if features[doubt]]


def _relation(subject: str, other: str, cues: Array, changed: bool) -> str:
    if spelling.is_respelling(subject, other) and not spelling.is_derived(subject, other):
        return "spelling"
    shortened = subject.isupper() != other.isupper() and (cues == Cue.BRACKET).sum() > 1
    reordered = sorted(own_words(subject)) == sorted(own_words(other))
    if (
        shortened
        or reordered
        or spelling.is_acronym(subject, other)
        or spelling.is_acronym(other, subject)
    ):
        return "concurrent"
    if not changed:
        return "concurrent" if (cues >= Cue.OR).any() else "unknown"
    return "succeeded" if (cues == Cue.SUCCESSION).sum() > (cues >= Cue.NAMING).sum() else "renamed"


def _either_side(candidates: Candidates, spans: Array, step: int, direction: int) -> list[Json]:
    """Where no sentence has both names: a use of each, as near the change as there is one."""
    corpus, quoted = candidates.build.corpus, []
    for own, side in ((candidates.spans, direction), (spans, -direction))[::-direction]:
        distance = (step_at(corpus, candidates.profiles.months, own[:, 0]) - step + 0.5) * side
        quoted.append(
            passage(corpus, tuple(own[np.where(distance > 0, distance, 1e6 - distance).argmin()]))
        )
    return quoted
