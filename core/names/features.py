"""The features that the ranker weighs, one value for each candidate."""

import numpy as np

from core.arrays import Array
from core.names import handover, spelling
from core.names.candidates import Candidates
from core.names.cues import Cue
from core.names.mentions import TITLES
from core.names.profiles import VIEWS
from core.names.subject import own_words
from core.text.lexicon import Word

Features = dict[str, Array]


def features_of(candidates: Candidates) -> Features:
    found = _time(candidates) | _contexts(candidates) | _cues(candidates)
    found |= _looks(candidates) | _kinds(candidates)
    told = np.minimum(found["naming cue"] + found["becoming cue"], 1)
    moves = np.clip(found["handover"], 0, 2)
    look = np.maximum.reduce([found[name] for name in ("spelling", "likest words", "shared words")])
    look = np.maximum(look, found["common start"] * 0.8) * (1 - 0.5 * found["one inside the other"])
    apart = np.clip(found.get("separation in time", 0), 0, 1)
    found["handover, alike in context"] = moves * found["context against the best"]
    found["alike to look at"] = look
    found["handover, alike to look at"] = moves * look
    found["apart in time, alike to look at"] = apart * look
    found["alike to look at and in slots"] = look * found["slots against the best"]
    found["alike to look at and in context"] = look * found["context against the best"] ** 0.5
    found["handover, with a cue"] = moves * told
    found["respelt, alike in context"] = found["respelt"] * found["context against the best"]
    # A successor in office takes over a name's frequency and its contexts too.
    found["people, with nothing to tie them"] = (
        found["people"] * (1 - told) * (1 - found["same given name"]) * (1 - found["respelt"])
    )
    return found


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


def _contexts(c: Candidates) -> Features:
    found = {}
    for view, overall, across in zip(
        VIEWS, c.likeness[:, c.rows], c.likeness_across_turn, strict=False
    ):
        found[f"likeness of {view}"] = (overall + across) / 2
    found["likeness of documents"] = c.likeness_across_turn[-1]
    scaled = [values / max(values.max(), 1e-3) for values in found.values()]
    found["words against the best"], found["names against the best"] = scaled[:2]
    found["slots against the best"], found["documents against the best"] = scaled[2:]
    found["context against the best"] = np.prod(scaled, axis=0) ** 0.5
    return found


def _cues(c: Candidates) -> Features:
    cues = c.cue_documents[c.rows].astype(float)
    met = cues[:, Cue.LISTED :].sum(axis=1)
    rarer = np.minimum(c.profiles.evidence[c.rows, -1], c.evidence[-1]) + 3
    # Names that meet often will meet across a cue by chance.
    beyond_chance = np.maximum(cues - 0.03 * met[:, None], 0)
    return {
        "naming cue": np.log1p(beyond_chance[:, Cue.NAMING]),
        "becoming cue": np.log1p(beyond_chance[:, [Cue.BECOMING, Cue.SUCCESSION]].sum(axis=1)),
        "brackets": np.log1p(beyond_chance[:, Cue.BRACKET]).clip(0, 2),
        "or": np.log1p(beyond_chance[:, Cue.OR]).clip(0, 1.5),
        "share of meetings with a cue": cues[:, Cue.BECOMING :].sum(axis=1) / (met + 2),
        "listed together": np.log1p(cues[:, Cue.LISTED]),
        "listed together, for their size": np.sqrt(cues[:, Cue.LISTED] / rarer),
        "stand near, for their size": np.sqrt(cues[:, Cue.NEAR] / rarer).clip(0, 1),
    }


def _looks(c: Candidates) -> Features:
    label, vocabulary = c.subject.label, c.build.corpus.vocabulary
    own = own_words(label)

    def rarity(words: set[str]) -> float:
        counts = vocabulary.key_count[vocabulary.known(words)]
        return float(np.log(c.build.corpus.size / (counts + 1) / 30).clip(0.5).sum())

    rows = []
    for other in c.labels:
        words = own_words(other)
        one, two = set(own) - TITLES, set(words) - TITLES
        likest, start = spelling.word_likeness(label, other)
        given = [[word for word in name if word not in TITLES] for name in (own, words)]
        rows.append(
            (
                max(spelling.likeness(label, other) - 0.4, 0) / 0.6,
                spelling.is_respelling(label, other),
                max(likest - 0.5, 0) * 2,
                start if start > 0.5 else 0,
                rarity(one & two) / max(min(rarity(one), rarity(two)), 0.5),
                one < two or two < one,
                spelling.is_acronym(label, other) or spelling.is_acronym(other, label),
                label.isupper() != other.isupper(),
                min(map(len, given)) > 1 and given[0][0] == given[1][0],
            )
        )
    names = (
        *("spelling", "respelt", "likest words", "common start", "shared words"),
        *("one inside the other", "acronym", "only one in capitals", "same given name"),
    )
    return dict(zip(names, np.array(rows, float).T, strict=True))


def _kinds(c: Candidates) -> Features:
    build, mentions, own = c.build, c.build.mentions, c.subject.name
    names = np.append(c.names, own or 0)
    votes = build.types.votes[names].astype(float)
    votes[-1] *= own is not None
    shares = (votes + 0.1) / (votes + 0.1).sum(axis=1, keepdims=True)
    last_words = build.corpus.words[
        mentions.spans(mentions.by_name[mentions.name_starts[names]])[:, 1] - 1
    ]
    adjective = build.lexicon.word_class[last_words] == Word.ADJECTIVE
    titled = np.array([key.split()[0] in TITLES for key in mentions.keys.take(names)])
    forms = np.bincount(build.forms.pool, minlength=len(mentions.keys))[build.forms.pool[names]]
    person = np.maximum(shares[:, 0] * (mentions.width[names] > 1), forms > 2, dtype=float)
    person[titled & (shares[:, 0] > 0.15)] = 1
    # A member of a body, or its government, is not what a thing is called.
    role = np.array([key.split()[1:2] == ["of"] for key in mentions.keys.take(names)]) & (
        build.forms.bare[names] == names
    )
    return {
        "only one is something of something": (role[:-1] != role[-1]).astype(float),
        "same type": np.sqrt(shares[:-1] * shares[-1]).sum(axis=1),
        "people": np.sqrt(person[:-1] * person[-1]),
        "only one a person": np.abs(person[:-1] - person[-1]),
        "only one an adjective": (adjective[:-1] != adjective[-1]).astype(float),
        "part of longer names": (1 - mentions.alone[c.names] / mentions.count(c.names)) ** 3,
    }
