"""Choose each word's reading, by its neighbours and by the misreadings of its passage."""

import numpy as np

from core.arrays import Array, ranges
from core.text.ocr import channel
from core.text.ocr.candidates import USUAL_NOISE
from core.text.ocr.casing import Case
from core.text.ocr.forms import Forms
from core.text.ocr.language import ONE_IN
from core.text.ocr.model import RepairModel
from core.text.ocr.passages import Passages
from core.text.tokens import Gap

CONTEXT = 0.8
HABIT_WEIGHT = 0.4
LEAST_SURE = 0.55
FOREIGN = 3.0
BENEFIT = 1.0
REACH = 15
HOPELESS = 0.02
ROUNDS = 3
PER_TELLTALE = 2.5
REPEAT = 1.5


def choose(model: RepairModel, forms: Forms, text: Passages, kinds: Array) -> tuple[Array, Array]:
    """The places to repair, and the target for each. ``kinds`` is the kind of each gap.

    A candidate's odds against the printed form are the product of its frequency, its fit to the
    two neighbours, and the probability of its edits in this passage.
    """
    telltales = text.total(forms.telltale)
    noise, noisy = text.noise(PER_TELLTALE * telltales), text.noisy(telltales, forms.englishness)
    least = (HOPELESS * USUAL_NOISE / noise).astype(np.float32)
    at = np.flatnonzero(forms.odds.take(text.forms) > text.each_place(least))
    form, passage = text.forms[at], text.holding(at)
    before, after = kinds[at], kinds[at + 1]
    tried = (before != Gap.APOSTROPHE) & (after != Gap.APOSTROPHE)
    tried &= noisy[passage] | (forms.telltale[form] > 0.5)
    # An initial, an abbreviation or a symbol is seldom between two plain spaces.
    tried &= (
        ~forms.short[form] | (after == Gap.SPACE) | ((before == Gap.SPACE) & (after == Gap.COMMA))
    )
    at, form, passage = at[tried], form[tried], passage[tried]
    starts, stops = forms.starts[form], forms.starts[form + 1]
    use, candidate = np.repeat(np.arange(len(at)), stops - starts), ranges(starts, stops)
    target = forms.target[candidate]

    def fit(places: Array, hashes: Array, rates: Array) -> Array:
        return CONTEXT * _fit(model, forms, text, kinds, places, hashes, rates)

    _, same, counts = np.unique(passage << 32 | form, return_inverse=True, return_counts=True)
    repeats = counts[same]
    # A name that is printed the same way twice is probably spelled so.
    new_name = (forms.case[form] == Case.TITLE) & ~forms.listed[form]
    against = fit(at, forms.hashes[form], forms.rates[form]) + _foreign(forms, text, at, passage)
    against += REPEAT * np.log(repeats) * new_name
    odds = fit(at[use], model.target_hashes[target], model.target_rates[target])
    odds = odds + forms.prior_odds[candidate] - against[use]
    edits = forms.edits.take(candidate, axis=1)
    sure = _probabilities(model, text, noise, odds, edits, use, passage[use], repeats[use])
    chosen = np.flatnonzero(sure > LEAST_SURE)
    return at[use[chosen]], target[chosen]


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
    """The probability of each candidate, found in turn with the habits of its passage.

    One page has *o* for every fifth *e*, and another *f* for every long s. So an edit's rate is
    scaled by the passage's noise, and then by how often *other* forms there show that edit, under
    a gamma prior. Only that lets a real word, such as *fame*, be taken for a misreading.
    """
    owner = np.nonzero(edits)[1]
    edit, passage, repeats = edits[edits > 0], passage[owner], repeats[owner]
    habit = np.unique(passage * channel.EDITS + edit, return_inverse=True)[1]
    usual, chances = model.edit_rates[edit], channel.chances()[edit] * text.sizes[passage]

    def given(rates: Array) -> Array:
        weights = np.exp(odds + np.bincount(owner, np.log(np.minimum(rates, 1)), len(odds)))
        return weights / (1 + np.bincount(use, weights))[use]

    sure = given(usual * noise[passage])
    for _ in range(ROUNDS - 1):
        found = sure[owner]
        rates = usual * text.noise(np.bincount(passage, found, len(noise)))[passage]
        found /= repeats
        others = np.maximum(np.bincount(habit, found)[habit] - found, 0)
        sure = given(rates * (others + HABIT_WEIGHT) / (rates * chances + HABIT_WEIGHT))
    return sure


def _fit(
    model: RepairModel,
    forms: Forms,
    text: Passages,
    kinds: Array,
    at: Array,
    hashes: Array,
    rates: Array,
) -> Array:
    """How well a word would suit its two neighbours at each place, as a log ratio."""
    fit = np.zeros(len(at), np.float32)
    for side in (0, 1):
        near = text.forms.take(at + 2 * side - 1)
        near_rates = forms.guess_rates.take(near)
        live = np.flatnonzero((kinds.take(at + side) >= Gap.SPACE) & (near_rates > 0) & (rates > 0))
        pair = [
            (forms.guess.take(near.take(live)), near_rates.take(live)),
            (hashes.take(live), rates.take(live)),
        ]
        (first, first_rates), (second, second_rates) = pair[::-1] if side else pair
        count = model.together(first, second)
        fit[live] += np.log(model.association(count, first_rates, second_rates))
    return fit


def _foreign(forms: Forms, text: Passages, at: Array, passage: Array) -> Array:
    """The log odds against repairing a word that has few common English words near it."""
    before = np.zeros(len(text.forms) + 1, np.int32)
    np.cumsum(forms.englishness.take(text.forms), out=before[1:])
    start = np.maximum(at - REACH, text.starts[passage])
    stop = np.minimum(at + REACH + 1, text.starts[passage + 1])
    return FOREIGN * np.maximum((before[start] - before[stop]) / ONE_IN - BENEFIT, 0)
