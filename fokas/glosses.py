"""What one word in one document means, and what it was later called."""

from typing import Any

import numpy as np

from core.arrays import mask_of
from core.build import Build
from core.corpus.passages import passage
from core.errors import Mistake, Unavailable
from core.query.spans import find_words
from core.query.tree import Phrase
from core.senses.term import LONGEST_TERM
from fokas import names
from ingest import questions
from ingest.access import Archive
from tevo import occurrences, senses
from tevo.parameters import usual_arguments

Json = dict[str, Any]
Span = tuple[int, int]


def gloss(archive: Archive, document: int, given: Any, charge: senses.Charge) -> Json:
    build = archive.build
    span = _span_of(build, document, given)
    span, name = _name_around(build, span) or (span, None)
    text = name or build.corpus.phrase(*span).lower()
    answer = names.decided(archive, q=text) if name or names.knows_words(build) else None
    found = {
        "text": build.corpus.phrase(*span),
        "passage": passage(build.corpus, span),
        "name": name,
        "other_names": names.accepted_entries(answer) if answer else [],
        "sense": None,
    }
    if not name:
        try:
            found |= _sense(archive, document, span, charge)
        except Unavailable as unavailable:
            found["summary"] = str(unavailable)
    return found


def _span_of(build: Build, document: int, given: Any) -> Span:
    corpus = build.corpus
    if given["at"] is None:
        words = Phrase.of(given["word"]).words[:LONGEST_TERM]
        if not words:
            raise Mistake("Ask about a word of this document.")
        spans = find_words(corpus, words, mask_of([document], len(corpus.sizes))).pairs()
        if not len(spans):
            raise Mistake(f"“{given['word']}” is not in this document.")
        return int(spans[0][0]), int(spans[0][1])
    first = int(corpus.starts[document])
    places = corpus.characters(first, corpus.starts[document + 1] - 1)
    until = given["until"] or given["at"] + 1
    held = np.flatnonzero((places[:, 1] > given["at"]) & (places[:, 0] < until))
    if not 0 < len(held) <= LONGEST_TERM:
        raise Mistake(f"Ask about a word, or a phrase of up to {LONGEST_TERM} words.")
    return first + int(held[0]), first + int(held[-1]) + 1


def _name_around(build: Build, span: Span) -> tuple[Span, str] | None:
    """The tightest name that holds a span, unless its words are common ones with a capital."""
    corpus, mentions = build.corpus, build.mentions
    rows = mentions.between(np.array([span[0] - LONGEST_TERM]), np.array([span[0] + 1]))[0]
    spans = mentions.spans(rows)
    for at in np.argsort(np.diff(spans)[:, 0], kind="stable"):
        (start, stop), name = spans[at].tolist(), int(mentions.name[rows[at]])
        uses = corpus.vocabulary.key_count[corpus.keys_at(np.array(start))]
        if stop >= span[1] and (stop - start > 1 or 2 * mentions.count(name) > uses):
            return (start, stop), mentions.label[name]
    return None


def _sense(archive: Archive, document: int, span: Span, charge: senses.Charge) -> Json:
    build, corpus = archive.build, archive.build.corpus
    term = corpus.phrase(*span).lower()
    if span[1] - span[0] == 1:
        term = corpus.vocabulary.usual_form(build.lexicon.lemma[corpus.words[span[0]]]).lower()
    asked = usual_arguments(term)
    answer = senses.decided(archive, asked, charge, apply=True)
    found = {"term": term, "summary": answer["summary"]}
    if not answer["paths"]:
        return found
    work = {"asked": asked, "spans": [span]}
    (placed,) = questions.asked(archive, charge, True, occurrences.sorted_spans, **work)
    path, later = occurrences.holder(answer, placed["path"]), occurrences.last_sense(answer)
    if path is None:
        return found | {"summary": "Its sense here is one that a historian has hidden."}

    def described(path: Json, year: int | None, near: int) -> Json:
        """With the use nearest in time to a position, from another document if there is one."""
        spans = np.array([row["span"] for row in senses.uses(answer, path["id"])])
        elsewhere = corpus.document_at(spans[:, 0]) != document
        nearest = spans[np.lexsort((abs(spans[:, 0] - near), ~elsewhere))[0]]
        return {key: path[key] for key in ("id", "label", "terms", "first_year")} | {
            "share": occurrences.share_in(answer, path, year),
            "passage": passage(corpus, tuple(nearest.tolist())),
        }

    year = int(corpus.catalogue.year[document])
    return found | {
        "sense": described(path, year, span[0]) | {"sure": placed["sure"]},
        "later": None if later is path else described(later, None, len(corpus.words)),
    }
