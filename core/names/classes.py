"""Co-reference classes: the forms of one name (Tahmasebi 7.2.3)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import TypeAlias

Name: TypeAlias = tuple[str, ...]  # its words, folded
Classes: TypeAlias = dict[Name, frozenset[Name]]  # by representative
Merges: TypeAlias = Iterator[
    tuple[Name, Name, Name | None]
]  # two classes, and a new representative

_STOP_PREFIXES = {"mr", "m", "the", "a"}
_LONGEST = 8


def merge(frequency: Mapping[Name, int], together: Callable[[Name, Name], bool]) -> Classes:
    """Apply the three rules until nothing changes, and then the soft sub-term rule once.

    A class's representative is its longer term if the other is one word, and else the commoner.
    A short term may end up in several classes, as *Benedict* does with *Eggs Benedict*.
    """
    classes: Classes = {name: frozenset([name]) for name in frequency}
    while True:
        before = set(classes)
        classes = _apply(classes, _prefix_or_suffix(classes), frequency)
        classes = _apply(classes, _sub_terms(classes), frequency)
        classes = _apply(classes, _prolonged(classes, together), frequency)
        if set(classes) == before:
            return _apply(classes, _soft_sub_terms(classes, frequency), frequency)


def consolidation(classes: Classes, frequency: Mapping[Name, int]) -> dict[Name, Name]:
    """Map each term to the representative of its commonest class."""
    ordered = sorted(classes, key=lambda name: (_total(classes[name], frequency), name))
    return {term: name for name in ordered for term in classes[name]} | {n: n for n in classes}


def consolidate(context: Mapping[Name, int], mapping: Mapping[Name, Name]) -> Counter[Name]:
    merged: Counter[Name] = Counter()
    for term, count in context.items():
        merged[mapping.get(term, term)] += count
    return merged


def _total(members: frozenset[Name], frequency: Mapping[Name, int]) -> int:
    return sum(frequency.get(member, 0) for member in members)


def _apply(classes: Classes, merges: Merges, frequency: Mapping[Name, int]) -> Classes:
    def rank(name: Name) -> tuple[bool, int, int, Name]:
        return len(name) > 1, _total(classes[name], frequency), len(name), name

    merged: defaultdict[Name, set[Name]] = defaultdict(set)
    used = set()
    for a, b, longer in merges:
        winner = longer or max(a, b, key=rank)
        merged[winner] |= classes[a] | classes[b] | classes.get(winner, frozenset([winner]))
        used |= {a, b}
    kept = {name: members for name, members in classes.items() if name not in used}
    return kept | {name: frozenset(members) for name, members in merged.items()}


def _prefix_or_suffix(classes: Classes) -> Merges:
    for name in classes:
        yield from ((part, name, None) for part in {name[1:], name[:-1]} if part in classes)


def _sub_terms(classes: Classes) -> Merges:
    for name in classes:
        for size in range(2, len(name)):
            yield from ((part, name, None) for part in combinations(name, size) if part in classes)


def _prolonged(classes: Classes, together: Callable[[Name, Name], bool]) -> Merges:
    by_opening = defaultdict(list)
    for name in classes:
        for size in range(1, len(name)):
            by_opening[name[:size]].append(name)
    for name in classes:
        plural = (name[0] + "s", *name[1:])
        if len(name) > 1 and name[0] not in _STOP_PREFIXES and plural in classes:
            yield name, plural, None
        for size in range(1, len(name)):
            for other in by_opening.get(name[-size:], ()):
                longer = name + other[size:]
                attested = together(name, other[size:]) or together(name[:-size], other)
                if attested and other != name and len(longer) <= _LONGEST:
                    yield name, other, longer


def _soft_sub_terms(classes: Classes, frequency: Mapping[Name, int]) -> Merges:
    by_word = defaultdict(list)
    for name in classes:
        for word in set(name):
            by_word[word].append(name)
    for name in classes:
        for other in by_word[name[0]] if len(name) > 1 else ():
            low, high = sorted(_total(classes[one], frequency) for one in (name, other))
            if other != name and set(name) <= set(other) and high <= 2 * low:
                yield name, other, None
