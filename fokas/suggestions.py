"""Suggestions while typing (Tahmasebi 7.5)."""

from rest_framework import serializers

from core.text.tokens import key_of, keys_of
from fokas.names import Json, accepted, commonest, decided, names_of
from ingest import questions
from ingest.access import Archive
from ingest.parameters import Parameters, text

MOST_SUGGESTIONS = 8


class Typed(Parameters):
    q = text("What has been typed so far.", 2000)
    thorough = serializers.BooleanField(
        default=False, help_text="Work out the first name's co-references, which takes a moment."
    )


def suggestions(archive: Archive, typed: str, thorough: bool = False) -> list[Json]:
    """Names and words that complete what was typed, commonest first.

    Each has its co-references under ``also``, or None if they have not been worked out yet.
    With ``thorough``, those of the first name are.
    """
    keys = keys_of(typed)
    if not keys or len(keys) > 12:
        return []
    build = archive.build
    mentions, vocabulary = build.mentions, build.corpus.vocabulary
    prefix = " ".join(keys)
    places = mentions.keys.starting_with(prefix)
    counts = mentions.documents[places.start : places.stop]
    best = places.start + commonest(counts, MOST_SUGGESTIONS - 2)
    found: list[Json] = [
        {"text": mentions.label[n], "kind": "name", "documents": int(mentions.documents[n])}
        for n in best
    ]
    if len(keys) == 1:
        places = vocabulary.keys.starting_with(prefix)
        counts = vocabulary.key_count[places.start : places.stop]
        known = {key_of(one["text"]) for one in found}
        words = [
            vocabulary.usual_form(n) for n in places.start + commonest(counts, MOST_SUGGESTIONS)
        ]
        found += [
            {"text": word, "kind": "word"}
            for word in words
            if word.islower() or keys_of(word)[0] not in known
        ]
    for place, one in enumerate(found):
        asked: Json = {"q": one["text"], "method": None, "periods": []}
        at_once = thorough and place == 0 and one["kind"] == "name" and len(prefix) > 3
        ready = at_once or questions.known(build, names_of, **asked)
        one["also"] = accepted(decided(archive, q=one["text"]))[:3] if ready else None
    return found[: MOST_SUGGESTIONS + 2]
