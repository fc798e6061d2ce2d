"""The query tree. It knows nothing of any engine or corpus."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from core.corpus.scope import Scope
from core.text.tokens import fold, words_of

# Fields that every document has, beside its metadata.
OWN_FIELDS = ("title", "id")


@dataclass(frozen=True)
class Word:
    """One word as typed. ``*`` stands for any letters and ``?`` for one."""

    text: str
    edits: int = 0
    exact_case: bool = False
    typed: bool = True  # False in a name that stands in for another

    @property
    def key(self) -> str:
        return fold(self.text)

    @property
    def wild(self) -> bool:
        return "*" in self.text or "?" in self.text

    @property
    def literal(self) -> bool:
        return not (self.wild or self.edits)


@dataclass(frozen=True)
class Phrase:
    """Words in a row, in the text or in a field. ``added`` names the co-reference it stands for."""

    words: tuple[Word, ...]
    field: str | None = None
    added: str = ""

    @classmethod
    def of(cls, text: str, added: str = "") -> "Phrase":
        return cls(tuple(map(Word, words_of(text))), added=added)


@dataclass(frozen=True)
class Near:
    """All the parts, in any order, with at most ``distance`` other words among them."""

    parts: tuple["Node", ...]
    distance: int


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Not:
    parts: tuple["Node"]


@dataclass(frozen=True)
class During:
    """The part, in documents of some dates. With no part, all those documents."""

    parts: tuple["Node", ...]
    dates: Scope


Node: TypeAlias = Phrase | Near | And | Or | Not | During


def nodes(node: Node) -> Iterator[Node]:
    yield node
    for part in () if isinstance(node, Phrase) else node.parts:
        yield from nodes(part)


def phrases(node: Node, negated: bool = True) -> Iterator[Phrase]:
    """The leaves from left to right; without ``negated``, only those that are looked for."""
    if isinstance(node, Phrase):
        yield node
    elif negated or not isinstance(node, Not):
        for part in node.parts:
            yield from phrases(part, negated)


def describe(node: Node, nested: bool = False) -> str:
    """How a query was read, in words."""
    if isinstance(node, Phrase):
        return _describe_phrase(node)
    parts = [describe(part, nested=True) for part in node.parts]
    match node:
        case Not():
            return f"NOT {parts[0]}"
        case During(dates=dates):
            ends = (("from", dates.start), ("to", dates.end))
            text = " ".join([*(parts or ["dated"]), *(f"{w} {date}" for w, date in ends if date)])
        case Near(distance=distance):
            others = f"{distance} other word{'s' * (distance != 1)}"
            text = f"{' and '.join(parts)} with at most {others} between"
        case _:
            text = (" AND " if isinstance(node, And) else " OR ").join(parts)
    return f"({text})" if nested else text


def _describe_phrase(phrase: Phrase) -> str:
    text = " ".join(word.text for word in phrase.words)
    notes = [f"in {phrase.field}"] if phrase.field else []
    if any(word.exact_case for word in phrase.words):
        notes.append("in exactly this case")
    if "?" in text:
        notes.append("? is any one letter")
    if edits := max(word.edits for word in phrase.words):
        notes.append(f"give or take {edits} letter{'s' * (edits > 1)}")
    return f"“{text}”" + (f" [{', '.join(notes)}]" if notes else "")
