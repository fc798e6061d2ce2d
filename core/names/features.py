"""The features that the ranker weighs, one value for each candidate."""

import numpy as np

from core.arrays import Array
from core.names import handover, spelling
from core.names.candidates import Candidates
from core.names.cues import Cue, entries_of
from core.names.profiles import VIEWS
from core.names.subject import own_words
from core.names.titles import HONORIFICS, TITLES, untitled
from core.text.lexicon import Word
from core.text.tokens import Gap

Features = dict[str, Array]


def features_of(candidates: Candidates) -> Features:
    found = _time(candidates) | _contexts(candidates) | _cues(candidates)
    found |= _looks(candidates) | _kinds(candidates)
    told = np.minimum(found["stated"] + found["naming cue"] + found["becoming cue"], 1)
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
    # A successor in office takes over a name's frequency and its contexts too.
    untied = (1 - found["same given name"]) * (1 - found["respelt"])
    found["people, with nothing to tie them"] = (
        found["people"] * untied * (1 - np.minimum(1.5 * found["stated"] + found["brackets"], 1))
    )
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


def _contexts(c: Candidates) -> Features:
    found = {}
    for index, view in enumerate(VIEWS):
        overall, across = c.likeness[index, c.rows], c.likeness_across_turn[index]
        found[f"likeness of {view}"] = (overall + across) / 2
    found["likeness of documents"] = c.likeness_across_turn[-1]
    scaled = [values / max(values.max(), 1e-3) for values in found.values()]
    found["words against the best"], found["names against the best"] = scaled[:2]
    found["slots against the best"], found["documents against the best"] = scaled[2:]
    found["context against the best"] = np.prod(scaled, axis=0) ** 0.5
    # A cosine from few uses is low, whatever they are uses of.
    few = 1 / np.sqrt(c.stock.mentions.documents[c.names])
    found["alike in words and names, from few uses"] = (scaled[0] + scaled[1]) * few
    found["few uses"] = few
    for view, overall in zip(VIEWS, c.likeness[:, c.rows], strict=True):
        found[f"{view} over all years"] = overall / max(overall.max(), 1e-3)
    heir = c.inheritance[c.rows]
    found["companions taken over"] = np.sqrt(heir)
    found["companions against the best"] = heir / (heir.max() + 0.02)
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
        "becoming cue": beyond_chance[:, [Cue.BECOMING, Cue.SUCCESSION]].sum(axis=1).clip(0, 1.5),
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


def _kinds(c: Candidates) -> Features:
    corpus, stock, own = c.build.corpus, c.stock, c.subject.name
    mentions, forms = stock.mentions, stock.forms
    names = np.append(c.names, c.names[0] if own is None else own)
    votes = stock.types.votes[names].astype(float)
    votes[-1] *= own is not None
    shares = (votes + 0.1) / (votes + 0.1).sum(axis=1, keepdims=True)

    spans, owner = forms.spans(mentions, c.names, 60)
    mine = c.spans[:: len(c.spans) // 60 + 1]
    spans, owner = np.concatenate([spans, mine]), np.append(owner, [len(c.names)] * len(mine))
    uses = np.bincount(owner)

    def share(of_uses: Array) -> Array:
        return np.bincount(owner, of_uses) / uses

    def apart(values: Array) -> Array:
        return np.abs(values[:-1].astype(float) - values[-1])

    first = corpus.words[spans[:, 0]]
    titled = share(entries_of(corpus.vocabulary, " ".join(sorted(HONORIFICS)))[first])
    keys = [own_words(label) for label in (*c.labels, c.subject.label)]
    person = np.maximum(shares[:, 0] * [len(key) > 1 for key in keys], np.minimum(titled * 8, 1))
    person[np.array([key[0] in TITLES for key in keys]) & (shares[:, 0] > 0.15)] = 1
    # A member of a body, or its government, is not what a thing is called.
    role = np.array([label.split()[1:2] == ["of"] for label in (*c.labels, c.subject.label)])
    role &= forms.bare[names] == names
    adjective = c.build.lexicon.word_class[corpus.words[spans[:, 1] - 1]] == Word.ADJECTIVE
    followed = c.build.lexicon.word_class[corpus.words[spans[:, 1]]] >= Word.NOUN
    followed &= corpus.kinds(spans[:, 1]) == Gap.SPACE
    person *= not c.subject.is_word
    return {
        "only one is something of something": apart(role),
        "same type": np.sqrt(shares[:-1] * shares[-1]).sum(axis=1),
        "people": np.sqrt(person[:-1] * person[-1]),
        "only one a person": apart(person),
        "only one an adjective": apart(share(adjective)),
        "only one before nouns": apart(share(followed)),
        "part of longer names": (1 - mentions.alone[c.names] / mentions.count(c.names)) ** 3,
    }
