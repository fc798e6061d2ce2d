"""Pairs that look like a renaming in every count, and are none unless the text says so.

Training has too few of each kind to make the ranker sure of them, so they are ruled out.
"""

import re

import numpy as np

from core.arrays import Array
from core.names.candidates import Candidates
from core.names.cues import Cue
from core.names.subject import own_words

MOST_CONFIDENCE = 0.2

REASONS = {
    "two people": "But they seem to be two people, as when one follows another in office.",
    "two of a series": "But they differ only in a number or a point of the compass.",
    "two neighbours": "But the text lists them side by side, as two things.",
    "only an ending": "But one is the other with an ending, and neither replaces the other.",
}

_SERIAL = re.compile(
    r"(?=.)m*(?:c[md]|d?c{0,4})(?:x[cl]|l?x{0,4})(?:i[xv]|v?i{0,4})"
    r"|\d+\w*|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th"
    r"|(?:north|south|east|west)(?:ern)?|upper|lower|inner|outer|jr|sr|junior|senior"
)


def doubts(c: Candidates, found: dict[str, Array]) -> dict[str, Array]:
    cues, own = c.cue_documents[c.rows], set(own_words(c.subject.label))
    unstated = (found["stated"] < 0.3) & (found["brackets"] < 0.3)
    listed = cues[:, Cue.LISTED] > cues[:, Cue.BECOMING :].sum(axis=1)
    serial = np.array([_are_serial(own, set(own_words(label))) for label in c.labels])
    serial |= (found["people"] > 0.5) & np.array(
        [all(map(_SERIAL.fullmatch, own ^ set(own_words(label)))) for label in c.labels]
    )
    named = cues[:, Cue.NAMING] > cues[:, Cue.SUCCESSION] + cues[:, Cue.LISTED]
    married = (found["same given name"] > 0) & (found["both hold an office"] < 0.1) & ~listed
    tied = named | married | (found["respelt"] > 0) | (found["acronym"] > 0)
    alike = (found["alike to look at"] > 0.4) & (found["acronym"] == 0)
    replaced = found["lasting fall and rise"] > 2
    return {
        "two people": unstated & (found["people"] > 0.5) & ~tied,
        "two of a series": unstated & serial,
        "two neighbours": unstated & alike & listed & (cues[:, Cue.LISTED] > 1),
        "only an ending": unstated & (found["one is derived from the other"] > 0) & ~replaced,
    }


def _are_serial(one: set[str], other: set[str]) -> bool:
    return bool(one - other and other - one and all(map(_SERIAL.fullmatch, one ^ other)))
