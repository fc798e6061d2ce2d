"""Historians' decisions about co-references. One about a pair holds for both its names."""

from typing import Any

from rest_framework import serializers

from core.errors import Mistake
from core.text.tokens import key_of
from ingest.models import Collection
from ingest.parameters import Parameters, text
from tevo.models import Decision

Json = dict[str, Any]

_ENDS = ("first_year", "last_year")


class NameDecision(Parameters):
    action = serializers.ChoiceField(["confirm", "reject", "add"])
    q = text("A name.")
    other = text("Its other name.", 200)
    first_year = serializers.IntegerField(
        min_value=1, max_value=2999, default=None, allow_null=True
    )
    last_year = serializers.IntegerField(min_value=1, max_value=2999, default=None, allow_null=True)
    note = text("The reason.", 1000)


def decide(collection: Collection, user: Any, given: NameDecision) -> Decision:
    """The years are those in which ``other`` is the name in use."""
    name, other = given["q"], given["other"]
    years = {end: given[end] if given["action"] != "reject" else None for end in _ENDS}
    if not key_of(name) or key_of(other) in ("", key_of(name)):
        raise Mistake("A co-reference needs two different names.")
    if set(other) & set(">@"):
        raise Mistake("A name cannot hold > or @.")
    if (years["last_year"] or 9999) < (years["first_year"] or 0):
        raise Mistake("The name's years end before they start.")
    return Decision.objects.create(
        collection=collection,
        subject="name",
        action=given["action"],
        term=name,
        key=key_of(name),
        details={"other": other, **years},
        note=given["note"],
        user=user,
        by=user.get_username(),
    )


def by_name(collection: Collection) -> dict[str, dict[str, Json]]:
    """For each name's key, and then each other name's, the latest decision about the two."""
    found: dict[str, dict[str, Json]] = {}
    for decision in Decision.objects.standing(collection, "name"):
        other, first, last = (decision.details[key] for key in ("other", *_ENDS))
        # One name's first year is the other's last. A closed range says nothing of the other.
        mirrored = (None, None) if first and last else (last, first)
        for name, to, years in (
            (decision.term, other, (first, last)),
            (other, decision.term, mirrored),
        ):
            told = (
                decision.describe()
                | {"of": name, "name": to}
                | dict(zip(_ENDS, years, strict=True))
            )
            found.setdefault(key_of(name), {})[key_of(to)] = told
    return found


def about(collection: Collection, name: str) -> dict[str, Json]:
    return by_name(collection).get(key_of(name), {})
