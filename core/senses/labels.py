"""Words that tell some uses of a term from its other uses."""

from collections import Counter

import numpy as np
from scipy import sparse

from core.arrays import Array
from core.build import Build
from core.text.lexicon import Word
from core.text.tokens import Gap, Shape

REACH = 10


class Company:
    """The content words near each use, by lemma. A word counts for more the nearer it stands."""

    def __init__(self, build: Build, spans: Array, voices: Array | None = None) -> None:
        self.build, self.spans = build, spans
        corpus, lexicon = build.corpus, build.lexicon
        self.voices = np.arange(len(spans)) if voices is None else voices
        around = corpus.around(spans[:, 0], spans[:, 1], REACH)
        own = lexicon.lemma[corpus.words[np.concatenate([spans[:, 0], spans[:, 1] - 1])]]
        content = (lexicon.word_class[around] > Word.ADVERB) & (
            corpus.vocabulary.length[around] > 2
        )
        row, column = np.nonzero(content & ~np.isin(lexicon.lemma[around], own))
        self.entries = around[row, column]
        self.lemmas, self.columns = np.unique(lexicon.lemma[self.entries], return_inverse=True)
        distance = np.abs(column - (REACH - 0.5)) + 0.5
        cells = ((0.4 + 1.6 / distance**1.5).astype(np.float32), (row, self.columns))
        self.nearness = sparse.csr_array(cells, (len(spans), len(self.lemmas)))
        self.rates = build.lemma_rates[self.lemmas]

    def scores(self, uses: Array, against: Array | None = None) -> Array:
        """High for a word that many of these uses have, and that other uses and other text lack."""
        own = self.nearness[uses]
        row, column = own.nonzero()
        heard = np.unique(column.astype(np.int64) * len(self.spans) + self.voices[uses][row])
        voices = np.bincount(heard // len(self.spans), minlength=len(self.lemmas))
        share = own.sum(axis=0) / len(uses)
        others = np.setdiff1d(np.arange(len(self.spans)) if against is None else against, uses)
        elsewhere = self.nearness[others].sum(axis=0) / max(len(others), 1)
        rarity = np.log(np.maximum(share / (self.rates * REACH + 1e-4), 1))
        attested = voices >= min(2, len(np.unique(self.voices[uses])))
        return share**0.8 * rarity * (share / (share + 1.5 * elsewhere + 1e-9)) ** 2 * attested

    def terms(self, uses: Array, most: int, against: Array | None = None) -> list[str]:
        scores = self.scores(uses, against)
        best = np.argsort(-scores, kind="stable")[:most]
        return [self.spelled(column) for column in best[scores[best] > 0]]

    def spelled(self, column: int) -> str:
        """A word as it most often stands here; in lower case, unless it is a name."""
        vocabulary = self.build.corpus.vocabulary
        keys, counts = np.unique(
            vocabulary.key[self.entries[self.columns == column]], return_counts=True
        )
        entries = vocabulary.read_as(keys[counts.argmax()][None])
        lower = entries[vocabulary.shape[entries] == Shape.LOWER]
        if 5 * vocabulary.count[lower].sum() > vocabulary.count[entries].sum():
            entries = lower
        return vocabulary.reading[entries[vocabulary.count[entries].argmax()]]

    def label(self, uses: Array, terms: list[str]) -> str:
        """The phrase that many of the uses stand in, if there is one; then the best terms."""
        phrase = self._phrase(uses, {term.lower() for term in terms[:3]})
        rest = [
            term for term in terms if term.lower() not in phrase.lower().replace("-", " ").split()
        ]
        return ", ".join([phrase, *rest[:2]] if phrase else rest[:3])

    def _phrase(self, uses: Array, telling: set[str]) -> str:
        corpus, found = self.build.corpus, Counter[str]()
        chosen = self.spans[uses[:: len(uses) // 100 + 1]]
        for start, stop in chosen.tolist():
            for first, last in (
                (start - 1, stop),
                (start, stop + 1),
                (start - 2, stop),
                (start, stop + 2),
            ):
                far_end = first if first < start else last - 1
                if first < 0 or last > len(corpus.words):
                    continue
                word = corpus.vocabulary.reading[corpus.words[far_end]].lower()
                if word in telling and (corpus.kinds(slice(first + 1, last)) >= Gap.SPACE).all():
                    found[corpus.phrase(first, last)] += 1
        phrase, count = max(found.items(), key=lambda pair: pair[1], default=("", 0))
        return phrase if count >= max(3, 0.12 * len(chosen)) else ""
