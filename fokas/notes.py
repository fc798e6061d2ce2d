"""Where a document would mislead a reader of today: older senses, and names since replaced.

A word is marked once, and only where there is no doubt.
"""

from typing import Any

import numpy as np
from django.conf import settings

from core.arrays import mask_of
from core.build import Build
from core.corpus.passages import source
from core.errors import Unavailable
from core.query.spans import find_words
from core.query.tree import Phrase
from core.senses.term import Term
from fokas import discovery
from ingest import questions
from ingest.access import Archive
from tevo import occurrences, senses
from tevo.discovery import are_found, changed_words, find
from tevo.parameters import usual_arguments

Json = dict[str, Any]

MOST_SENSES = 5
MOST_NAMES = 10
WORDS_WATCHED = 40
USES_OF_A_WORD = 3
# A sense is an older one if it ends with less than this share, and half what it had, while
# another has most uses. A name was replaced if it ends with this part of its highest rate.
FADED = 0.25
SURE_NAME = 0.85


def notes(archive: Archive, document: int, charge: senses.Charge) -> Json:
    """The marks so far. They are ``complete`` once discovery has been through the collection."""
    found = _replaced(archive, document)
    complete = True
    try:
        discovery.renamings(archive, "names")
        changed_words(archive)
    except questions.NotYet:
        complete = False
    except Unavailable:
        pass  # without the language model, there are still the names
    try:
        found += _older_senses(archive, document, charge) if are_found(archive.build) else []
    except questions.NotYet:
        complete = False
    results, free = [], 0
    for note in sorted(found, key=lambda note: (note["span"][0], -note["span"][1])):
        if note["span"][0] >= free:
            start, free = note.pop("span")
            place = source(archive.build.corpus, start, free)
            results.append(note | {"start": place["start"], "end": place["end"]})
    return {"complete": complete, "results": results}


def sorted_words(build: Build, document: int, encoder: str) -> list[Json]:
    """The senses of the first uses, in one document, of the words that changed most."""
    only = mask_of([document], len(build.corpus.sizes))
    found: list[Json] = []
    for word in questions.remembered(build, find, encoder=encoder)[:WORDS_WATCHED]:
        spans = Term(build, word["term"]).spans(only).pairs()[:USES_OF_A_WORD].tolist()
        if spans:
            paths = occurrences.sorted_spans(build, usual_arguments(word["term"]), spans)
            uses = [{"span": span} | path for span, path in zip(spans, paths, strict=True)]
            found.append({"term": word["term"], "uses": [use for use in uses if use["sure"]]})
    return found


def _older_senses(archive: Archive, document: int, charge: senses.Charge) -> list[Json]:
    year, found = int(archive.build.corpus.catalogue.year[document]), []
    work = {"document": document, "encoder": settings.TEVO_ENCODER}
    for word in questions.asked(archive, charge, True, sorted_words, **work):
        answer = senses.decided(archive, usual_arguments(word["term"]), charge, apply=True)
        for use in word["uses"]:
            path = occurrences.holder(answer, use["path"])
            if path is None or path is (later := occurrences.last_sense(answer)):
                continue
            then, last = (occurrences.share_in(answer, path, when) for when in (year, None))
            faded = (last or 0) < (FADED if then is None else min(FADED, then / 2))
            if faded and (occurrences.share_in(answer, later) or 0) >= 0.5:
                hint = f"Here: {path['label']}. Later mostly: {later['label']}."
                found.append(
                    {"span": use["span"], "kind": "sense", "term": word["term"], "hint": hint}
                )
                break
    return found[:MOST_SENSES]


def _replaced(archive: Archive, document: int) -> list[Json]:
    """A name counts only where it stands as one: not *Guinea* in *Papua New Guinea*."""
    corpus, mentions = archive.build.corpus, archive.build.mentions
    year, only = corpus.catalogue.year[document], mask_of([document], len(corpus.sizes))
    rows = mentions.between(*corpus.starts[document : document + 2, None])[0]
    found: dict[str, Json] = {}
    kinds = ("names",) if discovery.are_found(archive.build) else ()
    for pair in discovery.accepted(archive, kinds):
        if not pair["year"] or year >= pair["year"] or not (pair["decision"] or _is_plain(pair)):
            continue
        name = None if pair["old"].islower() else mentions.find(pair["old"])
        if name is None:
            spans = find_words(corpus, Phrase.of(pair["old"]).words, only).pairs()
        else:
            spans = mentions.spans(rows[np.flatnonzero(mentions.name[rows] == name)])
        if len(spans):
            hint = f"From about {pair['year']}: {pair['new']}."
            note = {"span": spans[0].tolist(), "kind": "name", "term": pair["old"], "hint": hint}
            found.setdefault(pair["old"], note)
    return list(found.values())[:MOST_NAMES]


def _is_plain(pair: Json) -> bool:
    """Whether the ranker is sure of a pair, and the old name did not stay in use."""
    old = pair["rates"][0]
    ending = np.mean(old[-max(len(old) // 10, 1) :])
    sure = pair["confidence"] >= SURE_NAME and pair["relation"] != "spelling"
    return bool(sure and ending < FADED * max(old))
