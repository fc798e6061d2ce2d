"""Scan documents for lists, and merge the lists of several scans."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
import polars as pl

from core.arrays import (
    Array,
    blocks,
    count_values,
    firsts,
    group_hashes,
    hash_spans,
    joined,
    mask_of,
    ranges,
    scramble,
)
from core.columns import groups, picked, series, spell, split, stored, union
from core.corpus.change import Change
from core.corpus.corpus import Corpus
from core.senses.lists import Lists, find_items, joining_words
from core.storage import Strings, release
from core.text.lexicon import Lexicon
from core.text.tokens import Gap, Shape

_LONGEST_LIST = 30


def scan(corpus: Corpus, lexicon: Lexicon, documents: Array | None = None) -> Lists:
    """The lists of all documents, or of those of a mask."""
    classes_and_roles = lexicon.word_class | joining_words(corpus) << 4
    found = []
    for stretch in corpus.stretches(documents=documents):
        both = classes_and_roles.take(corpus.words[stretch])
        items = find_items(both & 15, corpus.kinds(stretch), both >> 4)
        found.append([*(column + stretch.start for column in items[:3]), *items[3:]])
    start, head, stop, opens, conjoined = (joined([f[i] for f in found]) for i in range(5))

    # A table or an index is no list; cut it so that it cannot swamp a graph.
    opened_at = np.maximum.accumulate(np.where(opens, np.arange(len(opens)), 0))
    number = np.cumsum((np.arange(len(opens)) - opened_at) % _LONGEST_LIST == 0) - 1
    terms, numbers = _intern(corpus, lexicon, np.concatenate([start, head]), np.tile(stop, 2))
    phrase, head_term = numbers[: len(start)], numbers[len(start) :]
    shapes = corpus.vocabulary.shape[corpus.words[np.array([start, head])]]
    capital = (shapes >= Shape.TITLE).all(axis=0)
    return Lists(
        terms=terms,
        start=start,
        width=(stop - start).astype(np.uint16),
        document=corpus.documents_of(start),
        list=number.astype(np.int32),
        phrase=phrase,
        head=head_term,
        node=_nodes(phrase, head_term, capital, len(terms)),
        sure=mask_of(number[conjoined.astype(bool)], len(number))[number],
        capital=capital,
    )


def carried_over(lists: Lists, change: Change) -> Lists:
    """The lists of an earlier build that are still there, in their new places, to be merged."""
    kept, start = change.move(lists.start)
    names = (field.name for field in fields(Lists) if field.name not in ("terms", "start"))
    return replace(lists, start=start, **{name: getattr(lists, name)[kept] for name in names})


def merge(corpus: Corpus, parts: Sequence[Lists]) -> Lists:
    """The lists of scans of different documents as one. A term keeps the first part's spelling."""
    used = [mask_of(p.phrase, len(p.terms)) | mask_of(p.head, len(p.terms)) for p in parts]
    spelled = pl.concat(series(p.terms).filter(mask) for p, mask in zip(parts, used, strict=True))
    same, first = groups(spelled.str.replace_all("-", " ", literal=True))
    terms, (place,) = union([spelled.gather(first)])
    numbers = [np.zeros(len(mask), np.int32) for mask in used]
    for whole, mask, own in zip(numbers, used, split(place[same], map(np.sum, used)), strict=True):
        whole[mask] = own

    start = joined([part.start for part in parts])
    in_order = bool((start[1:] > start[:-1]).all())
    order = slice(None) if in_order else np.argsort(start, kind="stable")

    def column(name: str, renumber: bool = False) -> Array:
        values = [getattr(part, name) for part in parts]
        whole = joined(list(map(np.ndarray.__getitem__, numbers, values)) if renumber else values)
        release(*values)
        return whole[order]

    start, phrase, head = start[order], column("phrase", True), column("head", True)
    capital, opens = column("capital"), joined([firsts(part.list) for part in parts])[order]
    return Lists(
        terms=stored(terms),
        start=start,
        width=column("width"),
        document=corpus.documents_of(start),
        list=np.cumsum(opens, dtype=np.int32) - 1,
        phrase=phrase,
        head=head,
        node=_nodes(phrase, head, capital, len(terms)),
        sure=column("sure"),
        capital=capital,
    )


def _nodes(phrase: Array, head: Array, capital: Array, terms: int) -> Array:
    """An item stands for its head, unless its phrase is a name or the head's usual company."""
    uses, heads = count_values(phrase, terms), count_values(head, terms)
    named = count_values(phrase[capital], terms) > 0.8 * uses
    # A phrase stands for itself if its head is used less often than this.
    limit = np.where(named, np.inf, uses / 0.3).astype(np.float32)
    limit[uses < 5] = 0
    node, heads = head.copy(), heads.astype(np.float32)
    for block in blocks(0, len(node)):
        own = heads.take(head[block]) < limit.take(phrase[block])
        np.copyto(node[block], phrase[block], where=own)
    return node


def _intern(corpus: Corpus, lexicon: Lexicon, starts: Array, stops: Array) -> tuple[Strings, Array]:
    """Number the terms that spans spell: in lower case, with the last word as its lemma."""
    vocabulary = corpus.vocabulary
    lemmas = lexicon.lemma[corpus.words[stops - 1]]
    hashes = scramble(hash_spans(corpus.words, vocabulary.key, starts, stops - 1) + lemmas)
    same, example = group_hashes(hashes)
    widths = stops[example] - starts[example]
    positions, lasts = ranges(starts[example], stops[example]), np.cumsum(widths) - 1
    keys = corpus.keys_at(positions)
    keys[lasts] = lemmas[example]
    joints = 1 + (corpus.kinds(positions + 1) == Gap.HYPHEN)
    joints[lasts] = 0
    words = picked(vocabulary.keys, keys) + series(["", " ", "-"]).gather(joints)
    terms, (place,) = union([spell(words, widths)])
    return stored(terms), place[same]
