"""Pairs that look like a renaming in every count, and are none unless the text says so.

Training has too few of each kind to make the ranker sure of them, so they are ruled out.
"""

import re

import numpy as np

from core.arrays import Array
from core.names.candidates import Candidates
from core.names.cues import Cue
from core.names.subject import own_words, rows_of

MOST_CONFIDENCE = 0.2

REASONS = {
    "two people": "But they seem to be two people, as when one follows another in office.",
    "two of a series": "But they differ only in a number, a date or a point of the compass.",
    "two neighbours": "But the text lists them side by side, as two things.",
    "one within the other": "But one is only part of the other, and neither replaces the other.",
    "two halves": "But together they make one name.",
    "only an ending": "But one is the other with an ending, and neither replaces the other.",
}

_SERIAL = re.compile(
    r"(?=.)m*(?:c[md]|d?c{0,4})(?:x[cl]|l?x{0,4})(?:i[xv]|v?i{0,4})"
    r"|\d+\w*|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th"
    r"|(?:north|south|east|west)(?:ern)?|upper|lower|inner|outer|jr|sr|junior|senior"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june|july|aug(?:ust)?|sept(?:ember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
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
    moved = found["lasting fall and rise"]
    return {
        "two people": unstated & (found["people"] > 0.5) & ~tied,
        "two of a series": unstated & serial,
        "two neighbours": unstated & alike & listed & (cues[:, Cue.LISTED] > 1),
        "one within the other": unstated & (found["one inside the other"] > 0) & (moved < 1),
        "two halves": np.array([_are_halves(c, name) for name in c.names.tolist()]),
        "only an ending": unstated & (found["one is derived from the other"] > 0) & (moved < 2),
    }


def _are_halves(c: Candidates, other: int) -> bool:
    """*Guinea (Bissau)* gives no other name for Guinea, where *Guinea-Bissau* is common."""
    mentions, own = c.stock.mentions, c.subject.name
    if (
        own is None
        or c.subject.is_word
        or not c.cue_documents[rows_of(c.stock)[other], Cue.BRACKET]
    ):
        return False
    keys, rarer = (
        (mentions.keys[own], mentions.keys[other]),
        mentions.count(np.array([own, other])).min(),
    )
    wholes = (mentions.keys.find(" ".join(keys[::way])) for way in (1, -1))
    return any(whole is not None and 3 * mentions.count(whole) > rarer for whole in wholes)


def _are_serial(one: set[str], other: set[str]) -> bool:
    return bool(one - other and other - one and all(map(_SERIAL.fullmatch, one ^ other)))
