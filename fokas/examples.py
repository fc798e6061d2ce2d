"""Words and names from a collection, for its front page to suggest."""

from typing import Any

import numpy as np

from core.build import Build
from core.text.lexicon import Word
from core.text.tokens import Shape
from fokas import discovery
from ingest import questions
from ingest.access import Archive
from tevo.discovery import are_found, changed_words

SHOWN = 6
_SCREENED = 400
_READ = 400


def examples(archive: Archive) -> dict[str, Any]:
    """What discovery found; until it has, a quick guess."""
    found: dict[str, Any] = questions.remembered(archive.build, choose)
    if are_found(archive.build) and (words := changed_words(archive)):
        found["words"] = [word["term"] for word in words[:SHOWN]]
    if discovery.are_found(archive.build):
        pairs = (pair for pair in discovery.accepted(archive, ("names",)) if not pair["decision"])
        found["names"] = list(dict.fromkeys(pair["old"] for pair in pairs))[:SHOWN]
    return found


def choose(build: Build) -> dict[str, Any]:
    return {"words": _words(build), "names": _names(build)}


def _words(build: Build) -> list[str]:
    """Common nouns whose neighbours differ most between the first and last third of the text."""
    corpus, lexicon, vocabulary = build.corpus, build.lexicon, build.corpus.vocabulary
    noun = (lexicon.word_class == Word.NOUN) & (vocabulary.shape == Shape.LOWER)
    noun &= (lexicon.lemma == vocabulary.key) & (vocabulary.length > 3)
    common = np.flatnonzero(noun)[np.argsort(-vocabulary.count[noun], kind="stable")[:_SCREENED]]
    content = lexicon.word_class > Word.ADVERB
    size, profiles = len(corpus.words), []
    for first in (0, 2 * size // 3):
        positions = np.arange(first, first + size // 3 - 3, max(size // 9_000_000, 1))
        positions = positions[np.isin(corpus.words[positions], common, kind="table")]
        near = corpus.words[positions[:, None] + np.array([-2, -1, 1, 2])]
        pairs = (corpus.words[positions, None].astype(np.int64) << 32 | near)[content[near]]
        profiles.append(np.unique(pairs, return_counts=True))
    (early, early_counts), (late, late_counts) = profiles
    shared, a, b = np.intersect1d(early, late, return_indices=True)
    totals = [np.bincount(pairs >> 32, counts, len(vocabulary)) for pairs, counts in profiles]
    overlap = np.bincount(shared >> 32, np.sqrt(early_counts[a] * late_counts[b]), len(vocabulary))
    least = np.minimum(*totals)[common]
    # Little text overlaps little whatever happened, so overlap is taken relative to its amount.
    score = overlap[common] / np.sqrt(totals[0] * totals[1] + 1)[common] / np.log(least + 3)
    score[least < np.median(least) if len(least) else []] = np.inf
    return vocabulary.reading.take(common[np.argsort(score, kind="stable")[:SHOWN]])


def _names(build: Build) -> list[str]:
    """Well-attested places that fall out of use."""
    profiles = build.profiles
    totals = profiles.evidence[:, -1]
    place = build.types.votes[profiles.name].argmax(axis=1) == 1
    rows = np.flatnonzero(place)[np.argsort(-totals[place], kind="stable")[:_READ]]
    late = np.searchsorted(profiles.exposure, 0.7 * profiles.exposure[-1])
    remaining = (totals[rows] - profiles.evidence[rows, late] + 1) / (totals[rows] + 1)
    return build.mentions.label.take(
        profiles.name[rows[np.argsort(remaining, kind="stable")[:SHOWN]]]
    )
