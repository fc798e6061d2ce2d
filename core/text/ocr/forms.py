"""What can be said of a printed form before its context is looked at."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Array, blocks, firsts, offsets
from core.storage import Strings
from core.text.ocr import channel
from core.text.ocr.candidates import USUAL_NOISE, is_plain
from core.text.ocr.casing import Case, case_of
from core.text.ocr.language import englishness
from core.text.ocr.letters import lengths_of, suspect_rows
from core.text.ocr.model import RepairModel, as_printed
from core.text.ocr.wordlist import english

# The log odds by which a repair must win, against a listed word and against an unlisted name.
LISTED_MARGIN = 1.0
NAME_MARGIN = 1.0
ACRONYM_MARGIN = 1.5


@dataclass(frozen=True, eq=False)
class Forms:
    """A row for each form, and then, in the order of the forms, a row for each candidate."""

    hashes: Array
    rates: Array
    own: Array  # the log probability of the form as a right word
    listed: Array
    case: Array
    initial: Array  # the code of its first letter
    englishness: Array
    odds: Array  # that it is a misreading, where noise is usual
    telltale: Array  # the probability that it is a plain misreading
    short: Array
    guess: Array  # the hash and rate of its likeliest reading
    guess_rates: Array
    candidates: Array  # how many it has

    target: Array
    edits: Array
    prior_odds: Array  # the log odds of the target against the form, before the edits

    @classmethod
    def of(cls, model: RepairModel, words: Strings, hashes: Array) -> Self:
        """``hashes`` are those of the words' keys."""
        parts = blocks(0, max(len(words), 1), 1 << 17)
        numbers = np.arange(len(words))
        return cls.joined([cls._of(model, words.take(numbers[at]), hashes[at]) for at in parts])

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(np.concatenate(column, axis=-1) for column in columns))

    @classmethod
    def _of(cls, model: RepairModel, words: list[str], hashes: Array) -> Self:
        rows, rates, in_list = suspect_rows(words), model.rate(hashes), english().rate(hashes)
        case = case_of(rows)
        own = as_printed(rows, hashes, rates, model.capitals(hashes))
        margin = np.where(in_list > 0, LISTED_MARGIN, NAME_MARGIN * (case == Case.TITLE))
        margin += ACRONYM_MARGIN * ((case == Case.UPPER) & (lengths_of(rows) < 5))
        to_beat = own + margin.astype(np.float32)
        scores = channel.log_rates(model.edit_rates, USUAL_NOISE)
        found = model.targets.search(rows, to_beat, scores)
        prior_odds = found.prior - to_beat[found.form]
        odds = np.exp(prior_odds + scores.take(found.edits).sum(axis=0), dtype=np.float64)

        best = np.flatnonzero(firsts(found.form) & (odds > 1))
        guess, guess_rates = hashes.copy(), rates.copy()
        guess[found.form[best]] = model.target_hashes[found.target[best]]
        guess_rates[found.form[best]] = model.target_rates[found.target[best]]
        lengths = lengths_of(rows)
        plain = is_plain(found, words, rows, in_list > 0, model.target_listed[found.target])
        telltale = np.bincount(found.form, odds * plain, len(words))
        return cls(
            hashes=hashes,
            rates=rates,
            own=own,
            listed=in_list > 0,
            case=case,
            initial=rows[:, 0].copy(),
            englishness=englishness(rows, np.where(lengths > 2, guess, hashes)),
            odds=np.minimum(np.bincount(found.form, odds, len(words)), 1e30).astype(np.float32),
            telltale=(telltale / (telltale + 3) * (telltale > 1)).astype(np.float32),
            short=lengths <= 2,
            guess=guess,
            guess_rates=guess_rates,
            candidates=np.bincount(found.form, minlength=len(words)).astype(np.uint8),
            target=found.target,
            edits=found.edits,
            prior_odds=prior_odds,
        )

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def starts(self) -> Array:
        """Where each form's candidates start."""
        return offsets(self.candidates)
