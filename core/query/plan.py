"""What a search engine is asked.

An engine finds the documents that are worth reading. It gets plain keys joined by *and* and *or*,
which every true match satisfies. Phrases, proximity, case and negation are left to the matcher.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.corpus.corpus import Corpus
from core.query.tree import Node, Not, Or, Phrase, Word
from core.query.words import keys_for

# A word that stands for more keys than this narrows too little to be worth sending.
MOST_KEYS = 1000
# So does one that occurs more often than this, and than once in ten documents: fetching its
# documents' numbers would take longer than reading the rest.
MOST_OCCURRENCES = 20_000


@dataclass(frozen=True)
class Group:
    operator: Literal["and", "or"]
    parts: tuple["Clause", ...]


# A list of keys is met by any one of them.
Clause: TypeAlias = Group | list[str]


def required(node: Node, corpus: Corpus) -> Clause | None:
    """What every document that matches must have. None if any document may match."""
    if isinstance(node, Not) or (isinstance(node, Phrase) and node.field):
        return None
    if isinstance(node, Phrase):
        parts = [_any_key(corpus, word) for word in node.words]
    else:
        parts = [required(part, corpus) for part in node.parts]
    operator: Literal["and", "or"] = "or" if isinstance(node, Or) else "and"
    if operator == "or" and None in parts:
        return None
    # Servers limit how deep clauses nest.
    flat: list[Clause] = []
    for part in parts:
        if part is not None:
            flat += part.parts if isinstance(part, Group) and part.operator == operator else [part]
    return Group(operator, tuple(flat)) if len(flat) > 1 else next(iter(flat), None)


def _any_key(corpus: Corpus, word: Word) -> Clause | None:
    vocabulary, keys = corpus.vocabulary, keys_for(corpus.vocabulary, word)
    most = max(MOST_OCCURRENCES, len(corpus.catalogue) // 10)
    if len(keys) > MOST_KEYS or vocabulary.key_count[keys].sum() > most:
        return None
    # Half of a word that was broken over two lines is indexed, but is no key of its own.
    return [word.key] if word.literal else vocabulary.keys.take(keys)
