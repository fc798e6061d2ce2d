"""A corpus as a search engine is given it."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Array, offsets
from core.columns import series
from core.corpus.corpus import Corpus
from core.storage import release

_STRETCHES_PER_RELEASE = 32


def indexed_texts(corpus: Corpus, documents: Array) -> Iterator[tuple[int, str]]:
    """The version of each document of a mask, with its keys as read and those only printed."""
    vocabulary = corpus.vocabulary
    keys, repaired = series(vocabulary.keys), vocabulary.repaired
    texts = keys.gather(vocabulary.key)
    both = texts.gather(repaired) + " " + keys.gather(vocabulary.printed_key[repaired])
    texts = texts.scatter(repaired, both)
    for number, stretch in enumerate(corpus.stretches(documents=documents)):
        first, last = np.searchsorted(corpus.starts, [stretch.start, stretch.stop]).tolist()
        words, starts = texts.gather(corpus.words[stretch]), corpus.starts[first : last + 1]
        lengths = offsets(words.str.len_bytes().to_numpy() + 1)[starts - stretch.start].tolist()
        whole = words.str.join(" ").cast(bytes).item()
        versions = corpus.catalogue.version[first:last].tolist()
        for version, start, stop in zip(versions, lengths, lengths[1:], strict=False):
            yield version, whole[start:stop].decode()
        if number % _STRETCHES_PER_RELEASE == 0:
            release(corpus.words)
