"""Choose each word's reading, by its neighbours and by the misreadings of its passage."""

import numpy as np

from core.arrays import Array, mask_of, ranges
from core.text.ocr import channel
from core.text.ocr.candidates import USUAL_NOISE
from core.text.ocr.casing import Case
from core.text.ocr.forms import Forms
from core.text.ocr.language import ONE_IN
from core.text.ocr.model import RepairModel
from core.text.ocr.passages import Passages
from core.text.tokens import Gap

_EDITS_PER_TELLTALE = 2.5
_HOPELESS_ODDS = 0.02
_HABIT_WEIGHT = 0.4
_REACH = 15
# Log odds against a repair: for each missing sign of English; for a name in clean text; and,
# times the log of their number, for the uses of a name that are printed alike.
_FOREIGN, _CLEAN_NAME, _REPEATED_NAME = 3.0, 2.0, 1.5


def choose(forms: Forms, text: Passages, kinds: Array) -> tuple[Array, Array]:
    """The places to repair, and the target for each. ``kinds`` is the ``Gap`` before each place.

    A candidate's odds against the printed form are the product of its frequency, its fit to the
    two neighbours, and the probability of its edits in this passage. It must be likelier than
    the form and the other candidates together.
    """
    model, telltales = forms.model, text.total(forms.telltale)
    noise = text.noise(_EDITS_PER_TELLTALE * telltales)
    noisy = text.noisy(telltales, forms.englishness)
    at = _suspects(forms, text, kinds, noise, noisy)
    form, passage = text.forms[at], text.holding(at)
    starts, stops = forms.starts[form], forms.stops[form]
    use = np.repeat(np.arange(len(at)), stops - starts)
    found = forms.candidates.take(ranges(starts, stops))
    clean = ~noisy[passage]

    odds = found.prior.astype(np.float64)
    for side in (0, 1):
        # In a clean passage, a neighbour is what it seems.
        near = text.forms.take(at + 2 * side - 1)
        hashes = np.where(clean, forms.hashes.take(near), forms.guess.take(near))
        rates = np.where(clean, forms.rates.take(near), forms.guess_rates.take(near))
        rates *= kinds.take(at + side) >= Gap.SPACE
        printed = forms.hashes[form], forms.rates[form]
        meant = model.target_hashes[found.target], model.target_rates[found.target]
        odds += _fit(model, meant, (hashes[use], rates[use]), side)
        odds -= _fit(model, printed, (hashes, rates), side)[use]

    _, same, counts = np.unique(passage << 32 | form, return_inverse=True, return_counts=True)
    repeats, missing = counts[same], _missing_signs(forms, text, at, passage)
    name = (forms.case[form] == Case.TITLE) & ~forms.listed[form]
    against = _FOREIGN * np.where(clean, 2 * missing, np.maximum(missing - 1, 0))
    against += name * (_CLEAN_NAME * clean + _REPEATED_NAME * np.log(repeats))
    odds -= against[use]
    careful = np.flatnonzero(clean[use])
    odds[careful[~forms.plain(found.take(careful))]] = -np.inf
    sure = _probabilities(model, text, noise, odds, found.edits, use, passage[use], repeats[use])
    return at[use[sure > 0.5]], found.target[sure > 0.5]


def _suspects(forms: Forms, text: Passages, kinds: Array, noise: Array, noisy: Array) -> Array:
    """The places worth a look. In a clean passage, those are only the plain misreadings."""
    tried = (forms.telltale > 0.5).take(text.forms)
    if noisy.any():
        forms.examine(mask_of(text.forms[text.each_place(noisy)], len(forms)))
        least = np.where(noisy, _HOPELESS_ODDS * USUAL_NOISE / noise, np.inf).astype(np.float32)
        tried |= forms.odds.take(text.forms) > text.each_place(least)
    at = np.flatnonzero(tried)
    before, after = kinds[at], kinds[at + 1]
    # One or two letters with no space after them are an initial, an abbreviation or a symbol.
    spaced = (after == Gap.SPACE) | ((before == Gap.SPACE) & (after == Gap.COMMA))
    whole = (before != Gap.APOSTROPHE) & (after != Gap.APOSTROPHE)
    return at[whole & (spaced | (forms.rows[text.forms[at], 2] > 0))]


def _fit(
    model: RepairModel, words: tuple[Array, Array], near: tuple[Array, Array], side: int
) -> Array:
    """How well words suit their neighbours on the left (0) or right (1), as a log ratio.

    Each is given as hashes and rates. An unknown word suits any other.
    """
    fit, known = np.zeros(len(words[0])), np.flatnonzero((words[1] > 0) & (near[1] > 0))
    (first, first_rates), (second, second_rates) = (words, near) if side else (near, words)
    count = model.together(first.take(known), second.take(known))
    fit[known] = np.log(model.association(count, first_rates.take(known), second_rates.take(known)))
    return fit


def _missing_signs(forms: Forms, text: Passages, at: Array, passage: Array) -> Array:
    """How many more signs of English there should be around each place, if it is English."""
    before = np.zeros(len(text.forms) + 1, np.int32)
    np.cumsum(forms.englishness.take(text.forms), out=before[1:])
    start = np.maximum(at - _REACH, text.starts[passage])
    stop = np.minimum(at + _REACH + 1, text.starts[passage + 1])
    return np.maximum(before[start] - before[stop], 0) / ONE_IN


def _probabilities(
    model: RepairModel,
    text: Passages,
    noise: Array,
    odds: Array,
    edits: Array,
    use: Array,
    passage: Array,
    repeats: Array,
) -> Array:
    """The probability of each candidate, once the habits of its passage are known.

    One page has *o* for every fifth *e*, and another *f* for every long s. So after a first
    reading, an edit's rate is scaled by the passage's noise, and then by how often *other* forms
    there show that edit, under a gamma prior. Only that lets a word such as *fame* be doubted.
    """
    owner = np.nonzero(edits)[1]
    edit, passage, repeats = edits[edits > 0], passage[owner], repeats[owner]

    def given(rates: Array) -> Array:
        weights = np.exp(odds + np.bincount(owner, np.log(np.minimum(rates, 1)), len(odds)))
        return weights / (1 + np.bincount(use, weights))[use]

    found = given(model.edit_rates[edit] * noise[passage])[owner]
    # Long s is the printer's habit. It does not make other misreadings likelier.
    long_s = edit == channel.LONG_S
    every, other = (
        text.noise(np.bincount(passage, n, len(noise))) for n in (found, found * ~long_s)
    )
    rates = model.edit_rates[edit] * np.where(long_s, every[passage], other[passage])
    habit = np.unique(passage * channel.EDITS + edit, return_inverse=True)[1]
    others = np.maximum(np.bincount(habit, found / repeats)[habit] - found / repeats, 0)
    expected = rates * channel.chances()[edit] * text.sizes[passage]
    return given(rates * (others + _HABIT_WEIGHT) / (expected + _HABIT_WEIGHT))
