"""A build with some words replaced, made in seconds because only its names are worked out again."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import regex

from core.arrays import Array, count_values, mask_of, ranges
from core.build import Build
from core.corpus.vocabulary import Separators, Vocabulary
from core.names import mentions, types
from core.names.forms import find_forms
from core.names.profiles import make_profiles
from core.text.lexicon import Lexicon, Word
from core.text.tokens import WORD

Edits = Mapping[tuple[int, int], str]

_WORDS = regex.compile(f"({WORD})", regex.V1)


def edited(build: Build, edits: Edits, folder: Path) -> Build:
    """``edits`` are spans that do not overlap, with their new texts. ``folder`` is for caches."""
    copy = Build(build.folder)
    copy.folder = folder
    _splice(build, edits, copy)
    found = copy.mentions = mentions.scan(copy.corpus, copy.lexicon)

    earlier = {key: number for number, key in enumerate(build.mentions.keys.tolist())}
    known = np.array([earlier.get(key, -1) for key in found.keys.tolist()], np.int64)
    samples = types.choose_samples(found)
    samples = samples[known[found.name[samples]] < 0]
    labels = types.label_samples(copy.corpus, found, samples, build.manifest.tagger)
    votes = types.count_votes(copy.corpus, found, samples, labels).votes
    votes[known >= 0] = build.types.votes[known[known >= 0]]
    copy.types = types.Types(votes)
    copy.forms = find_forms(found, copy.types)
    copy.profiles = make_profiles(copy, found, copy.forms)
    return copy


def _splice(build: Build, edits: Edits, copy: Build) -> None:
    corpus, old = build.corpus, build.corpus.vocabulary
    printed, reading = old.printed.tolist(), old.reading.tolist()
    entry = {word: n for n, word in enumerate(printed) if word == reading[n]}
    gap = {text: n for n, text in enumerate(corpus.separators.text.tolist())}
    classes, gaps = build.lexicon.word_class.tolist(), corpus.gaps.astype(np.uint32)
    places, new_words, new_gaps = [], [], []
    for (start, stop), text in sorted(edits.items()):
        pieces = _WORDS.split(text)
        for word in pieces[1::2]:
            if word not in entry:
                entry[word] = len(printed)
                printed.append(word)
                reading.append(word)
                classes.append(classes[corpus.words[start]] if word.islower() else Word.PROPER)
            places.append(start)
            new_words.append(entry[word])
        new_gaps += [gaps[start], *(gap.setdefault(text, len(gap)) for text in pieces[2:-1:2])]
        if pieces[-1]:
            gaps[stop] = gap.setdefault(
                pieces[-1] + corpus.separators.text[corpus.gaps[stop]], len(gap)
            )
    gone = ranges(*np.array(sorted(edits), np.int64).reshape(-1, 2).T)
    at = np.array(places, np.int64)

    def spliced(column: Array, new: list[int]) -> Array:
        kept = column[~mask_of(gone, len(column))].astype(np.uint32)
        return np.insert(kept, at - np.searchsorted(gone, at), new)

    words = spliced(corpus.words, new_words)
    vocabulary, place = Vocabulary.of(printed, reading, count_values(words, len(printed)))
    moved = np.searchsorted(at, corpus.starts) - np.searchsorted(gone, corpus.starts)
    copy.corpus = replace(
        corpus,
        words=place[words],
        gaps=spliced(gaps, new_gaps),
        starts=corpus.starts + moved,
        vocabulary=vocabulary,
        separators=Separators.of(list(gap)),
    )
    number = {key: n for n, key in enumerate(vocabulary.keys.tolist())}
    lemma = vocabulary.key.copy()
    lemma[place[: len(old)]] = np.array([number[k] for k in old.keys.tolist()])[build.lexicon.lemma]
    copy.lexicon = Lexicon(np.array(classes, np.uint8)[np.argsort(place)], lemma)
