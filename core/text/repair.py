"""Repair OCR from the collection's own words. The printed text is never changed.

``learn`` makes a model of a collection. ``apply`` repairs any documents with it, and what it does
to one document does not depend on the others.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Array, joined, mask_of, offsets
from core.corpus.corpus import Corpus
from core.corpus.vocabulary import Vocabulary
from core.text.ocr.breaks import Break, break_kinds, find_breaks
from core.text.ocr.casing import Case, case_of_repair, written
from core.text.ocr.choosing import choose
from core.text.ocr.forms import Forms, Words
from core.text.ocr.hashing import hash_words
from core.text.ocr.learning import learn
from core.text.ocr.letters import LIGATURES
from core.text.ocr.model import RepairModel
from core.text.ocr.passages import Passages
from core.text.tokens import Gap

__all__ = ["NO_REPAIRS", "RepairModel", "Repairs", "apply", "learn"]

_AT_ONCE = 6_000_000


class Repairs(NamedTuple):
    """Read the ``widths[i]`` words from ``positions[i]`` as one word, ``readings[choices[i]]``."""

    positions: Array
    widths: Array
    choices: Array
    readings: list[str]


NO_REPAIRS = Repairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int64), [])


def apply(model: RepairModel, corpus: Corpus) -> Repairs:
    """Repair a printed corpus, a stretch at a time so that memory is bounded."""
    breaks, hashes = break_kinds(corpus.separators.text), hash_words(corpus.vocabulary.keys)
    parts = [NO_REPAIRS]
    for stretch in corpus.stretches(_AT_ONCE):
        words, text = _words_of(corpus.vocabulary, hashes, Passages.of(corpus, stretch))
        part = _repair(Forms.of(model, words), text, breaks, corpus.separators.kind)
        parts.append(part._replace(positions=part.positions + stretch.start))
    firsts = offsets([len(part.readings) for part in parts])
    return Repairs(
        joined([part.positions for part in parts]),
        joined([part.widths for part in parts]),
        joined([part.choices + first for part, first in zip(parts, firsts, strict=False)]),
        [reading for part in parts for reading in part.readings],
    )


def _words_of(vocabulary: Vocabulary, key_hashes: Array, text: Passages) -> tuple[Words, Passages]:
    """The entries that a text uses, and the text in their numbers."""
    used = mask_of(text.forms, len(vocabulary))
    entries, keys = np.flatnonzero(used), vocabulary.key[used]
    sizes = vocabulary.keys.starts[keys + 1] - vocabulary.keys.starts[keys] - 1
    if used.all():
        printed = vocabulary.printed.tolist()
    else:
        printed = vocabulary.printed.take(entries)
        text = replace(text, forms=(np.cumsum(used) - 1).take(text.forms))
    return Words(printed, key_hashes[keys], sizes, vocabulary.shape[entries]), text


def _repair(forms: Forms, text: Passages, breaks: Array, gap_kinds: Array) -> Repairs:
    """Join broken words, and then correct the words that result."""
    singles = len(forms)
    seconds = find_breaks(forms, text, breaks.take(text.gaps))
    marked = breaks[text.gaps[seconds]] == Break.MARK
    codes = text.forms[seconds - 1] << 32 | text.forms[seconds] << 1 | marked
    pairs, pair = np.unique(codes, return_inverse=True)
    ligated = [not word.isascii() and word != word.translate(LIGATURES) for word in forms.text]
    forms.add_wholes(pairs >> 32, (pairs & 0xFFFFFFFF) >> 1, pairs & 1)
    text = text.joining(seconds, singles + pair)

    corrected, corrections = _corrections(forms, text, gap_kinds.take(text.gaps))
    changed = np.append(ligated, pairs & 1 == 0).take(text.forms)
    changed[corrected] = True
    at = np.flatnonzero(changed)
    # A reading is a form's own number, or a number past those for a target in some case.
    reading = text.forms[at]
    widths = 1 + (reading >= singles)
    reading[np.searchsorted(at, corrected)] = len(forms) + corrections
    codes, choices = np.unique(reading, return_inverse=True)
    readings = [
        forms.text[code].translate(LIGATURES) for code in codes[codes < len(forms)].tolist()
    ]
    targets, cases = np.divmod(codes[codes >= len(forms)] - len(forms), len(Case))
    readings += map(written, forms.model.spellings.take(targets), cases.tolist())
    positions = at + np.searchsorted(seconds - 1 - np.arange(len(seconds)), at)
    return Repairs(positions, widths, choices, readings)


def _corrections(forms: Forms, text: Passages, kinds: Array) -> tuple[Array, Array]:
    """The places to correct, and for each a number that holds its target and case."""
    at, target = choose(forms, text, kinds)
    form, spellings = text.forms[at], forms.model.spellings
    case = case_of_repair(
        forms.case[form],
        forms.rows[form, 0],
        spellings.data[spellings.starts[target]] - (ord("a") - 1),
        forms.model.target_named[target],
        kinds[at] <= Gap.DOT,
    )
    return at, target * len(Case) + case
