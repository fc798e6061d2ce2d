"""Asenov's experiment (5.1–5.4): people score pairs of clusters, and the measures are judged."""

import csv
import io
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from scipy import sparse

from core.build import Build
from core.errors import Mistake
from core.evaluation.gold import read_rows
from core.evaluation.list_clusters import dated_setting
from core.senses.model import Cluster
from core.senses.similarity import BY_GRAPH, jaccard

LEAST_JACCARD = 0.3
PAIRS_PER_FILE = 50
SIMILARITIES = "similarities.csv"
COLUMNS = ["jaccard", *(f"{name}_degree{degree}" for name in BY_GRAPH for degree in (0, 1))]
_OPENING = "idxCl1_TO_idxCl2:"
_QUESTION = "#human-score {choose between: -1, 0, 25, 50, 75 and 100 percent}:"
_CHOICES = ("-1", "0", "25", "50", "75", "100")


class Pair(NamedTuple):
    names: tuple[str, str]
    clusters: tuple[Cluster, Cluster]

    @property
    def id(self) -> str:
        return " < - > ".join(self.names)


def choose_pairs(build: Build, most: int, seed: int = 0) -> list[Pair]:
    """Global clusters of consecutive periods that overlap well, and neither holds the other."""
    found, periods = build.clusters, dated_setting(build).periods
    shape = (len(found.period), len(build.lists.terms))
    held = sparse.csr_array((np.ones(len(found.terms)), found.terms, found.starts), shape)
    shared, sizes = (held @ held.T).tocoo(), np.diff(found.starts)
    a, b, count = shared.row, shared.col, shared.data
    fit = (found.period[b] == found.period[a] + 1) & (count < np.minimum(sizes[a], sizes[b]))
    fit &= count > LEAST_JACCARD * (sizes[a] + sizes[b] - count)
    numbers = sorted(zip(a[fit].tolist(), b[fit].tolist(), strict=True))
    if not numbers:
        raise Mistake("No two clusters of consecutive periods overlap: there is too little text.")

    def name(number: int) -> str:
        return f"C_{periods.describe(int(found.period[number]))['start']}_{number}"

    def cluster(number: int) -> Cluster:
        period, members = int(found.period[number]), found.members(number)
        terms = dict.fromkeys(build.lists.terms.take(members), 1.0)
        return Cluster(period, terms, members=members, graph=build.graphs[period])

    chosen = random.Random(seed).sample(numbers, min(most, len(numbers)))
    return [Pair((name(a), name(b)), (cluster(a), cluster(b))) for a, b in chosen]


def pair_files(pairs: list[Pair]) -> Iterator[tuple[str, str]]:
    """Each file's name and text. Those for people show no computed figure."""
    for number, first in enumerate(range(0, len(pairs), PAIRS_PER_FILE), 1):
        yield f"pairs-{number}.txt", "\n".join(map(_asked, pairs[first : first + PAIRS_PER_FILE]))
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["pair", *COLUMNS])
    for pair in pairs:
        a, b = pair.clusters
        by_graph = [measure(a, b, degree) for measure in BY_GRAPH.values() for degree in (0, 1)]
        writer.writerow([pair.id, *(round(v, 4) for v in (jaccard(a.terms, b.terms), *by_graph))])
    yield SIMILARITIES, table.getvalue()


def _asked(pair: Pair) -> str:
    lines = [f"{_OPENING} {pair.id}", _QUESTION]
    for number, (name, cluster) in enumerate(zip(pair.names, pair.clusters, strict=True), 1):
        terms = "".join(f"{term.replace(' ', '_')};" for term in cluster.terms)
        lines.append(f"Cluster{number}->{name}: {terms}")
    return "\n".join(lines) + "\n"


def read_scores(path: Path) -> Iterator[tuple[str, float]]:
    """Each pair that was given a score other than -1, with that score from 0 to 1."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise Mistake(f"{path} cannot be read as text in UTF-8: {error}") from error
    _, *blocks = text.split(_OPENING)
    if not blocks:
        raise Mistake(f"{path} is not a file of cluster pairs: no line starts with {_OPENING}")
    for block in blocks:
        id = " ".join(block.partition("\n")[0].split())
        if not (asked := re.search(r"\}\s*:(.*?)Cluster1", block, re.DOTALL)):
            raise Mistake(f"In {path}, the pair {id} has lost its score line or its clusters.")
        typed = " ".join(asked[1].split())
        score = re.sub(r" ?(%|percent)$", "", re.sub("[−–]", "-", typed))
        if typed and score not in _CHOICES:
            choices = ", ".join(_CHOICES)
            raise Mistake(f"In {path}, the score “{typed}” of {id} is not one of {choices}.")
        if typed and score != "-1":
            yield id, int(score) / 100


def judge(folder: Path) -> tuple[int, dict[str, tuple[float, float]]]:
    """How many pairs were scored in a folder's text files, and each measure's precision and recall.

    A measure is right if it falls in the same one of five intervals as the mean of people's scores.
    Recall is the mean of that share over the intervals that people used.
    """
    computed = {row["pair"]: row for row in read_rows(folder / SIMILARITIES, "pair", *COLUMNS)}
    given = defaultdict(list)
    for path in sorted(
        folder.rglob(
            "*.txt",
        )
    ):
        for id, score in read_scores(path):
            if id not in computed:
                raise Mistake(f"{path} has the pair {id}, which is not in {SIMILARITIES}.")
            given[id].append(score)
    if not given:
        raise Mistake(f"No pair in {folder} has a score yet. Type one after each “percent}}:”.")
    truth, results = np.array([int(4 * mean(scores)) for scores in given.values()]), {}
    for column in COLUMNS:
        try:
            right = np.array([int(4 * float(computed[id][column])) for id in given]) == truth
        except (ValueError, OverflowError) as error:
            raise Mistake(f"The column {column} of {SIMILARITIES} must hold numbers.") from error
        recalls = [right[truth == interval].mean() for interval in np.unique(truth)]
        results[column] = float(right.mean()), float(np.mean(recalls))
    return len(given), results
