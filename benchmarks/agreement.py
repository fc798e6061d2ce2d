"""How well the lists of the fast path agree with those from tagging every word."""

from itertools import combinations

import numpy as np

from core.corpus.corpus import Corpus
from core.senses.lists import Items, find_items, joining_words
from core.text import tagger
from core.text.lexicon import CLASS_OF_TAG, Lexicon, Word

WORDS_PER_DOCUMENT = 2000


def list_agreement(corpus: Corpus, lexicon: Lexicon, documents: int = 100) -> dict[str, float]:
    """Precision, recall and F1 over pairs of list items, on documents spread over the corpus."""
    nlp, roles = tagger.load(tagger.DEFAULT_PIPELINE), joining_words(corpus)
    tally = {"heads": np.zeros(3), "phrases": np.zeros(3)}
    for document in np.unique(np.linspace(0, len(corpus.sizes) - 1, documents).astype(int)):
        start = int(corpus.starts[document])
        stop = min(int(corpus.starts[document + 1]), start + WORDS_PER_DOCUMENT)
        # A line break inside a sentence is a token to spaCy, and would only mislead the reference.
        pieces = corpus.pieces(start, stop, repaired=True)
        pieces[::2] = [
            gap if gap.isprintable() else " ".join(f"x{gap}x".split())[1:-1] for gap in pieces[::2]
        ]
        ends = np.cumsum([len(piece) for piece in pieces])
        doc = nlp("".join(pieces), disable=["ner", "lemmatizer"])
        token = np.searchsorted([token.idx for token in doc], ends[::2], "right") - 1
        full = np.array([CLASS_OF_TAG.get(doc[int(at)].pos_, Word.OTHER) for at in token])
        words, gaps = corpus.words[start:stop], corpus.kinds(slice(start, stop))
        full[words == 0] = Word.OTHER
        fast_items = find_items(lexicon.word_class[words], gaps, roles[words])
        full_items = find_items(full, gaps, roles[words])
        for level, counts in tally.items():
            ours, theirs = _pairs(fast_items, level), _pairs(full_items, level)
            counts += len(ours & theirs), len(ours), len(theirs)
    scores = {}
    for level, counts in tally.items():
        both, found, expected = counts.tolist()
        scores[f"{level} precision"] = both / found
        scores[f"{level} recall"] = both / expected
        scores[f"{level} F1"] = 2 * both / (found + expected)
    return scores


def _pairs(items: Items, level: str) -> set[tuple[tuple[int, int], tuple[int, int]]]:
    spans = np.column_stack([items.head if level == "heads" else items.start, items.stop])
    lists = np.split(spans, np.flatnonzero(items.opens))
    return {pair for one in lists for pair in combinations(map(tuple, one.tolist()), 2)}
