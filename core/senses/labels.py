"""Words and phrases that tell some uses of a term from its other uses."""

from collections import Counter, defaultdict
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Array, distinct, find
from core.build import Build
from core.text.lexicon import Word
from core.text.tokens import Gap, Shape, keys_of

REACH = 10
LONGEST_PHRASE = 4
# A phrase names some uses if this share of them stands in it.
USUAL = 0.12
# Taggers class these with the content words, but they say nothing of a subject.
_EMPTY = (
    "other such own same many much more most less few several certain various different "
    "be have do make take give get go come let say see call put use like include thing way "
    "don doesn didn isn hath doth viz etc non"
)


class Company:
    """The content words near each use, by lemma. A word counts for more the nearer it stands."""

    def __init__(self, build: Build, spans: Array, voices: Array | None = None) -> None:
        self.build, self.spans = build, spans
        corpus, lexicon = build.corpus, build.lexicon
        self.voices = np.arange(len(spans)) if voices is None else voices
        around = corpus.around(spans[:, 0], spans[:, 1], REACH)
        own = lexicon.lemma[corpus.words[np.concatenate([spans[:, 0], spans[:, 1] - 1])]]
        mute = np.concatenate([own, corpus.vocabulary.known(_EMPTY.split())])
        content = (lexicon.word_class[around] > Word.ADVERB) & ~np.isin(lexicon.lemma[around], mute)
        self.rows, place = np.nonzero(content & (corpus.vocabulary.length[around] > 2))
        self.positions = spans[self.rows, (place >= REACH).astype(int)] + place - REACH
        lemmas = lexicon.lemma[around[self.rows, place]]
        self.lemmas, self.columns = np.unique(lemmas, return_inverse=True)
        distance = np.abs(place - (REACH - 0.5)) + 0.5
        cells = ((0.4 + 1.6 / distance**1.5).astype(np.float32), (self.rows, self.columns))
        self.nearness = sparse.csr_array(cells, (len(spans), len(self.lemmas)))
        self.rates = build.lemma_rates[self.lemmas]

    def nearness_to(self, lemmas: Array) -> Array:
        """The columns of ``nearness`` for any lemmas."""
        columns, result = find(self.lemmas, lemmas), np.zeros((len(self.spans), len(lemmas)))
        result[:, columns >= 0] = self.nearness[:, columns[columns >= 0]].toarray()
        return result

    def scores(self, uses: Array, against: Array | None = None) -> Array:
        """High for a word that many voices have in these uses, and that other text lacks."""
        own, others = np.zeros((2, len(self.spans)), bool)
        others[slice(None) if against is None else against] = True
        own[uses], others[uses] = True, False
        here, size = own[self.rows], len(self.lemmas)
        heard = distinct(self._speakers[self.rows[here]] * size + self.columns[here]) % size
        voices = np.bincount(heard, minlength=size)
        share, elsewhere = (mask @ self.nearness / max(mask.sum(), 1) for mask in (own, others))
        # A voice that repeats a word has said it once.
        share *= np.sqrt(voices / np.maximum(np.bincount(self.columns[here], minlength=size), 1))
        rarity = np.log(np.maximum(share / (self.rates * REACH + 1e-4), 1))
        attested = voices >= min(2, len(np.unique(self.voices[uses])))
        return share**0.8 * rarity * (share / (share + 1.5 * elsewhere + 1e-9)) ** 2 * attested

    @cached_property
    def _speakers(self) -> Array:
        return np.unique(self.voices, return_inverse=True)[1]

    def terms(self, uses: Array, most: int, against: Array | None = None) -> list[str]:
        scores = self.scores(uses, against)
        best = np.argsort(-scores, kind="stable")[: most + 2]
        here = np.isin(self.rows, uses)
        spelled = (self.spelled(column, here) for column in best[scores[best] > 0])
        return list(dict.fromkeys(spelled))[:most]

    def spelled(self, column: int, here: Array | bool = True) -> str:
        """A word as it most often stands here, or the compound with hyphens that it is part of."""
        corpus = self.build.corpus
        positions = self.positions[(self.columns == column) & here][:25]
        if (corpus.kinds(positions[:, None] + [0, 1]) == Gap.HYPHEN).any(axis=1).mean() > 0.6:
            compounds = [self._compound(at, at + 1) for at in positions.tolist()]
            if len(alike := self._commonest(compounds)) > len(compounds) / 2:
                return self._written(*alike[0])
        keys = corpus.keys_at(positions).tolist()
        return self._usual_case(max(keys, key=keys.count))

    def label(self, uses: Array, terms: list[str]) -> str:
        """The phrase that many of the uses stand in, if there is one; then the best terms."""
        phrase = self._phrase(uses, terms[:4])
        said = {key[:5] for key in keys_of(phrase)}
        parts = [phrase] if phrase else []
        for term in terms:
            if len(parts) < 3 and not (stems := {key[:5] for key in keys_of(term)}) <= said:
                parts.append(term)
                said |= stems
        return ", ".join(parts)

    def _phrase(self, uses: Array, telling: list[str]) -> str:
        """The usual run of words from the term to a telling word, with what always adjoins it."""
        corpus, lexicon = self.build.corpus, self.build.lexicon
        chosen = self.spans[uses[:: len(uses) // 150 + 1]]
        runs = (self._runs_to(term, chosen) for term in telling)
        alike = next((run for run in runs if len(run) >= max(3, USUAL * len(chosen))), None)
        if alike is None:
            return ""
        for left, right in ((0, 1), (1, 0), (0, 1)):
            longer = [
                (a - left, b + right) for a, b in alike if self._unbroken(a - left, b + right)
            ]
            longer = self._commonest([self._compound(*run) for run in longer])
            if len(longer) >= 0.75 * len(alike) and longer[0][1] - longer[0][0] <= LONGEST_PHRASE:
                edge = longer[0][0] if left else longer[0][1] - 1
                alike = (
                    longer if lexicon.word_class[corpus.words[edge]] >= Word.ADJECTIVE else alike
                )
        return Counter(corpus.phrase(*run) for run in alike).most_common(1)[0][0]

    def _runs_to(self, term: str, spans: Array) -> list[tuple[int, int]]:
        """The most runs of words that lead alike from spans to a term, two words off at most."""
        corpus, lemma = self.build.corpus, self.build.lexicon.lemma
        wanted = lemma[corpus.vocabulary.read_as(corpus.vocabulary.known(keys_of(term)))]
        runs = []
        for step in (-1, 1, -2, 2):
            wider = np.add(spans, [min(step, 0), max(step, 0)]).clip(0, len(corpus.words) - 1)
            ends = wider[:, 0] if step < 0 else wider[:, 1] - 1
            for first, last in wider[np.isin(lemma[corpus.words[ends]], wanted)].tolist():
                if self._unbroken(first, last):
                    runs.append(self._compound(first, last))
        return self._commonest(list(dict.fromkeys(runs)))

    def _unbroken(self, first: int, last: int) -> bool:
        corpus = self.build.corpus
        inside = first >= 0 and last < len(corpus.words) and corpus.words[first:last].all()
        return bool(inside and (corpus.kinds(slice(first + 1, last)) >= Gap.SPACE).all())

    def _compound(self, first: int, last: int) -> tuple[int, int]:
        """Widen a run of words over hyphens."""
        corpus = self.build.corpus
        hyphen = corpus.separators.kind
        for _ in range(2):
            first -= bool(hyphen[corpus.gaps[first]] == Gap.HYPHEN and corpus.words[first - 1])
            last += bool(hyphen[corpus.gaps[last]] == Gap.HYPHEN and corpus.words[last])
        return first, last

    def _commonest(self, runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The most runs that have the same lemmas."""
        words, lemma, alike = self.build.corpus.words, self.build.lexicon.lemma, defaultdict(list)
        for first, last in runs:
            alike[lemma[words[first:last]].tobytes()].append((first, last))
        return max(alike.values(), key=len, default=[])

    def _written(self, first: int, last: int) -> str:
        return "-".join(map(self._usual_case, self.build.corpus.keys_at(slice(first, last))))

    def _usual_case(self, key: int) -> str:
        """In lower case, unless it is a name."""
        vocabulary = self.build.corpus.vocabulary
        entries = vocabulary.read_as(np.array([key]))
        lower = entries[vocabulary.shape[entries] == Shape.LOWER]
        if 5 * vocabulary.count[lower].sum() > vocabulary.count[entries].sum():
            entries = lower
        return vocabulary.reading[entries[vocabulary.count[entries].argmax()]]
