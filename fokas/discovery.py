"""The names and common words of a collection that were replaced."""

from typing import Any

import numpy as np

from core.build import Build
from core.text.tokens import key_of
from fokas import decisions, names
from ingest import questions
from ingest.access import Archive

Json = dict[str, Any]

KINDS = ("names", "words")
MOST_POINTS = 40


def renamings(archive: Archive, kind: str) -> list[Json]:
    """Best first, each with the ``decision`` that historians made about it, if any."""
    found: list[Json] = questions.in_background(archive, find, kind=kind)
    standing = decisions.by_name(archive.collection)
    for pair in found:
        old, new = (key_of(pair[end]) for end in ("old", "new"))
        pair["decision"] = standing.get(old, {}).get(new)
    return found


def accepted(archive: Archive, kinds: tuple[str, ...] = KINDS) -> list[Json]:
    """The pairs that historians vouch for; then the likely ones that they have not rejected."""
    told = [
        one for others in decisions.by_name(archive.collection).values() for one in others.values()
    ]
    vouched: dict[int, Json] = {}
    for one in told:
        if one["action"] != "reject" and one["id"] not in vouched:
            old, new = (one["of"], one["name"])[
                :: -1 if one["last_year"] and not one["first_year"] else 1
            ]
            year = one["first_year"] or one["last_year"]
            vouched[one["id"]] = {"old": old, "new": new, "year": year, "decision": one}
    computed = (pair for kind in kinds for pair in renamings(archive, kind))
    return [*vouched.values(), *(p for p in computed if p["likely"] and not p["decision"])]


def are_found(build: Build) -> bool:
    return questions.known(build, find, kind="names")


def find(build: Build, kind: str) -> list[Json]:
    from core.names.discovery import discover_names

    found = discover_names(build, words=kind == "words")
    for pair in found:
        pair["rates"] = [_rates(build, pair[end], kind == "words") for end in ("old", "new")]
    return found


def _rates(build: Build, name: str, is_word: bool) -> list[float]:
    """Occurrences per million words, in few enough steps for a small chart."""
    rows = names.frequency_of(build, name, is_word)["timeline"]
    starts = np.arange(0, len(rows), max(-(-len(rows) // MOST_POINTS), 1))
    found, words = (
        np.add.reduceat([r[key] for r in rows], starts) for key in ("occurrences", "words")
    )
    rates: list[float] = (1e6 * found / np.maximum(words, 1)).round(1).tolist()
    return rates
