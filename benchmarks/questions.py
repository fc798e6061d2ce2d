"""What to ask of a collection. The words are drawn from it at random, and none is asked twice."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.build import Build
from core.text.lexicon import Word
from core.text.tokens import Gap, Shape


class Feature(NamedTuple):
    """``page`` and ``route`` are paths under a collection, with ``{}`` for what is asked."""

    asks: str
    page: str | None
    route: str
    command: tuple[str, ...] = ()
    slow: bool = False  # and so asked less often


FEATURES = {
    "Search, a word": Feature("word", "search/?q={}", "search/?q={}", ("search",)),
    "Search, a phrase": Feature("phrase", "search/?q={}", "search/?q={}"),
    "Concordance": Feature("word", "search/?view=concordance&q={}", "search/concordance/?q={}"),
    "Collocates": Feature("word", "search/?view=collocates&q={}", "search/collocates/?q={}"),
    "Export of every hit": Feature("word", None, "search/export.csv?q={}", slow=True),
    "A document": Feature("document", "documents/{}/", "documents/{}/"),
    "Suggestions": Feature("prefix", None, "suggest/?q={}"),
    "Co-references": Feature("name", "names/?q={}", "names/?q={}", ("names",)),
    # One page shows the senses of both methods.
    "List senses": Feature(
        "word",
        None,
        "senses/?method=lists&q={}",
        ("senses", "--method", "lists"),
    ),
    "Usage senses": Feature(
        "word",
        "senses/?q={}",
        "senses/?method=usage&q={}",
        ("senses", "--method", "usage"),
        slow=True,
    ),
}


def draw(build: Build, seed: int) -> dict[str, Iterator[str]]:
    """A few hundred of each kind, common and rare alike."""
    random, corpus, mentions = np.random.default_rng(seed), build.corpus, build.mentions
    vocabulary, lexicon = corpus.vocabulary, build.lexicon
    noun = (lexicon.word_class == Word.NOUN) & (vocabulary.shape == Shape.LOWER)
    own_lemma = noun & (lexicon.lemma == vocabulary.key) & (vocabulary.length > 3)
    counts = np.bincount(vocabulary.key, vocabulary.count * own_lemma)
    words = vocabulary.keys.take(_by_rank(counts, 3000, random))
    at = random.integers(1, len(corpus.words), 50_000)
    at = at[noun[corpus.words[at]] & noun[corpus.words[at - 1]] & (corpus.kinds(at) == Gap.SPACE)]
    phrases = dict.fromkeys(f'"{corpus.phrase(one - 1, one + 1)}"' for one in at.tolist())
    return {
        "word": iter(words),
        "prefix": iter(dict.fromkeys(word[:4] for word in words)),
        "phrase": iter(phrases),
        "name": iter(mentions.label.take(_by_rank(mentions.documents, 2000, random))),
        "document": iter(corpus.catalogue.id.take(random.permutation(len(corpus.catalogue)))),
    }


def worst_cases(build: Build) -> dict[str, str]:
    """Routes, by what they ask."""
    mentions = build.mentions
    name = mentions.label[int(np.diff(mentions.name_starts).argmax())]
    return {
        "Search, *the*": "search/?q=the",
        'Search, `"of the"`': 'search/?q="of the"',
        "Search, `a*`": "search/?q=a*",
        "Search, `*tion`": "search/?q=*tion",
        "Search, `goverment~`": "search/?q=goverment~",
        'Search, `"the of"~5`': 'search/?q="the of"~5',
        "Concordance, *the*": "search/concordance/?q=the",
        "Export, *the*": "search/export.csv?q=the",
        "Co-references, the commonest name": f"names/?q={name}",
        "Replaced words, the first asked of a build": "names/?q=ship",
        "List senses, *time*": "senses/?method=lists&q=time",
        "Usage senses, *the*": "senses/?method=usage&q=the",
    }


def _by_rank(counts: Array, most: int, random: np.random.Generator) -> Array:
    """Of the ``most`` commonest, each with a chance that falls with its rank, as readers' does."""
    commonest = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
    chance = 1 / (np.arange(len(commonest)) + 100)
    return random.choice(commonest, len(commonest) // 4, replace=False, p=chance / chance.sum())
