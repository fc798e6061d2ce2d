"""Add co-references to a query tree."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from core.corpus.scope import Scope
from core.errors import Mistake
from core.query.parser import checked, has_place, near
from core.query.tree import And, During, Near, Node, Or, Phrase, Word
from core.text.tokens import keys_of, words_of

MOST_ADDITIONS = 30


@dataclass(frozen=True)
class Addition:
    """``Ceylon>Sri Lanka@1972-``: the name it stands in for, the name, and its years."""

    name: str
    instead_of: str = ""
    first_year: int | None = None
    last_year: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(
            r"(?:([^>@]+)>)?([^>@]+)(?:@ ?(\d{0,4}) ?([-–]?) ?(\d{0,4}))?", text.strip()
        )
        if not match or not keys_of(match[2]) or (match[4] == "" and match[5]):
            raise Mistake(
                f"“{text}” is not a name to add. Write Sri Lanka, or Ceylon>Sri Lanka@1972-."
            )
        first, last = (int(year) if year else None for year in (match[3], match[5]))
        if first and last and last < first:
            raise Mistake(f"The years of “{text}” end before they start.")
        return cls(match[2].strip(), (match[1] or "").strip(), first, last if match[4] else first)

    def __str__(self) -> str:
        years = f"@{self.first_year or ''}-{self.last_year or ''}" if self.dated else ""
        return f"{self.instead_of}{'>' * bool(self.instead_of)}{self.name}{years}"

    @property
    def dated(self) -> bool:
        return bool(self.first_year or self.last_year)

    @property
    def phrase(self) -> Phrase:
        """The name as words in a row. With ``=`` before it, case counts."""
        exact = self.name.startswith("=")
        words = (Word(text, exact_case=exact, typed=False) for text in words_of(self.name))
        return Phrase(tuple(words), added=self.name)

    def limit(self, node: Node) -> Node:
        years = (f"{year:04}" if year else "" for year in (self.first_year, self.last_year))
        return During((node,), Scope.parse(next(years), next(years))) if self.dated else node


def expand(query: Node, additions: Iterable[Addition]) -> Node:
    additions = list(additions)
    if len(additions) > MOST_ADDITIONS:
        raise Mistake(f"At most {MOST_ADDITIONS} names can be added.")
    groups: dict[tuple[str, ...], list[Addition]] = {}
    for addition in additions:
        groups.setdefault(tuple(keys_of(addition.instead_of)), []).append(addition)
    whole = [a.limit(a.phrase) for a in groups.pop((), [])]
    for keys in sorted(groups, key=len, reverse=True):
        expanded = _stand_in(query, keys, groups[keys])
        if expanded == query:
            name = groups[keys][0]
            raise Mistake(
                f"“{name.name}” cannot stand in for “{name.instead_of}”: it is not in the query."
            )
        query = checked(expanded)
    return checked(Or((query, *whole)) if whole else query)


def with_proximity(query: Node, distance: int) -> Node:
    """Ask that the words joined by AND stand near each other, as on a page of unrelated stories."""
    if isinstance(query, Or):
        return Or(tuple(with_proximity(part, distance) for part in query.parts))
    if not isinstance(query, And):
        return query
    parts = [with_proximity(part, distance) for part in query.parts]
    placed, others = [p for p in parts if has_place(p)], [p for p in parts if not has_place(p)]
    together = [near(placed, distance)] if placed else []
    return And((*together, *others)) if others else together[0]


def _stand_in(node: Node, keys: tuple[str, ...], additions: list[Addition]) -> Node:
    if isinstance(node, Phrase):
        row = [word.key if word.literal and word.typed else "" for word in node.words]
        if (at := _find(row, keys)) is None:
            return node
        before, after = node.words[:at], node.words[at + len(keys) :]
        others = (
            a.limit(Phrase(before + a.phrase.words + after, node.field, node.added or a.name))
            for a in additions
        )
        return Or((node, *others))
    parts: Any = tuple(_stand_in(part, keys, additions) for part in node.parts)
    # A name typed without quotation marks is several parts.
    if isinstance(node, And | Near):
        bare = [_bare_key(part) for part in node.parts]
        if len(keys) > 1 and (at := _find(bare, keys)) is not None:
            typed = replace(node, parts=parts[at : at + len(keys)])
            either = Or((typed, *(a.limit(a.phrase) for a in additions)))
            parts = (*parts[:at], either, *parts[at + len(keys) :])
            if len(parts) == 1:
                return either
    return replace(node, parts=parts)


def _bare_key(node: Node) -> str:
    match node:
        case Phrase(words=(word,), field=None, added="") if word.literal:
            return word.key
    return ""


def _find(row: list[str], keys: tuple[str, ...]) -> int | None:
    places = range(len(row) - len(keys) + 1)
    return next((at for at in places if tuple(row[at : at + len(keys)]) == keys), None)
