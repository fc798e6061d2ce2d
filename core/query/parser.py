"""From what the user typed to a query tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import regex
from lark import Lark, Token, Transformer, UnexpectedInput

from core.corpus.scope import Scope
from core.errors import Mistake
from core.query.tree import OWN_FIELDS, And, During, Near, Node, Not, Or, Phrase, Word, phrases
from core.text.tokens import WORD

LONGEST_QUERY = 2000
DEEPEST = 12
MOST_WORDS = 150
MOST_PATTERNS = 20
MOST_NEAR_PARTS = 8
FARTHEST = 1000

_GRAMMAR = r"""
    ?start: any
    ?any: all (_OR all)*
    ?all: near (_AND? near)*
    ?near: signed (NEAR signed)*
    ?signed: NOT signed -> negation | _PLUS? FIELD atom -> field | _PLUS? atom
        | RANGE -> range
    ?atom: _OPEN any _CLOSE | [EXACT] (QUOTED | TERM) [TILDE] -> words

    _OR.2: /OR(?![^\s("“„«])/ | /\|\|?/
    _AND.2: /AND(?![^\s("“„«])/
    NOT.2: /NOT(?![^\s("“„«])/ | /[-−–](?=[\w("“„«*?=])/
    NEAR.2: /(NEAR|(?i:near|w)\/[0-9]+)(?![^\s("“„«])/
    FIELD.2: /[^\W\d][\w.-]*:(?=[\w("“„«*?=])/
    _PLUS.2: /\+(?=[\w("“„«*?=])/
    EXACT.2: /=(?=[\w"“„«*?])/
    RANGE.3: /[\w.]+:[\[{<>]/
    TILDE: /~[0-9]*(\.[0-9]+)?/
    _OPEN: "("
    _CLOSE: ")"
    QUOTED: /["“„«][^"“”„«»]*["”“»]/
    TERM: /[^\s()"“”„«»~|]+/
    %ignore /\s+/
"""
_PATTERN = regex.compile(rf"(?:{WORD}|[*?])+", regex.V1)
_QUESTION_MARK = regex.compile(r"(?<!\?)\?(?![\w*?])")


class QueryMistake(Mistake):
    """``position`` is where in the query the mistake is, counted from 0."""

    def __init__(self, cause: str, position: int | None) -> None:
        self.position = position or 0
        super().__init__(f"{cause} (at character {self.position + 1} of the query).")


def parse(text: str) -> Node:
    if len(text) > LONGEST_QUERY:
        raise Mistake(f"The query is over {LONGEST_QUERY:,} characters long.")
    if not _PATTERN.search(text):
        raise Mistake("The query has no word to search for.")
    try:
        node: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise _explain(error, text) from None
    if node is None:
        raise Mistake("The query has no word to search for.")
    return checked(node)


def checked(node: Node) -> Node:
    words = [word for phrase in phrases(node) for word in phrase.words]
    if len(words) > MOST_WORDS:
        raise Mistake(f"The query has {len(words)} words, and the limit is {MOST_WORDS}.")
    if sum(not word.literal for word in words) > MOST_PATTERNS:
        raise Mistake(
            f"The query is too broad: use at most {MOST_PATTERNS} wildcard or fuzzy words."
        )
    return node


def near(parts: Sequence[Node], distance: int, position: int | None = None) -> Node:
    if len(parts) > MOST_NEAR_PARTS or distance > FARTHEST:
        limits = f"at most {MOST_NEAR_PARTS} parts, at most {FARTHEST:,} words apart"
        raise QueryMistake(f"A proximity search takes {limits}", position)
    if not all(map(has_place, parts)):
        raise QueryMistake("Only words, phrases and alternatives can be near each other", position)
    return Near(tuple(parts), distance) if len(parts) > 1 else parts[0]


def has_place(node: Node) -> bool:
    """Whether each match of a node is one stretch of the text."""
    if isinstance(node, Phrase):
        return node.field is None
    return isinstance(node, Or | Near | During) and all(map(has_place, node.parts or [And(())]))


class _Builder(Transformer[Token, Node | None]):
    """Mere punctuation becomes None, and is left out."""

    def any(self, parts: list[Node | None]) -> Node | None:
        return _group(Or, parts)

    def all(self, parts: list[Node | None]) -> Node | None:
        return _group(And, parts)

    def near(self, children: list[Any]) -> Node | None:
        node = children[0]
        for operator, part in zip(children[1::2], children[2::2], strict=True):
            if node is None or part is None:
                raise QueryMistake("NEAR needs a word on each side", operator.start_pos)
            distance = int(operator.partition("/")[2] or 10)
            node = _shallow(near([node, part], distance, operator.start_pos))
        return node

    def negation(self, children: list[Any]) -> Node | None:
        return children[1] and _shallow(Not((children[1],)))

    def field(self, children: list[Any]) -> Node | None:
        name, node = children
        return node if node is None or name.lower() == "text:" else _in_field(node, name)

    def range(self, children: list[Any]) -> None:
        cause = "Only dates have ranges, which are written date:1848/1852"
        raise QueryMistake(cause, children[0].start_pos)

    def words(self, children: list[Any]) -> Node | None:
        exact, token, tilde = children
        quoted = token.type == "QUOTED"
        # A quotation that asks a question ends a word with a mark, not with a wildcard.
        texts = _PATTERN.findall(_QUESTION_MARK.sub("", token) if quoted else token)
        if not any(text.strip("?") for text in texts):
            return None
        if not any(text.strip("*?") for text in texts):
            raise QueryMistake("A wildcard alone is too broad: add a letter", token.start_pos)
        words = [Word(regex.sub(r"\*+", "*", text), exact_case=bool(exact)) for text in texts]
        if tilde and "." in tilde:
            raise QueryMistake("Write a whole number after ~", tilde.start_pos)
        if tilde and quoted:
            return near([Phrase((word,)) for word in words], int(tilde[1:] or 10), tilde.start_pos)
        if tilde:
            edits = int(tilde[1:] or 1 + (len(token) > 5))
            if edits > 2 or any(word.wild for word in words) or exact:
                cause = "A fuzzy word differs by at most 2 letters, and has no wildcard or ="
                raise QueryMistake(cause, tilde.start_pos)
            words = [replace(word, edits=edits) for word in words]
        return Phrase(tuple(words))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def _group(kind: type[And] | type[Or], parts: list[Node | None]) -> Node | None:
    real = tuple(part for part in parts if part is not None)
    return _shallow(kind(real)) if len(real) > 1 else next(iter(real), None)


def _shallow(node: Node) -> Node:
    def depth(node: Node) -> int:
        return 0 if isinstance(node, Phrase) else 1 + max(map(depth, node.parts), default=0)

    if depth(node) > DEEPEST:
        raise Mistake(f"The query is nested too deep: the limit is {DEEPEST} levels.")
    return node


def _in_field(node: Node, name: Token) -> Node:
    if isinstance(node, Near):
        raise QueryMistake("Proximity works in the text, not in a field", name.start_pos)
    if not isinstance(node, Phrase):
        parts: Any = tuple(_in_field(part, name) for part in node.parts)
        return replace(node, parts=parts)
    field = name[:-1].lower() if name[:-1].lower() in ("date", *OWN_FIELDS) else name[:-1]
    if field != "date":
        return replace(node, field=node.field or field)
    date = "-".join(word.text for word in node.words)
    try:
        dates = Scope.parse(date, date)
    except Mistake:
        dates = Scope()
    if not dates.start:
        cause = "A date is written date:1848, date:1848-03-25, date:1840s or date:1848/1852"
        raise QueryMistake(cause, name.start_pos)
    return During((), dates)


def _explain(error: UnexpectedInput, text: str) -> QueryMistake:
    token = getattr(error, "token", None)
    if token is None:
        return QueryMistake("This quotation mark has no partner", error.pos_in_stream)
    if token.type != "$END":
        before = text[: token.start_pos]
        unopened = token == ")" and before.count("(") <= before.count(")")
        missing = f"A word is missing before “{token}”"
        cause = "This bracket was never opened" if unopened else missing
        return QueryMistake(cause, token.start_pos)
    if "_CLOSE" in getattr(error, "expected", ()):
        opened = []
        for match in regex.finditer(r'"[^"]*"|[()]', text):
            if match[0] == "(":
                opened.append(match.start())
            elif match[0] == ")" and opened:
                opened.pop()
        return QueryMistake("This bracket is never closed", opened[-1] if opened else 0)
    return QueryMistake("A word is missing after this", token.start_pos)
