"""Repair OCR from the collection's own words. The printed text is never changed.

``learn`` makes a model of a collection. ``apply`` repairs any documents with it, and what it does
to one document does not depend on the others.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Array, joined, mask_of
from core.corpus.corpus import Corpus
from core.storage import Strings
from core.text.ocr.breaks import Breaks
from core.text.ocr.casing import Case, case_of_repair, written
from core.text.ocr.choosing import choose
from core.text.ocr.forms import Forms
from core.text.ocr.hashing import hash_words
from core.text.ocr.learning import learn
from core.text.ocr.letters import LIGATURES
from core.text.ocr.model import RepairModel
from core.text.ocr.passages import Passages
from core.text.tokens import Gap, fold

__all__ = ["NO_REPAIRS", "RepairModel", "Repairs", "apply", "find_repairs", "learn"]


class Repairs(NamedTuple):
    """Read the ``widths[i]`` words from ``positions[i]`` as one word, ``readings[choices[i]]``."""

    positions: Array
    widths: Array
    choices: Array
    readings: list[str]


NO_REPAIRS = Repairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int64), [])


def find_repairs(corpus: Corpus) -> Repairs:
    found = apply(learn(corpus), corpus)
    readings = [found.readings[choice] for choice in found.choices.tolist()]
    return found._replace(choices=np.arange(len(readings)), readings=readings)


def apply(model: RepairModel, corpus: Corpus) -> Repairs:
    """Join broken words, and then correct the words that result."""
    vocabulary, stretches = corpus.vocabulary, list(corpus.stretches())
    forms = Forms.of(model, vocabulary.printed, hash_words(vocabulary.keys)[vocabulary.key])
    breaks = Breaks(model, corpus, forms)
    seconds = [breaks.find(Passages.of(corpus, stretch)) for stretch in stretches]
    halves = joined([at + stretch.start for at, stretch in zip(seconds, stretches, strict=True)])
    wholes, whole = _wholes(corpus, halves)
    whole_hashes = hash_words(Strings.of(map(fold, wholes)))
    forms = Forms.joined([forms, Forms.of(model, Strings.of(wholes), whole_hashes)])
    ligated = _ligated(vocabulary.printed)
    respelled = mask_of(ligated, len(forms))
    respelled[len(vocabulary) :] = True

    # A reading is a form's own number, or a number past those for a target in some case.
    positions, widths, readings = [], [], []
    for stretch, second in zip(stretches, seconds, strict=True):
        first = np.searchsorted(halves, stretch.start)
        numbers = len(vocabulary) + whole[first : first + len(second)]
        text = Passages.of(corpus, stretch).joining(second, numbers)
        corrected, corrections = _corrections(model, forms, text, corpus.separators.kind)
        changed = respelled.take(text.forms)
        changed[corrected] = True
        at = np.flatnonzero(changed)
        reading = text.forms[at]
        wide = reading >= len(vocabulary)
        reading[np.searchsorted(at, corrected)] = len(forms) + corrections
        positions.append(stretch.start + at + np.cumsum(wide) - wide)
        widths.append(wide.astype(np.uint8) + 1)
        readings.append(reading)

    def spell(reading: int) -> str:
        if reading >= len(forms):
            target, case = divmod(reading - len(forms), len(Case))
            return written(model.spellings[target], case)
        whole = reading - len(vocabulary)
        word = vocabulary.printed[reading] if whole < 0 else wholes[whole]
        return word if word.isascii() else word.translate(LIGATURES)

    codes = joined(readings)
    used = mask_of(codes, len(forms) + len(Case) * len(model.spellings))
    spelled = [spell(reading) for reading in np.flatnonzero(used).tolist()]
    return Repairs(joined(positions), joined(widths), (np.cumsum(used) - 1)[codes], spelled)


def _wholes(corpus: Corpus, seconds: Array) -> tuple[list[str], Array]:
    """The distinct words that some halves make, and which each pair makes."""
    codes = corpus.words[seconds - 1].astype(np.int64) << 32 | corpus.words[seconds]
    pairs, pair = np.unique(codes, return_inverse=True)
    first, second = map(corpus.vocabulary.printed.take, np.divmod(pairs, 1 << 32))
    return [a + b for a, b in zip(first, second, strict=True)], pair


def _ligated(words: Strings) -> Array:
    """The words that have a long s or a typographic ligature."""
    wide = np.unique(np.searchsorted(words.starts, np.flatnonzero(words.data > 0xC4), "right") - 1)
    return wide[np.array([word != word.translate(LIGATURES) for word in words.take(wide)], bool)]


def _corrections(
    model: RepairModel, forms: Forms, text: Passages, gap_kinds: Array
) -> tuple[Array, Array]:
    """The places to correct, and for each a number that holds its target and case."""
    kinds = gap_kinds.take(text.gaps)
    at, target = choose(model, forms, text, kinds)
    case = case_of_repair(
        forms.case[text.forms[at]],
        forms.initial[text.forms[at]],
        model.targets.rows[target, 0],
        model.targets.named[target],
        kinds[at] <= Gap.DOT,
    )
    return at, target * len(Case) + case
