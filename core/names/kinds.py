"""Whether two names are of one kind of thing, by the tagger and by the words beside them."""

import numpy as np

from core.arrays import Array
from core.corpus.corpus import Corpus
from core.names.candidates import Candidates
from core.names.cues import entries_of
from core.names.profiles import thinned
from core.names.titles import COURTESIES, HONORIFICS, TITLES
from core.text.lexicon import Word
from core.text.tokens import Gap, Shape

MOST_USES = 60

_HONORIFICS, _OFFICES = (" ".join(sorted(words)) for words in (HONORIFICS, TITLES - COURTESIES))


def kinds(c: Candidates) -> dict[str, Array]:
    """Arrays here have the candidates, and then the subject."""
    corpus, stock, own = c.build.corpus, c.stock, c.subject.name
    mentions, forms, word_class = stock.mentions, stock.forms, c.build.lexicon.word_class
    names = np.append(c.names, c.names[0] if own is None else own)
    votes = stock.types.votes[names].astype(float)
    votes[-1] *= own is not None
    shares = (votes + 0.1) / (votes + 0.1).sum(axis=1, keepdims=True)

    spans, owner = forms.spans(mentions, c.names, MOST_USES)
    mine = thinned(c.spans, MOST_USES)
    spans, owner = np.concatenate([spans, mine]), np.append(owner, [len(c.names)] * len(mine))

    def share(of_uses: Array) -> Array:
        return np.bincount(owner, of_uses) / np.bincount(owner)

    def apart(values: Array) -> Array:
        return np.abs(values[:-1].astype(float) - values[-1])

    titled, office, pronoun, thing = map(share, _signs_of_a_person(corpus, spans))
    signs = np.maximum.reduce([shares[:, 0], 5 * office, 4 * (pronoun - 0.15)])
    person = np.maximum(signs * (thing < 0.3), 8 * titled).clip(0, 1) * (not c.subject.is_word)
    # A member of a body, or its government, is not what a thing is called.
    role = np.array([label.split()[1:2] == ["of"] for label in (*c.labels, c.subject.label)])
    adjective = word_class[corpus.words[spans[:, 1] - 1]] == Word.ADJECTIVE
    followed = word_class[corpus.words[spans[:, 1]]] >= Word.NOUN
    return {
        "only one is something of something": apart(role & (forms.bare[names] == names)),
        "same type": np.sqrt(shares[:-1] * shares[-1]).sum(axis=1),
        "people": np.sqrt(person[:-1] * person[-1]),
        "both hold an office": np.minimum(office[:-1], office[-1]),
        "only one a person": apart(person),
        "only one an adjective": apart(share(adjective)),
        "only one before nouns": apart(share(followed & (corpus.kinds(spans[:, 1]) == Gap.SPACE))),
        "part of longer names": (1 - mentions.alone[c.names] / mentions.count(c.names)) ** 3,
    }


def _signs_of_a_person(corpus: Corpus, spans: Array) -> list[Array]:
    """For each mention: an honorific, an office, *he* or *who* soon after; and, against, *the*."""

    def among(words: str, entries: Array) -> Array:
        return entries_of(corpus.vocabulary, words)[entries]

    around = corpus.around(spans[:, 0], spans[:, 1], 8)
    first, before = corpus.words[spans[:, 0]], around[:, 7]
    thing, long = among("the in at", before), spans[:, 1] - spans[:, 0] > 1
    after_office = among(_OFFICES, before) & (corpus.vocabulary.shape[before] == Shape.TITLE)
    after_office &= corpus.kinds(spans[:, 0]) >= Gap.COMMA
    return [
        among(_HONORIFICS, first) & long & ~thing,
        after_office | among(_OFFICES, first) & long & ~thing,
        among("he his him who whom", around[:, 8:]).sum(axis=1) > 0,
        thing,
    ]
