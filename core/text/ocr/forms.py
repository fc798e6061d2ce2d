"""What can be said of a printed form before its context is looked at."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Array, firsts
from core.storage import Strings
from core.text.ocr import channel
from core.text.ocr.candidates import Candidates, telling
from core.text.ocr.casing import Case, case_of
from core.text.ocr.hashing import hash_words
from core.text.ocr.language import englishness
from core.text.ocr.letters import LOWER, lengths_of, suspect_rows
from core.text.ocr.model import RepairModel, as_printed
from core.text.ocr.wordlist import english
from core.text.tokens import fold

# The log odds by which a repair must win against a listed word, a name, and an acronym.
_LISTED_MARGIN, _NAME_MARGIN, _ACRONYM_MARGIN = 1.0, 1.0, 1.5
# The log probability of punctuation, with no space, between two words.
_UNSPACED = -6.0


class Words(NamedTuple):
    """Printed words, with the hash and length in bytes of each one's key, and its ``Shape``."""

    text: list[str]
    hashes: Array
    sizes: Array
    shape: Array


@dataclass(eq=False)
class Forms:
    """A row for each form. Candidates cost time, so a form has none until it is examined."""

    model: RepairModel
    text: list[str]
    hashes: Array
    sizes: Array
    shape: Array
    rows: Array
    rates: Array
    own: Array  # the log probability of the form as a right word
    listed: Array
    case: Array
    englishness: Array
    telltale: Array  # the probability that it is a plain misreading

    examined: Array
    odds: Array  # that it is a misreading, where noise is usual
    guess: Array  # the hash of its likeliest reading
    guess_rates: Array
    starts: Array  # its rows in ``candidates``
    stops: Array
    candidates: Candidates  # with priors as odds against the form

    @classmethod
    def of(cls, model: RepairModel, words: Words, least_own: Array | float = -np.inf) -> Self:
        """Only the forms that could tell of noise are examined at once."""
        hashes, size = words.hashes, len(words.text)
        rows, rates = suspect_rows(words.text), model.rate(hashes)
        own = as_printed(rows, hashes, rates, model.capitals(hashes))
        forms = cls(
            model,
            *words,
            rows=rows,
            rates=rates,
            own=np.maximum(own, least_own, dtype=np.float32),
            listed=english().rate(hashes) > 0,
            case=case_of(rows),
            englishness=englishness(rows, hashes),
            telltale=np.zeros(size, np.float32),
            examined=np.zeros(size, bool),
            odds=np.zeros(size, np.float32),
            guess=hashes.copy(),
            guess_rates=rates.copy(),
            starts=np.zeros(size, np.int32),
            stops=np.zeros(size, np.int32),
            candidates=Candidates.joined([]),
        )
        odds = forms.examine(telling(words.text, rows, forms.listed))
        total = np.bincount(forms.candidates.form, odds * forms.plain(forms.candidates), size)
        forms.telltale[:] = total / (total + 3) * (total > 1)
        return forms

    def __len__(self) -> int:
        return len(self.hashes)

    def add_wholes(self, first: Array, second: Array, marked: Array) -> None:
        """Add the form that each pair of halves makes. A marked one must beat the two apart."""
        halves = zip(first.tolist(), marked.tolist(), second.tolist(), strict=True)
        text = [self.text[a] + "*" * mark + self.text[b] for a, mark, b in halves]
        keys = Strings.of(map(fold, text))
        alone = self.own + np.log1p(self.odds * (self.telltale > 0))
        wholes = self.of(
            self.model,
            Words(text, hash_words(keys), np.diff(keys.starts) - 1, self.shape[first]),
            np.where(marked, alone[first] + alone[second] + _UNSPACED, -np.inf),
        )
        wholes.starts += len(self.candidates.form)
        wholes.stops += len(self.candidates.form)
        added = wholes.candidates._replace(form=wholes.candidates.form + len(self))
        self.candidates = Candidates.joined([self.candidates, added])
        self.text = self.text + text
        for field in fields(self):
            if isinstance(column := getattr(self, field.name), np.ndarray):
                setattr(self, field.name, np.concatenate([column, getattr(wholes, field.name)]))

    def examine(self, wanted: Array) -> Array:
        """Find the candidates of the forms in a mask. Returns the odds of the new ones."""
        model, numbers = self.model, np.flatnonzero(wanted & ~self.examined)
        self.examined[numbers] = True
        to_beat = self.own[numbers] + self._margin(numbers)
        found = model.search(self.rows[numbers], to_beat)
        counts = np.bincount(found.form, minlength=len(numbers))
        self.stops[numbers] = len(self.candidates.form) + np.cumsum(counts)
        self.starts[numbers] = self.stops[numbers] - counts

        prior = found.prior - to_beat[found.form]
        odds = np.exp(np.minimum(prior + model.edit_scores.take(found.edits).sum(axis=0), 60))
        self.odds[numbers] = np.bincount(found.form, odds, len(numbers))
        found = found._replace(form=numbers[found.form], prior=prior)
        best = np.flatnonzero(firsts(found.form) & (odds > 1))
        self.guess[found.form[best]] = model.target_hashes[found.target[best]]
        self.guess_rates[found.form[best]] = model.target_rates[found.target[best]]
        self.candidates = Candidates.joined([self.candidates, found])
        return odds

    def plain(self, found: Candidates) -> Array:
        """Which candidates are listed words, reached by alike shapes alone.

        A changed ending of *a*, *i* or *o* does not count: *insecta* is Latin, not *insects*.
        """
        spellings, rows = self.model.spellings, self.rows.take(found.form, axis=0)
        lengths = lengths_of(rows)
        seen = LOWER[rows[np.arange(len(rows)), lengths - 1]] + (ord("a") - 1)
        meant = spellings.data[spellings.starts[found.target + 1] - 2]
        ending = (lengths > 4) & (seen != meant) & np.isin(seen, list(b"aio"))
        return self.model.target_listed[found.target] & channel.by_shape(found.edits) & ~ending

    def _margin(self, numbers: Array) -> Array:
        case = self.case[numbers]
        margin = np.where(self.listed[numbers], _LISTED_MARGIN, _NAME_MARGIN * (case == Case.TITLE))
        margin += _ACRONYM_MARGIN * ((case == Case.UPPER) & (self.rows[numbers, 4] == 0))
        return margin.astype(np.float32)
