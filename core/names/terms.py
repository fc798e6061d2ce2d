"""Common words and phrases whose use rises or falls: the stock from which replaced words are drawn.

They are tabulated as names are, so the same candidates, features and ranker serve both. The
tables are made when first needed, which keeps them out of the time that an ingest takes.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from core.arrays import Array, group_hashes, hash_spans, joined, offsets, ranges, scramble, shifted
from core.build import Build
from core.corpus.corpus import Corpus
from core.names.forms import Forms
from core.names.mentions import Mentions, tabulate
from core.names.profiles import Profiles, make_profiles, step_at, steps_of
from core.names.types import KINDS, Types
from core.storage import whole_folder
from core.text.lexicon import Word
from core.text.tokens import Gap, Shape

MOST_TERMS = 9000  # of words, and as many of phrases
MOST_WORDS = 40_000_000  # of a larger collection, a sample of the documents is read
ERAS = 12
USES_IN_AN_ERA = 120  # about this many of each term's are kept
LEAST_CHANGE = 2  # between the rates before and after some era


class _Uses(NamedTuple):
    """A sample of spans; then each term's hash, and its evidence from all its uses."""

    start: Array
    stop: Array
    hash: Array
    terms: Array
    evidence: Array


@dataclass(frozen=True, eq=False)
class Terms:
    """``types`` holds word classes, and ``forms.bare`` groups inflections and hyphenations."""

    mentions: Mentions
    types: Types
    forms: Forms
    profiles: Profiles

    @classmethod
    def of(cls, build: Build) -> Self:
        uses = _Uses(*map(np.concatenate, zip(*_scan(build), strict=True)))
        mentions = tabulate(build.corpus, uses.start, uses.stop, uses.hash)
        first, last = mentions.spans(mentions.by_name[mentions.name_starts[:-1]]).T
        words, size = build.corpus.words, len(first)

        keys, bounds = build.corpus.keys_at(ranges(first, last)), offsets(last - first)
        keys[bounds[1:] - 1] = build.lexicon.lemma[words[last - 1]]
        spelled = build.corpus.vocabulary.keys.take(keys)
        lemmas = np.array(["".join(spelled[a:b]) for a, b in pairwise(bounds.tolist())], str)
        commonest = np.argsort(-mentions.documents, kind="stable")
        _, leader, group = np.unique(lemmas[commonest], return_index=True, return_inverse=True)
        bare = commonest[leader][group][np.argsort(commonest)]
        forms = Forms(np.arange(size), bare, mentions.by_name, mentions.name_starts)

        votes = np.zeros((size, len(KINDS)), np.uint8)
        word_class = build.lexicon.word_class[words[last - 1]].clip(Word.ADVERB, Word.NOUN)
        votes[np.arange(size), word_class - 1] = 3

        profiles = make_profiles(build, mentions, forms)
        own = hash_spans(words, build.corpus.vocabulary.key, first, last)[profiles.name]
        order = np.argsort(uses.terms)
        evidence = uses.evidence[order[np.searchsorted(uses.terms[order], own)]]
        return cls(mentions, Types(votes), forms, replace(profiles, evidence=evidence))


def are_ready(build: Build) -> bool:
    return (build.folder / "terms").is_dir()


@lru_cache(maxsize=16)
def terms_of(build: Build) -> Terms:
    folder = build.folder / "terms"
    if not are_ready(build):
        with whole_folder(folder) as scratch:
            for name, table in vars(Terms.of(build)).items():
                table.save(scratch / name)
    return Terms(
        Mentions.load(folder / "mentions"),
        Types.load(folder / "types"),
        Forms.load(folder / "forms"),
        Profiles.load(folder / "profiles"),
    )


def lower_case_share(corpus: Corpus) -> Array:
    """For each key. Old printers capitalise many a common noun, so a quarter is enough."""
    vocabulary = corpus.vocabulary
    lower = vocabulary.count * (vocabulary.shape == Shape.LOWER)
    size = len(vocabulary.keys)
    return np.bincount(vocabulary.key, lower, size) / np.maximum(vocabulary.key_count, 1)


def _scan(build: Build) -> list[_Uses]:
    """Content words; and phrases of a noun with the word before it, or of hyphenated words."""
    corpus, vocabulary = build.corpus, build.corpus.vocabulary
    common = (lower_case_share(corpus) >= 0.25)[vocabulary.key] & (vocabulary.length > 1)
    classes = (build.lexicon.word_class * common).astype(np.uint8)
    classes[(vocabulary.length < 3) & (classes > Word.FUNCTION)] = Word.OTHER
    singles, starts, stops = [], [], []
    for stretch in corpus.stretches(documents=corpus.catalogue.draws() < _share_read(corpus)):
        word, gap = classes.take(corpus.words[stretch]), corpus.kinds(stretch)
        # *Under-developed* is one word, and neither half of it is.
        tied = (gap == Gap.HYPHEN) & (word > Word.OTHER) & (shifted(word, -1) > Word.OTHER)
        singles.append(np.flatnonzero((word > Word.FUNCTION) & ~tied & ~shifted(tied, 1)))
        singles[-1] += stretch.start
        head = (word >= Word.NOUN) & (gap == Gap.SPACE) & (shifted(word, -1) >= Word.VERB)
        last = np.flatnonzero((head | tied) & ~shifted(tied, 1))
        starts.append(last - 1 - tied[last - 1] + stretch.start)
        stops.append(last + 1 + stretch.start)
    single, start, stop = joined(singles), joined(starts), joined(stops)
    phrase, example = group_hashes(hash_spans(corpus.words, vocabulary.key, start, stop))
    counts = np.bincount(phrase, minlength=len(example)) / _share_read(corpus)
    ends = [vocabulary.key_count[corpus.keys_at(at[example])] for at in (start, stop - 1)]
    every_key = np.ones(len(vocabulary.keys), bool)
    return [
        _changing(corpus, single, single + 1, corpus.keys_at(single), every_key),
        _changing(corpus, start, stop, phrase, counts >= 0.005 * np.minimum(*ends)),
    ]


def _changing(corpus: Corpus, start: Array, stop: Array, term: Array, eligible: Array) -> _Uses:
    """Of some spans, each a use of a numbered term: those of the terms that change most."""
    total = np.bincount(term, minlength=len(eligible))
    frequent = np.flatnonzero(eligible & (total >= np.clip(corpus.size**0.5 / 250, 4, 25)))
    row = np.full(len(eligible), len(frequent), np.int32)
    row[frequent] = np.arange(len(frequent))
    row = row[term]
    shape = (len(corpus.sizes), len(frequent) + 1)
    held = sparse.csr_array(
        (np.ones(len(row), np.float32), row.copy(), np.searchsorted(start, corpus.starts)), shape
    )
    held.sum_duplicates()

    months = steps_of(corpus)
    step = step_at(corpus, months, corpus.starts[:-1])
    era = step.clip(0) * ERAS // max(len(months), 1)
    in_era = _sums(held, era, ERAS)
    held.data = 1 + np.log(held.data)
    evidence = np.cumsum(_sums(held, step + 1, len(months) + 1)[:-1], axis=1)
    evidence -= evidence[:, :1]

    # A term may come and go, so every run of eras is set against the rest.
    first, last = np.triu_indices(ERAS + 1, 1)
    words = offsets(np.bincount(era, corpus.sizes, ERAS).astype(np.int64))
    sums = np.pad(np.cumsum(_sums(held, era, ERAS)[:-1], axis=1), ((0, 0), (1, 0)))
    part = ((words[last] - words[first]) / max(words[-1], 1)).astype(np.float32)
    inside, whole = sums[:, last] - sums[:, first], sums[:, -1:]
    ratio = (inside + 4) / (whole * part + 4) / ((whole - inside + 4) / (whole * (1 - part) + 4))
    change = np.abs(np.log(ratio)).max(axis=1)
    best = np.argsort(-change.clip(0, 2.5) - 0.6 * np.log1p(whole[:, 0]), kind="stable")
    chosen = best[change[best] >= np.log(LEAST_CHANGE)][:MOST_TERMS]

    # The first uses of a rising word and the last of a falling one are all kept.
    share = np.zeros(in_era.shape, np.float32)
    share[chosen] = USES_IN_AN_ERA / np.maximum(in_era[chosen], 1)
    draws = (scramble(np.arange(1 << 16)) / 2.0**64).astype(np.float32)
    eras = np.repeat(era.astype(np.uint8), corpus.count_by_document(start))
    kept = np.flatnonzero(draws[(start >> 7) & 0xFFFF] < share[row, eras])
    present, example = np.unique(row[kept], return_index=True)
    hashes = hash_spans(corpus.words, corpus.vocabulary.key, start[kept], stop[kept])
    return _Uses(
        start[kept], stop[kept], hashes, hashes[example], evidence[present] / _share_read(corpus)
    )


def _share_read(corpus: Corpus) -> float:
    return min(MOST_WORDS / max(corpus.size, 1), 1)


def _sums(held: sparse.csr_array, group: Array, size: int) -> Array:
    """From documents by terms to terms by groups of documents."""
    documents = np.arange(len(group))
    groups = sparse.csr_array(
        (np.ones(len(group), np.float32), (group, documents)), (size, len(group))
    )
    return np.asarray((groups @ held).toarray().T)
