"""What the passage around each use is about, as a short vector."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.linalg import eigh

from core.arrays import Array
from core.build import Build
from core.text.lexicon import Word

REACH = 40
DIMENSIONS = 24


def topics(samples: Sequence[tuple[Build, Array]]) -> Array:
    """Latent semantic analysis of the content words around some spans of some collections.

    A word counts by how much commoner it is here than elsewhere, and by how near it stands.
    """
    numbers: dict[str, int] = {}
    cells, size = [], 0
    for build, spans in samples:
        corpus, lexicon = build.corpus, build.lexicon
        around = corpus.around(spans[:, 0], spans[:, 1], REACH)
        own = lexicon.lemma[corpus.words[spans[:, 1] - 1]]
        row, place = np.nonzero(
            (lexicon.word_class[around] > Word.ADVERB) & ~np.isin(lexicon.lemma[around], own)
        )
        lemmas, lemma, counts = np.unique(
            lexicon.lemma[around[row, place]], return_inverse=True, return_counts=True
        )
        expected = build.lemma_rates[lemmas] * 2 * REACH * len(spans) + 1
        telling = np.log(np.maximum(counts / expected, 1)) * (counts > 2)
        columns = np.array(
            [numbers.setdefault(key, len(numbers)) for key in corpus.vocabulary.keys.take(lemmas)],
            int,
        )
        cells.append(
            (
                telling[lemma] * (np.abs(place - (REACH - 0.5)) + 0.5) ** -0.6,
                row + size,
                columns[lemma],
            )
        )
        size += len(spans)
    weights, rows, columns = map(np.concatenate, zip(*cells, strict=True))
    bags = sparse.csr_array((weights, (rows, columns)), (size, len(numbers) + 1)).sqrt()
    overlap = (bags @ bags.T).toarray()
    lengths = np.sqrt(np.diag(overlap)) + 1e-9
    overlap /= np.outer(lengths, lengths)
    overlap -= overlap.mean(axis=0) + overlap.mean(axis=1)[:, None] - overlap.mean()
    values, vectors = eigh(overlap, subset_by_index=[max(size - DIMENSIONS, 0), size - 1])
    reduced = vectors * np.sqrt(np.maximum(values, 0))
    return (reduced / (np.linalg.norm(reduced, axis=1, keepdims=True) + 1e-4)).astype(np.float32)
