"""A whole collection as one row of words, in date order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import BLOCK, Array, blocks, joined, mask_of, offsets
from core.corpus.catalogue import Catalogue
from core.corpus.vocabulary import Separators, Vocabulary
from core.storage import Strings, mapped, release
from core.text.tokens import Gap, Shape

# A dot after these does not end a sentence.
_ABBREVIATIONS = "mr mrs ms messrs dr st ste mt ft gen col capt lieut lt gov sen rev prof hon mme"
# A scan gives back the pages that it has read after so many words.
WORDS_HELD = 1 << 24


@dataclass(frozen=True, eq=False)
class Corpus:
    """``words[p]`` is the vocabulary entry at position p, and ``gaps[p]`` what precedes it.

    Document d holds positions ``starts[d]`` up to ``starts[d + 1]``. Its last word is empty, so
    no phrase runs from one document into the next.
    """

    words: Array
    gaps: Array
    starts: Array
    vocabulary: Vocabulary
    separators: Separators
    catalogue: Catalogue

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            mapped(folder / "words.npy"),
            mapped(folder / "gaps.npy"),
            mapped(folder / "starts.npy"),
            Vocabulary.load(folder / "vocabulary"),
            Separators.load(folder / "separators"),
            Catalogue.load(folder / "catalogue"),
        )

    @cached_property
    def sizes(self) -> Array:
        """The number of words in each document."""
        return np.diff(self.starts) - 1

    @cached_property
    def size(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def abbreviation(self) -> Array:
        """Whether each entry is an initial, or a title that a dot may follow."""
        vocabulary = self.vocabulary
        titles = mask_of(
            vocabulary.read_as(vocabulary.known(_ABBREVIATIONS.split())), len(vocabulary)
        )
        initial = (vocabulary.length == 1) & (vocabulary.shape == Shape.TITLE)
        return titles | initial

    def document_at(self, positions: Array) -> Array:
        return np.searchsorted(self.starts, positions, "right") - 1

    def documents_of(self, positions: Array) -> Array:
        """``document_at`` for very many sorted positions."""
        counts = self.count_by_document(positions)
        return np.repeat(np.arange(len(counts), dtype=np.int32), counts)

    def stretches(self, size: int = BLOCK, documents: Array | None = None) -> Iterator[slice]:
        """Cut the positions, or those of a mask of documents, into runs of about ``size`` words.

        No document is cut.
        """
        for start, stop in self._runs(documents, bridge=0):
            cuts = self.starts[np.searchsorted(self.starts, range(start, stop, size))]
            edges = sorted({*cuts.tolist(), stop})
            yield from map(slice, edges, edges[1:])

    def share(self, part: int, parts: int) -> Array:
        """A mask of one of some runs of documents with about as many words in each."""
        return self.starts[:-1] * parts // max(len(self.words), 1) == part

    def releasing(self, stretches: Iterable[slice]) -> Iterator[slice]:
        """The same stretches, for a scan that should not keep the whole corpus in its memory."""
        read = 0
        for stretch in stretches:
            yield stretch
            read += stretch.stop - stretch.start
            if read > WORDS_HELD:
                release(self.words, self.gaps)
                read = 0

    def turns(self, positions: Array, sparing: bool = True) -> Iterator[slice]:
        """Cut sorted positions into slices that fit the cache.

        With ``sparing``, the pages read are given back between slices. Even a few thousand
        scattered positions would otherwise bring the whole corpus into a process's memory.
        """
        edges = range(WORDS_HELD, len(self.words), WORDS_HELD) if sparing else ()
        cuts = sorted(np.searchsorted(positions, edges).tolist())
        for first, last in pairwise([0, *cuts, len(positions)]):
            yield from blocks(first, last, BLOCK // 8)
            if cuts:
                release(self.words, self.gaps)

    def in_turns(self, read: Callable[..., Array], positions: Array, *more: Array) -> Array:
        """``read`` of some sorted positions and what goes with them, a slice at a time."""
        results = [
            read(positions[some], *(values[some] for values in more))
            for some in self.turns(positions)
        ]
        return np.concatenate(results) if results else read(positions, *more)

    def kinds(self, positions: Array | slice) -> Array:
        """The kind of the gap before each position."""
        return self.separators.kind.take(self.gaps[positions])

    def keys_at(self, positions: Array | slice) -> Array:
        return self.vocabulary.key.take(self.words[positions])

    def positions_of(self, entries: Array, documents: Array | None = None) -> Array:
        """Where any of these entries stands, in order; only in ``documents``, a mask, if given."""
        if not len(entries):
            return np.empty(0, np.int64)
        # Comparing is several times as fast as looking up, so a few ranges of entries go first.
        wanted = mask_of(entries, len(self.vocabulary))
        spans = np.array(self._ranges(entries), self.words.dtype)
        found = []
        for start, stop in self._runs(documents):
            for block in blocks(start, stop):
                words = self.words[block]
                if len(spans):
                    near = reduce(np.logical_or, (words - first <= more for first, more in spans))
                    at = np.flatnonzero(near)
                    found.append(at[wanted.take(words[at])] + block.start)
                else:
                    found.append(np.flatnonzero(wanted.take(words)) + block.start)
        positions = joined(found)
        return positions if documents is None else self.within(positions, documents)

    def _ranges(self, entries: Array) -> list[tuple[int, int]]:
        """At most three ranges that hold the entries and little else, each as first and extent."""
        before = self.vocabulary.count_before
        between = before[entries[1:]] - before[entries[:-1] + 1]
        cuts = np.flatnonzero(between > len(self.words) // 500)
        if len(cuts) > 2 or between.sum() - between[cuts].sum() > len(self.words) // 20:
            return []
        return [(part[0], part[-1] - part[0]) for part in np.split(entries, cuts + 1)]

    def within(self, positions: Array, documents: Array) -> Array:
        """Those of some sorted positions that lie in the documents of a mask."""
        return positions[np.repeat(documents, self.count_by_document(positions))]

    def count_by_document(self, positions: Array) -> Array:
        """How many of some sorted positions lie in each document."""
        return np.diff(np.searchsorted(positions, self.starts))

    def _runs(self, documents: Array | None, bridge: int = 8192) -> Iterator[tuple[int, int]]:
        """Ranges that cover the documents. A short hole is cheaper to read than to skip."""
        if documents is None:
            return iter([(0, len(self.words))])
        chosen = np.flatnonzero(documents)
        starts, stops = self.starts[chosen], self.starts[chosen + 1]
        apart = starts[1:] - stops[:-1] > bridge
        firsts = np.concatenate([starts[:1], starts[1:][apart]])
        lasts = np.concatenate([stops[:-1][apart], stops[-1:]])
        return zip(firsts.tolist(), lasts.tolist(), strict=True)

    def pieces(self, start: int, stop: int, repaired: bool = False) -> list[str]:
        """Gap, word, gap, word and so on."""
        strings = self.vocabulary.reading if repaired else self.vocabulary.printed
        pieces = [""] * (2 * (stop - start))
        pieces[::2] = _spell(self.separators.text, self.gaps[start:stop])
        pieces[1::2] = _spell(strings, self.words[start:stop])
        return pieces

    def phrase(self, start: int, stop: int) -> str:
        """Some words as read, on one line."""
        return " ".join("".join(self.pieces(start, stop, repaired=True)[1:]).split())

    def text(self, document: int, repaired: bool = False) -> str:
        return "".join(self.pieces(self.starts[document], self.starts[document + 1], repaired))

    def characters(self, start: int, stop: int) -> Array:
        """Where each word starts and ends in the printed text of ``pieces(start, stop)``."""
        lengths = np.column_stack(
            [
                self.separators.length[self.gaps[start:stop]],
                self.vocabulary.length[self.words[start:stop]],
            ]
        )
        return offsets(lengths.ravel())[1:].reshape(-1, 2)

    def opens_sentence(self, positions: Array) -> Array:
        kinds, before = self.kinds(positions), self.words[positions - 1]
        after_dot = (kinds == Gap.DOT) & ~self.abbreviation[before]
        upper = self.vocabulary.shape[self.words[positions]] != Shape.LOWER
        return (before == 0) | (upper & (after_dot | (kinds == Gap.STOP)))

    def sentence(self, start: int, stop: int, reach: int = 30) -> tuple[int, int]:
        """Widen a span to its sentence, by at most ``reach`` words each way."""
        document = int(self.document_at(np.array(start)))
        first = max(int(self.starts[document]), start - reach)
        last = min(int(self.starts[document + 1]) - 1, stop + reach)
        positions = np.arange(first, last)
        openings = positions[self.opens_sentence(positions)]
        return (
            int(openings[openings <= start].max(initial=first)),
            int(openings[openings >= stop].min(initial=last)),
        )

    def around(self, starts: Array, stops: Array, width: int) -> Array:
        """The entries to the left and right of each span; 0 past the ends of its document."""
        steps, document = np.arange(width), self.document_at(starts)[:, None]
        left = np.maximum(starts[:, None] - width + steps, self.starts[document] - 1)
        right = np.minimum(stops[:, None] + steps, self.starts[document + 1] - 1)
        return self.words.take(np.hstack([left, right]))


def _spell(strings: Strings, numbers: Array) -> list[str]:
    if len(numbers) < 200:
        return strings.take(numbers)
    used, inverse = np.unique(numbers, return_inverse=True)
    spelled: list[str] = np.array(strings.take(used), object)[inverse].tolist()
    return spelled
