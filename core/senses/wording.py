"""The words of the passage around each use.

A word's vector says more of its grammar than of its subject. These words say the subject.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from core.arrays import Array
from core.build import Build
from core.text.lexicon import Word

REACH = 40


def wording(build: Build, spans: Array) -> sparse.csr_array:
    """A row of unit length for each span, with a column for each key of the vocabulary.

    A content word counts under its lemma, and the more the rarer it is and the nearer it stands.
    """
    corpus, lexicon = build.corpus, build.lexicon
    around = corpus.around(spans[:, 0], spans[:, 1], REACH)
    lemmas, own = lexicon.lemma[around], lexicon.lemma[corpus.words[spans[:, 1] - 1]]
    row, place = np.nonzero((lexicon.word_class[around] > Word.ADVERB) & (lemmas != own[:, None]))
    column = lemmas[row, place].astype(np.int64)
    rarity = np.maximum(-np.log(100 * build.lemma_rates[column] + 1e-3), 0.5)
    weights = rarity * (np.abs(place - (REACH - 0.5)) + 0.5) ** -0.6
    shape = (len(spans), len(corpus.vocabulary.keys))
    bags = sparse.csr_array((weights.astype(np.float32), (row, column)), shape)
    lengths = np.sqrt(bags.multiply(bags).sum(axis=1)) + np.float32(1e-9)
    return (sparse.diags_array(1 / lengths) @ bags).tocsr()


def joint_wording(samples: Sequence[tuple[Build, Array]]) -> sparse.csr_array:
    """The same for spans of several collections, each of which numbers its keys in its own way."""
    numbers: dict[str, int] = {}
    parts = []
    for build, spans in samples:
        bags = wording(build, spans)
        keys = build.corpus.vocabulary.keys.take(bags.indices)
        columns = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
        parts.append((bags.data, columns, bags.indptr))
    shaped = [sparse.csr_array(part, (len(part[2]) - 1, len(numbers) + 1)) for part in parts]
    return sparse.vstack(shaped, format="csr")
