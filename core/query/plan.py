"""What a search engine is asked, and what it is given to index.

An engine only narrows and ranks. It gets plain keys joined by *and* and *or*, which every true
match satisfies. Phrases, proximity, case and negation are left to the matcher.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from core.arrays import Array, mask_of
from core.corpus.corpus import Corpus
from core.corpus.vocabulary import Vocabulary
from core.query.tree import Node, Not, Or, Phrase, Word, phrases
from core.query.words import keys_for

# A word that stands for more keys than this narrows too little to be worth sending.
MOST_KEYS = 1000
RANKED_KEYS = 10


@dataclass(frozen=True)
class Group:
    operator: Literal["and", "or"]
    parts: tuple["Clause", ...]


# A list of keys is met by any one of them.
Clause: TypeAlias = Group | list[str]


@dataclass(frozen=True)
class Plan:
    required: Clause | None  # None: every document
    ranking: list[tuple[str, ...]]  # words and phrases that raise a document's score


def plan(query: Node, vocabulary: Vocabulary) -> Plan:
    ranking: list[tuple[str, ...]] = []
    for phrase in phrases(query, negated=False):
        if phrase.field is None and all(word.literal for word in phrase.words):
            ranking.append(tuple(word.key for word in phrase.words))
        elif phrase.field is None:
            for word in phrase.words:
                keys = keys_for(vocabulary, word)
                commonest = keys[np.argsort(-vocabulary.key_count[keys], kind="stable")]
                ranking += [(key,) for key in vocabulary.keys.take(commonest[:RANKED_KEYS])]
    return Plan(_required(query, vocabulary), list(dict.fromkeys(ranking)))


def indexed_texts(corpus: Corpus, documents: Array) -> Iterator[tuple[int, str]]:
    """Each document's version, with its keys as read and then those only printed."""
    vocabulary = corpus.vocabulary
    keys = np.array(vocabulary.keys.tolist(), object)
    read, printed = keys[vocabulary.key], keys[vocabulary.printed_key]
    repaired = mask_of(vocabulary.repaired, len(vocabulary))
    for document in documents.tolist():
        words = corpus.words[corpus.starts[document] : corpus.starts[document + 1]].astype(np.intp)
        both = read[words].tolist() + printed[words[repaired[words]]].tolist()
        yield int(corpus.catalogue.version[document]), " ".join(both)


def _required(node: Node, vocabulary: Vocabulary) -> Clause | None:
    if isinstance(node, Not) or (isinstance(node, Phrase) and node.field):
        return None
    if isinstance(node, Phrase):
        parts = [_any_key(vocabulary, word) for word in node.words]
    else:
        parts = [_required(part, vocabulary) for part in node.parts]
    known = tuple(part for part in parts if part is not None)
    if not known or (isinstance(node, Or) and len(known) < len(parts)):
        return None
    return known[0] if len(known) == 1 else Group("or" if isinstance(node, Or) else "and", known)


def _any_key(vocabulary: Vocabulary, word: Word) -> Clause | None:
    if word.literal:
        return [word.key]
    keys = keys_for(vocabulary, word)
    return vocabulary.keys.take(keys) if len(keys) <= MOST_KEYS else None
