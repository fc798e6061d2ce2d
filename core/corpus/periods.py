"""Time cut into periods of equal width."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from core.arrays import Array
from core.errors import Mistake

MOST_PERIODS = 600

_ROUND_WIDTHS = [1, 2, 3, 6, *(12 * years for years in (1, 2, 3, 5, 10, 15, 20, 25, 50, 100, 250))]


def parse_width(text: str) -> int | None:
    """A width in months, from years (``10``) or months (``6m``). None if it is blank."""
    if not text.strip():
        return None
    match = re.fullmatch(r"([1-9]\d{0,2}) ?(y|years?|(m|months?))?", text.strip().lower())
    if not match:
        raise Mistake(f"“{text}” is not a period width. Write 10 for ten years, 6m for six months.")
    return int(match[1]) * (1 if match[3] else 12)


@dataclass(frozen=True)
class Periods:
    """Periods start on multiples of their width, cut to the months ``first`` to ``last``.

    Months are counted from year 0.
    """

    first: int
    last: int
    width: int

    @classmethod
    def covering(cls, months: Array, by_month: bool, width: int | None, about: int) -> Self:
        """Periods over some documents' months: of a given width, or else at most ``about``."""
        first, last = int(months.min()), int(months.max())
        if width is None:
            widths = (w for w in _ROUND_WIDTHS if by_month or w >= 12)
            width = next((w for w in widths if last // w - first // w < about), _ROUND_WIDTHS[-1])
        if width % 12 == 0:
            first, last = first // 12 * 12, last // 12 * 12 + 11
        elif not by_month:
            raise Mistake("These documents are dated by year, so periods must be whole years.")
        return cls(first, last, width)

    def checked(self) -> Self:
        if len(self) > MOST_PERIODS:
            raise Mistake(
                f"That makes {len(self):,} periods, and the limit is {MOST_PERIODS}. "
                "Choose wider periods or fewer years."
            )
        return self

    def __len__(self) -> int:
        return self.last // self.width - self.first // self.width + 1

    def index(self, months: Array) -> Array:
        """The period of each month, or -1."""
        inside = (months >= self.first) & (months <= self.last)
        return np.where(inside, months // self.width - self.first // self.width, -1)

    def describe(self, index: int) -> dict[str, Any]:
        """``start`` and ``end`` are years, both included; ``span`` is the period on a time axis."""
        opening = (self.first // self.width + index) * self.width
        first, last = max(opening, self.first), min(opening + self.width - 1, self.last)
        ends = [
            f"{month // 12:04}" + (f"-{month % 12 + 1:02}" if self.width % 12 else "")
            for month in (first, last)
        ]
        return {
            "start": first // 12,
            "end": last // 12,
            "label": "–".join(dict.fromkeys(ends)),
            "span": [first / 12, (last + 1) / 12],
        }
