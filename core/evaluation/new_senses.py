"""Are known new senses found, and in time? Is nothing found when the dates are shuffled?"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from core.build import Build
from core.text.tokens import keys_of


class Finding(NamedTuple):
    path: dict[str, Any]
    delay: int


def find_sense(answer: dict[str, Any], onset: int, cues: list[str]) -> Finding | None:
    """The path with a cue among its words, whose share is 0.1 and thrice what it was before.

    Its delay is how much later than the onset its first year is, or more than 20 years earlier.
    """
    findings = []
    for path in answer["paths"]:
        words = f" {' '.join(keys_of(' '.join([path['label'], *path['terms'][:8]])))} "
        known = [
            (p, s) for p, s in zip(answer["periods"], path["shares"], strict=True) if s is not None
        ]
        before = [share for period, share in known if period["end"] < onset]
        after = [share for period, share in known if period["end"] >= onset]
        risen = after and np.mean(after) >= max(0.1, 3 * np.mean(before or [0]))
        if risen and any(f" {' '.join(keys_of(cue))} " in words for cue in cues):
            late = path["first_year"] - onset
            findings.append(Finding(path, max(late, -late - 20, 0)))
    return max(findings, key=lambda finding: finding.path["uses"], default=None)


def with_shuffled_dates(build: Build, seed: int = 0) -> Build:
    """A build whose documents have each other's dates."""
    catalogue, shuffled = build.corpus.catalogue, Build(build.folder)
    order = np.random.default_rng(seed).permutation(len(catalogue))
    dates = replace(
        catalogue, first_day=catalogue.first_day[order], last_day=catalogue.last_day[order]
    )
    shuffled.corpus = replace(build.corpus, catalogue=dates)
    return shuffled
