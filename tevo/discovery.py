"""The words of a collection that changed most."""

from typing import Any

from django.conf import settings

from core.build import Build
from core.senses.answer import senses_of
from ingest import questions
from ingest.access import Archive
from tevo.parameters import usual_arguments

Json = dict[str, Any]


def changed_words(archive: Archive) -> list[Json]:
    found: list[Json] = questions.in_background(archive, find, encoder=settings.TEVO_ENCODER)
    return found


def are_found(build: Build) -> bool:
    return questions.known(build, find, encoder=settings.TEVO_ENCODER)


def find(build: Build, encoder: str) -> list[Json]:
    """Each word's full answer is kept too, so its page opens at once."""
    from core.senses.discovery import discover_words

    def answer(term: str) -> Any:
        return questions.remembered(build, senses_of, **usual_arguments(term))

    return discover_words(build, encoder, answer)
