"""Are known new senses found, and in time? Is nothing found when the dates are shuffled?"""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from core.build import Build
from core.errors import Mistake
from core.evaluation.gold import read_rows, year_in
from core.text.tokens import key_of, keys_of


class SenseCase(NamedTuple):
    """A word that gained a sense about ``onset``; or, with no onset, a word of one sense."""

    corpus: str
    word: str
    onset: int | None
    cues: list[str]


class Finding(NamedTuple):
    path: dict[str, Any]
    delay: int


def sense_cases(path: Path, collection: str | None = None) -> list[SenseCase]:
    """Given a ``collection``, only its rows are read, and the file needs no column ``corpus``."""
    cases = []
    for row in read_rows(path, "word", *([] if collection else ["corpus"])):
        onset = year_in(row, "onset", path) if row.get("onset") else None
        cues = [cue for cue in row.get("cues", "").split() if keys_of(cue)]
        if not keys_of(row["word"]) or bool(cues) != (onset is not None):
            raise Mistake(
                f"In {path}, the row “{','.join(row.values())}” needs a word, "
                "and either both an onset and cues, or neither."
            )
        if collection in (None, corpus := row.get("corpus", collection or "")):
            cases.append(SenseCase(corpus, row["word"], onset, cues))
    if not cases:
        raise Mistake(f"{path} has no rows{f' for “{collection}”' if collection else ''}.")
    return cases


def find_sense(answer: dict[str, Any], onset: int, cues: list[str]) -> Finding | None:
    """The path with a cue among its words, whose share is 0.1 and thrice what it was before.

    Its delay is how much later than the onset its first year is, or more than 20 years earlier.
    """
    findings = []
    for path in answer["paths"]:
        words = f" {key_of(' '.join([path['label'], *path['terms'][:8]]))} "
        known = [
            (p, s) for p, s in zip(answer["periods"], path["shares"], strict=True) if s is not None
        ]
        before = [share for period, share in known if period["end"] < onset]
        after = [share for period, share in known if period["end"] >= onset]
        risen = after and np.mean(after) >= max(0.1, 3 * np.mean(before or [0]))
        if risen and any(f" {key_of(cue)} " in words for cue in cues):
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
