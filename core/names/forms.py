"""Which names are only longer or shorter ways to write one name.

*Union of Burma* is *Burma*, and *Cardinal Ratzinger* is *Joseph Ratzinger*. But *Papua New Guinea*
is not *Guinea*: only titles, styles of state and a person's given names may be added or left off.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, ranges
from core.names.mentions import HONORIFICS, TITLES, Mentions
from core.names.types import Types
from core.storage import Table

_STYLE = re.compile(
    r"(?:(?:democratic|federal|federative|federated|socialist|people s|islamic|united|arab|popular|"
    r"independent|revolutionary|soviet|grand|free) )*"
    r"(?:republic|union|kingdom|federation|commonwealth|principality|sultanate|empire|dominion|"
    r"duchy|emirate|state|city|town|island|colony|province|territory) of (?:the )?(.+)"
)


@dataclass(frozen=True, eq=False)
class Forms(Table):
    """For each name: the name that its mentions are pooled under, and the barest of its forms.

    A person's forms are pooled. A state's need not be: *Burma* is already a mention inside *Union
    of Burma*, and a style can have years of its own.
    """

    pool: Array
    bare: Array
    by_pool: Array
    pool_starts: Array

    def of(self, mentions: Mentions, name: int) -> list[int]:
        """All the forms of a name, commonest first."""
        forms = np.flatnonzero(self.bare == self.bare[name])
        ordered: list[int] = forms[np.argsort(-mentions.count(forms), kind="stable")].tolist()
        return ordered

    def spans(self, mentions: Mentions, names: Array) -> tuple[Array, Array]:
        """The mentions in each name's pool, and which of ``names`` each is of; in that order."""
        first, last = self.pool_starts[self.pool[names]], self.pool_starts[self.pool[names] + 1]
        rows = self.by_pool[ranges(first, last)]
        return mentions.spans(rows), np.repeat(np.arange(len(names)), last - first)


def find_forms(mentions: Mentions, types: Types) -> Forms:
    keys = mentions.keys.tolist()
    number = {key: index for index, key in enumerate(keys)}
    counts = mentions.count(np.arange(len(keys))).tolist()
    pool = np.arange(len(keys), dtype=np.int32)
    for members in _people(keys, counts, types):
        # The best-known form that has more than one word and no title stands for the person.
        pool[members] = max(
            members, key=lambda n: (" " in keys[n] and keys[n].split()[0] not in TITLES, counts[n])
        )
    bare = pool.copy()
    for index, key in enumerate(keys):
        if " of " in key and (match := _STYLE.fullmatch(key)) and match[1] in number:
            core = number[match[1]]
            # *Union of Soviet Socialist Republics* is a whole name, not a style and a name.
            if mentions.alone[core] > 0.05 * counts[core]:
                bare[index] = pool[core]
    pooled = pool[mentions.name]
    by_pool = np.argsort(pooled, kind="stable").astype(mentions.by_name.dtype)
    return Forms(pool, bare, by_pool, np.searchsorted(pooled[by_pool], np.arange(len(keys) + 1)))


def _people(keys: list[str], counts: list[int], types: Types) -> list[list[int]]:
    """Group personal names. A short form goes with a full one that has most of the uses it could mean."""
    personal = (2 * types.votes[:, 0] >= types.votes.sum(axis=1)).tolist()
    untitled: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    titled = set()
    for index, key in enumerate(keys):
        words = key.split()
        skip = next((n for n, word in enumerate(words) if word not in TITLES), len(words))
        if skip == len(words) or "of" in words or "and" in words:
            continue
        if personal[index] or (skip and words[0] in HONORIFICS):
            untitled[tuple(words[skip:])].append(index)
            if skip or types.votes[index, 0]:
                titled.add(tuple(words[skip:]))
    # The bare name goes with its titled forms, unless it is mostly the name of something else.
    for words in titled:
        index = _index(keys, words)
        if index is not None and index not in untitled[words]:
            by_title = sum(counts[n] for n in untitled[words])
            untitled[words] += [index] * (3 * by_title >= counts[index])

    uses = {words: sum(counts[n] for n in untitled[words]) for words in titled}
    fuller: defaultdict[tuple[str, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for words in titled:
        shorter = {words[-1:], words[1:], (words[0], words[-1])}
        shorter |= {words[:-1]} if re.fullmatch(r"[ivx]+|jr|sr", words[-1]) else set()
        for short in (shorter & titled) if len(words) > 1 else ():
            if len(short) < len(words):
                fuller[short][words] = uses[words]
    for short in sorted(fuller, key=lambda words: (len(words), words)):
        full = max(fuller[short], key=lambda words: (fuller[short][words], words))
        if uses[full] >= 0.7 * fuller[short].total() and 20 * uses[full] >= uses[short]:
            untitled[full] += untitled.pop(short)
    return [members for words, members in untitled.items() if words in titled and len(members) > 1]


def _index(keys: list[str], words: tuple[str, ...]) -> int | None:
    at = bisect_left(keys, key := " ".join(words))
    return at if at < len(keys) and keys[at] == key else None
