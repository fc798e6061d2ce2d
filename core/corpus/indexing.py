"""A corpus as a search engine is given it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl

from core.arrays import Array, distinct, mask_of, offsets
from core.columns import series
from core.corpus.corpus import Corpus


def indexed_texts(corpus: Corpus, documents: Array) -> Iterator[tuple[int, str]]:
    """The version of each document of a mask, with its distinct keys, as read and as printed."""
    vocabulary = corpus.vocabulary
    keys, bits = series(vocabulary.keys), len(vocabulary.keys).bit_length()
    repaired = mask_of(vocabulary.repaired, len(vocabulary))
    for stretch in corpus.releasing(corpus.stretches(documents=documents)):
        first, last = np.searchsorted(corpus.starts, [stretch.start, stretch.stop]).tolist()
        # Each document's number stands above its keys, so that one sort serves them all.
        bases = np.arange(last - first + 1) << bits
        bases = bases.astype(np.promote_types(np.min_scalar_type(bases[-1]), np.uint32))
        above = np.repeat(bases[:-1], np.diff(corpus.starts[first : last + 1]))
        words = corpus.words[stretch]
        twice = np.flatnonzero(repaired.take(words))
        printed = above[twice] | vocabulary.printed_key[words[twice]]
        held = distinct(np.concatenate([above | vocabulary.key.take(words), printed]))
        spelled = keys.gather(held & (1 << bits) - 1)
        edges = offsets(spelled.str.len_bytes().to_numpy() + 1)[np.searchsorted(held, bases)]
        whole = spelled.str.join(" ").cast(pl.Binary).item()
        versions = corpus.catalogue.version[first:last].tolist()
        for version, (start, stop) in zip(versions, pairwise(edges.tolist()), strict=True):
            yield version, whole[start:stop].decode()
