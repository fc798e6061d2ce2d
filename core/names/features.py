"""The features that the ranker weighs, one value for each candidate."""

import numpy as np

from core.arrays import Array
from core.names import handover, spelling
from core.names.candidates import Candidates
from core.names.cues import Cue
from core.names.doubts import doubts
from core.names.kinds import kinds
from core.names.profiles import VIEWS
from core.names.subject import own_words
from core.names.titles import untitled

Features = dict[str, Array]

STRAY_SHARE = 0.1

_LOOSER = [Cue.BECOMING, Cue.SUCCESSION, Cue.NAMING]


def features_of(candidates: Candidates) -> Features:
    found = _time(candidates) | _cues(candidates) | _looks(candidates) | kinds(candidates)
    rare = candidates.profiles.evidence[candidates.rows, -1] < STRAY_SHARE * candidates.evidence[-1]
    found["stray spelling"] = rare & (found["respelt"] > 0) & (found["difference in height"] > 1)
    found |= _contexts(candidates, found["stray spelling"])
    told = np.minimum(found["stated"] + found["looser cue"], 1)
    moves = np.clip(found["handover"], 0, 2)
    look = found["alike to look at"] * (1 - found["one is derived from the other"])
    look *= 1 - 0.5 * found["one inside the other"]
    apart = np.clip(found["separation in time"], 0, 1)
    context, heir = found["context against the best"], found["companions against the best"]
    found["handover, with its companions"] = moves * heir
    found["handover, with the same neighbours"] = moves * found["neighbours against the best"] ** 2
    found["handover, with a cue"] = moves * told
    found["apart in time, alike to look at"] = apart * look
    found["apart in time, with its companions"] = apart * heir
    found["alike to look at and in slots"] = look * found["slots against the best"]
    found["alike to look at, with its companions"] = look * heir**0.5
    found["respelt, alike in context"] = found["respelt"] * context
    found["respelt, and far rarer"] = found["respelt"] * found["difference in height"]
    found["alike to look at, and listed together"] = look * found["listed together"]
    found |= doubts(candidates, found)
    return {name: np.asarray(values, np.float32) for name, values in found.items()}


def _time(c: Candidates) -> Features:
    exposure, others = c.profiles.exposure, c.profiles.evidence[c.rows]
    (step, direction, both), each = c.turn, np.arange(len(c.rows))
    own = handover.shift(c.evidence, exposure, step, len(exposure)).ratio
    other = handover.shift(others, exposure, step, len(exposure)).ratio[each, each]
    heights = handover.height(others, exposure) / handover.height(c.evidence, exposure)
    (first, stop), mine = handover.in_use(others), handover.in_use(c.evidence[None])
    return {
        # One battle or summit follows another; a thing that is renamed was there, and stays.
        "years that the two span": (np.maximum(stop, mine[1]) - np.minimum(first, mine[0]))
        / len(exposure),
        "later": direction < 0,
        "handover": both,
        "separation in time": handover.lead(c.evidence, others, exposure)[each, step] * -direction,
        "lasting fall and rise": np.minimum(own * direction, other * -direction).clip(-1, 3.5),
        "difference in frequency": np.abs(np.log((others[:, -1] + 1) / (c.evidence[-1] + 1))),
        "difference in height": np.abs(np.log(heights)),
    }


def _contexts(c: Candidates, stray: Array) -> Features:
    """A stray misprint of the subject has its very contexts, and is no measure for the rest."""

    def against_the_best(values: Array, floor: float = 1e-3) -> Array:
        return np.clip(values / (values[~stray].max(initial=0) + floor), 0, 1)

    overall, across = c.likeness[:, c.rows], c.likeness_across_turn
    found = {
        f"{view} against the best": against_the_best(overall[index] + across[index])
        for index, view in enumerate(VIEWS)
    }
    found["context against the best"] = np.prod(list(found.values()), axis=0) ** 0.6
    for index, view in enumerate(VIEWS):
        found[f"{view} over all years"] = against_the_best(overall[index])
    found["neighbours against the best"] = against_the_best(across[-1])
    found["likeness of neighbours"] = np.sqrt(across[-1])
    found["companions against the best"] = against_the_best(c.inheritance[c.rows], 0.02)
    return found


def _cues(c: Candidates) -> Features:
    cues = c.cue_documents[c.rows].astype(float)
    met = cues[:, Cue.LISTED :].sum(axis=1)
    documents = c.stock.mentions.documents[c.names]
    rarer = np.minimum(documents, len(c.spans)) + 3
    # Names that meet often will meet across a cue by chance.
    beyond_chance = np.log1p(np.maximum(cues - 0.03 * met[:, None], 0))
    stated = np.flatnonzero(c.meetings.later)
    said = (c.meetings.name[stated] == c.names[:, None]) @ c.meetings.later[stated]
    return {
        "stated": np.log1p(np.maximum(cues[:, Cue.STATED] - 0.01 * met, 0)).clip(0, 1.5),
        "stated in the order of time": np.sign(said * -c.turn[1] if len(c.steps) > 2 else said**2),
        "looser cue": beyond_chance[:, _LOOSER].sum(axis=1).clip(0, 1.5),
        "brackets": beyond_chance[:, Cue.BRACKET].clip(0, 2),
        "or": beyond_chance[:, Cue.OR].clip(0, 1.5),
        "share of meetings with a cue": cues[:, Cue.BECOMING :].sum(axis=1) / (met + 2),
        "listed together": np.log1p(cues[:, Cue.LISTED]),
        "listed together, for their size": np.sqrt(cues[:, Cue.LISTED] / rarer),
        "stand near, for their size": np.sqrt(cues[:, Cue.NEAR] / rarer).clip(0, 1),
    }


def _looks(c: Candidates) -> Features:
    label, rows = c.subject.label, []
    own = untitled(list(own_words(label)))
    for other in c.labels:
        words = untitled(list(own_words(other)))
        derived = spelling.is_derived(label, other)
        rows.append(
            (
                max(spelling.likeness(label, other) - 0.4, 0) / 0.6,
                spelling.is_respelling(label, other) and not derived,
                derived,
                set(own) < set(words) or set(words) < set(own),
                spelling.is_acronym(label, other) or spelling.is_acronym(other, label),
                label.isupper() != other.isupper(),
                min(len(own), len(words)) > 1 and own[0] == words[0],
            )
        )
    names = (
        *("spelling", "respelt", "one is derived from the other", "one inside the other"),
        *("acronym", "only one in capitals", "same given name"),
    )
    found = dict(zip(names, np.array(rows, float).T, strict=True))
    alike, same, own_alike, own_same = c.cover[:, c.rows]
    return found | {
        "alike to look at": np.sqrt(alike * own_alike),
        "the shorter is like the longer": np.maximum(alike, own_alike),
        "shared words": np.sqrt(same * own_same),
    }
