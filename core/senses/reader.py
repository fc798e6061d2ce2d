"""Occurrences of a collection as vectors that can be compared."""

from functools import lru_cache

import numpy as np

from core.arrays import Array, distinct
from core.build import Build
from core.corpus.corpus import Corpus
from core.senses import encoder, sampling
from core.storage import mapped, whole_folder
from core.text.lexicon import Word

REFERENCE_WORDS = 400


def unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Reader:
    """Each dimension is standardised over many words of the collection, so that what all words
    share does not drown what tells one word's uses apart."""

    def __init__(self, build: Build, model: str) -> None:
        self.corpus, self.encoder = build.corpus, encoder.load(model)
        self.stretch = encoder.stretch_of(model)
        folder = build.folder / f"reference-{encoder.identity(model)}"
        if not folder.is_dir():
            vectors = self.encoder.encode(sampling.contexts(self.corpus, _reference(build), 10))
            with whole_folder(folder) as scratch:
                np.save(scratch / "moments.npy", [vectors.mean(axis=0), vectors.std(axis=0) + 1e-6])
        self.mean, self.spread = mapped(folder / "moments.npy")

    def read(self, spans: Array, reach: int, corpus: Corpus | None = None) -> Array:
        if not len(spans):
            return np.empty((0, len(self.mean)), np.float32)
        vectors = self.encoder.encode(sampling.contexts(corpus or self.corpus, spans, reach))
        return unit_length((vectors - self.mean) / self.spread)


reader = lru_cache(maxsize=8)(Reader)


def _reference(build: Build) -> Array:
    """The spans of content words from all over the collection."""
    entries = build.corpus.words
    words = distinct(np.linspace(0, len(entries) - 1, 4 * REFERENCE_WORDS).astype(int))
    words = words[entries[words] > 0]
    content = words[build.lexicon.word_class[entries[words]] >= Word.VERB]
    words = content if len(content) > 15 else words
    words = words[:: -(-len(words) // REFERENCE_WORDS)]
    return np.column_stack([words, words + 1])
