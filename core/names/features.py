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


def features_of(candidates: Candidates) -> Features:
    found = _time(candidates) | _cues(candidates) | _looks(candidates) | kinds(candidates)
    rare = candidates.profiles.evidence[candidates.rows, -1] < STRAY_SHARE * candidates.evidence[-1]
    found["stray spelling"] = rare & (found["respelt"] > 0) & (found["difference in height"] > 1)
    found |= _contexts(candidates, found["stray spelling"])
    cues = ("stated", "naming cue", "becoming cue", "succession cue")
    told = np.minimum(np.sum([found[cue] for cue in cues], axis=0), 1)
    moves = np.clip(found["handover"], 0, 2)
    look = found["alike to look at"] * (1 - found["one is derived from the other"])
    look *= 1 - 0.5 * found["one inside the other"]
    apart = np.clip(found.get("separation in time", 0), 0, 1)
    context, heir = found["context against the best"], found["companions against the best"]
    found["handover, alike in context"] = moves * context
    found["handover, alike to look at"] = moves * look
    found["handover, with its companions"] = moves * heir
    found["handover, with a cue"] = moves * told
    found["apart in time, alike to look at"] = apart * look
    found["apart in time, with its companions"] = apart * heir
    found["alike to look at and in slots"] = look * found["slots against the best"]
    found["alike to look at and in context"] = look * context**0.5
    found["alike to look at, with its companions"] = look * heir**0.5
    found["respelt, alike in context"] = found["respelt"] * context
    found["respelt, and far rarer"] = found["respelt"] * found["difference in height"]
    found["respelt, and hardly used"] = found["respelt"] * found["hardly used"]
    found["alike to look at, and listed together"] = look * found["listed together"]
    found |= doubts(candidates, found)
    return {name: np.asarray(values, np.float32) for name, values in found.items()}


def _time(c: Candidates) -> Features:
    exposure, width = c.profiles.exposure, handover.reach(len(c.profiles.exposure))
    others, (step, direction, both) = c.profiles.evidence[c.rows], c.turn
    each = np.arange(len(c.rows))
    sizes = np.log(others[:, -1] + 1), np.log(c.evidence[-1] + 1)
    found = {
        "later": direction < 0,
        "handover": both,
        "evidence for the rarer": np.minimum(np.minimum(*sizes), 4),
        "difference in frequency": np.abs(sizes[0] - sizes[1]),
        "hardly used": 3 / (np.minimum(c.stock.mentions.documents[c.names], len(c.spans)) + 2),
        "difference in height": np.abs(
            np.log(handover.height(others, exposure) / handover.height(c.evidence, exposure))
        ),
    }
    if len(exposure) < 3:
        return found
    found["separation in time"] = (
        handover.lead(c.evidence, others, exposure)[each, step] * -direction
    )
    for name, span in (("near", width), ("lasting", len(exposure))):
        own = handover.shift(c.evidence, exposure, step, span)
        other = handover.Shift(
            *(a[each, each] for a in handover.shift(others, exposure, step, span))
        )
        falls = direction < 0
        found[f"{name} fall of the old"] = np.clip(
            -np.where(falls, own.ratio, other.ratio), -1, 3.5
        )
        found[f"{name} rise of the new"] = np.clip(np.where(falls, other.ratio, own.ratio), -1, 3.5)
        found[f"{name} fall and rise"] = np.minimum(
            found[f"{name} fall of the old"], found[f"{name} rise of the new"]
        )
        if name == "near":
            lost, gained = (
                np.where(falls, own.before, other.before),
                np.where(falls, other.after, own.after),
            )
            floor = 1 / exposure[-1]
            found["difference in level"] = np.abs(np.log((gained + floor) / (lost + floor))).clip(
                0, 4
            )
    return found


def _contexts(c: Candidates, stray: Array) -> Features:
    """A stray misprint of the subject has its very contexts, and is no measure for the rest."""

    def against_the_best(values: Array, floor: float = 1e-3) -> Array:
        return np.clip(values / (values[~stray].max(initial=0) + floor), -1, 1)

    found = {}
    across, unique = c.likeness_across_turn
    for index, view in enumerate(VIEWS):
        found[f"likeness of {view}"] = (c.likeness[index, c.rows] + across[index]) / 2
    found["likeness of documents"] = across[-1]
    scaled = [against_the_best(values) for values in found.values()]
    found["words against the best"], found["names against the best"] = scaled[:2]
    found["slots against the best"], found["documents against the best"] = scaled[2:]
    found["context against the best"] = np.prod(scaled, axis=0).clip(0) ** 0.5
    # A cosine from few uses is low, whatever they are uses of.
    few = 1 / np.sqrt(c.stock.mentions.documents[c.names])
    found["alike in words and names, from few uses"] = (scaled[0] + scaled[1]) * few
    found["few uses"] = few
    for index, view in enumerate(VIEWS):
        found[f"{view} over all years"] = against_the_best(c.likeness[index, c.rows])
        found[f"{view} that it alone shares"] = 10 * c.unique_likeness[index].clip(-0.1, 0.2)
        found[f"{view} that it alone shares at the turn"] = 10 * unique[index].clip(-0.1, 0.2)
    found["documents that it alone shares at the turn"] = 10 * unique[-1].clip(-0.1, 0.2)
    heir = c.inheritance[c.rows]
    found["companions taken over"] = np.sqrt(heir)
    found["companions against the best"] = against_the_best(heir, 0.02)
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
        "stated in the order of time": np.sign(said * -c.turn[1]) * (len(c.steps) > 0),
        "naming cue": beyond_chance[:, Cue.NAMING].clip(0, 1.5),
        "becoming cue": beyond_chance[:, Cue.BECOMING].clip(0, 1.5),
        "succession cue": beyond_chance[:, Cue.SUCCESSION].clip(0, 1.5),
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
