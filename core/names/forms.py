"""Which names are only longer or shorter ways to write one name.

*Union of Burma* is *Burma*, and *Cardinal Ratzinger* is *Joseph Ratzinger*. But *Papua New Guinea*
is not *Guinea*: only titles, styles of state and a person's given names may be added or left off.
"""

import re
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, offsets, ranges, stable_order
from core.names.mentions import Mentions
from core.names.titles import FEMININE, HONORIFICS, TITLES, untitled
from core.names.types import Types
from core.storage import Table

Words = tuple[str, ...]

_MASCULINE = {"mr", "sir", "lord", "king", "prince", "emperor"}
_WIFE: Words = ("mrs",)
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

    def are_forms(self, name: int, others: Array | slice) -> Array:
        """Two styles of one bare name are not forms of each other: there are two Koreas."""
        pool, bare = self.pool[others], self.bare[name]
        if self.pool[name] == bare:
            return np.asarray(self.bare[others] == bare)
        return np.asarray((pool == bare) | (pool == self.pool[name]))

    def of(self, mentions: Mentions, name: int) -> list[int]:
        """All the forms of a name, commonest first."""
        forms = np.flatnonzero(self.are_forms(name, slice(None)))
        ordered: list[int] = forms[np.argsort(-mentions.count(forms), kind="stable")].tolist()
        return ordered

    def spans(
        self, mentions: Mentions, names: Array, most: int | None = None
    ) -> tuple[Array, Array]:
        """The mentions in each name's pool, and which of ``names`` each is of; in that order.

        Of more than ``most``, that many are taken at even steps.
        """
        first = self.pool_starts[self.pool[names]]
        sizes = self.pool_starts[self.pool[names] + 1] - first
        taken = sizes if most is None else np.minimum(sizes, most)
        owner = np.repeat(np.arange(len(names)), taken)
        places = first[owner] + ranges(0 * taken, taken) * sizes[owner] // taken[owner]
        return mentions.spans(self.by_pool[places]), owner


def find_forms(mentions: Mentions, types: Types) -> Forms:
    keys = mentions.keys.tolist()
    counts = mentions.count(np.arange(len(keys))).tolist()
    pool = np.arange(len(keys), dtype=np.int32)
    for members in _people(keys, counts, types):
        # The best-known form that has more than one word and no title stands for the person.
        pool[members] = max(
            members, key=lambda n: (" " in keys[n] and keys[n].split()[0] not in TITLES, counts[n])
        )
    bare = pool.copy()
    for index, key in enumerate(keys):
        match = " of " in key and _STYLE.fullmatch(key)
        core = _index(keys, (match[1],)) if match else None
        # *Union of Soviet Socialist Republics* is a whole name, not a style and a name.
        if core is not None and mentions.alone[core] > 0.05 * counts[core]:
            bare[index] = pool[core]
    by_pool = stable_order(pool[mentions.name]).astype(mentions.by_name.dtype)
    sizes = np.bincount(pool, np.diff(mentions.name_starts), len(keys)).astype(np.int64)
    return Forms(pool, bare, by_pool, offsets(sizes))


def _people(keys: list[str], counts: list[int], types: Types) -> list[list[int]]:
    """Group personal names. A short form goes with a full one that has most of its likely uses.

    *Mrs Clinton* goes only with a full name that is a woman's, and never with *Mr Clinton*.
    """
    personal = (2 * types.votes[:, 0] >= types.votes.sum(axis=1)).tolist()
    forms: defaultdict[Words, list[int]] = defaultdict(list)
    people, feminine = set(), set()
    voted = types.votes[:, 0].tolist()
    for index, key in enumerate(keys):
        if not voted[index] and key.partition(" ")[0] not in TITLES:
            continue
        words = key.split()
        own = tuple(untitled(words))
        titles = words[: len(words) - len(own)]
        if not own or "of" in own or "and" in own:
            continue
        if personal[index] or not HONORIFICS.isdisjoint(titles):
            forms[own].append(index)
            if titles or voted[index]:
                people.add(own)
            if not FEMININE.isdisjoint(titles):
                feminine.add(index)
    # The bare name goes with its titled forms, unless it is mostly the name of something else.
    for own in people:
        bare = _index(keys, own)
        if bare is not None and bare not in forms[own]:
            if personal[bare]:
                insort(forms[own], bare)
            elif 8 * sum(counts[n] for n in forms[own]) >= counts[bare]:
                forms[own].append(bare)

    # A wife may go by her husband's whole name, so only where no man has it is it a woman's.
    women = set()
    for own in sorted(people):
        hers = [n for n in forms[own] if n in feminine]
        his = [n for n in forms[own] if n not in feminine and keys[n].split()[0] in _MASCULINE]
        if hers and (his or len(own) == 1):
            forms[own] = [n for n in forms[own] if n not in feminine]
            forms[_WIFE + own] = hers
            people.add(_WIFE + own)
        elif hers:
            women.add(own)

    uses = {own: sum(counts[n] for n in forms[own]) for own in people}
    fuller: defaultdict[Words, Counter[Words]] = defaultdict(Counter)
    for own in people:
        if len(own) > 1 and own[:1] != _WIFE:
            shorter = {own[-1:], own[1:], (own[0], own[-1])} - {own}
            shorter |= {own[:-1]} if re.fullmatch(r"[ivx]+|jr|sr", own[-1]) else set()
            shorter |= {_WIFE + short for short in shorter if own in women}
            for short in shorter & people:
                fuller[short][own] = uses[own]
    for short in sorted(fuller, key=lambda own: (len(own) - (own[:1] == _WIFE), own)):
        full = max(fuller[short], key=lambda own: (fuller[short][own], own))
        if uses[full] >= 0.7 * fuller[short].total() and 20 * uses[full] >= uses[short]:
            forms[full] += forms.pop(short)
    return [members for own, members in forms.items() if own in people and len(members) > 1]


def _index(keys: list[str], words: Words) -> int | None:
    at = bisect_left(keys, key := " ".join(words))
    return at if at < len(keys) and keys[at] == key else None
