"""Period graphs and their global clusters, made for a whole collection at ingest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Array, joined, offsets, ranges
from core.corpus.corpus import Corpus
from core.corpus.periods import Periods
from core.parameters import Parameters
from core.senses.lists import Lists
from core.storage import Table

if TYPE_CHECKING:
    from core.senses.graphs import Graph

WORDS_PER_PERIOD = 3_000_000


@dataclass(frozen=True, eq=False)
class GlobalClusters(Table):
    """Cluster c is of ``period[c]``, and has ``terms[starts[c]:starts[c + 1]]``."""

    period: Array
    starts: Array
    terms: Array

    @classmethod
    def together(cls, parts: Sequence[Self]) -> Self:
        period = joined([part.period for part in parts], np.int32)
        bounds = offsets(joined([np.diff(part.starts) for part in parts]))
        order = np.argsort(period, kind="stable")
        terms = joined([part.terms for part in parts])[ranges(bounds[order], bounds[order + 1])]
        return cls(period[order], offsets(np.diff(bounds)[order]), terms.astype(np.int32))

    def members(self, cluster: int) -> Array:
        return self.terms[self.starts[cluster] : self.starts[cluster + 1]]

    def holding(self, term: int) -> Array:
        return np.searchsorted(self.starts, np.flatnonzero(self.terms == term), "right") - 1


def list_periods(
    corpus: Corpus, documents: Array, parameters: Parameters, width: int | None = None
) -> Periods | None:
    """Periods wide enough for a graph: six at least, and more as the text allows."""
    catalogue = corpus.catalogue
    dated = documents & (catalogue.month > 0)
    if not dated.any():
        return None
    about = int(np.clip(corpus.sizes[dated].sum() / WORDS_PER_PERIOD, 6, 24))
    width = width or (parameters.period_years and 12 * parameters.period_years)
    return Periods.covering(catalogue.month[dated], catalogue.dated_by_month, width, about)


def period_graphs(
    corpus: Corpus, lists: Lists, periods: Periods, documents: Array, parameters: Parameters
) -> Iterator["Graph"]:
    from core.senses.graphs import graph_of, usable

    period = np.where(documents, periods.index(corpus.catalogue.month), -1)
    bounds = np.searchsorted(lists.document, np.arange(len(period) + 1, dtype=np.int32))
    wanted = usable(lists, parameters)
    for index in range(len(periods)):
        own = np.flatnonzero(period == index)
        items = ranges(bounds[own], bounds[own + 1])
        yield graph_of(lists, items[wanted[items]], parameters)


def cluster_all(
    corpus: Corpus,
    lists: Lists,
    parameters: Parameters,
    graph_folder: Path | None = None,
    part: int = 0,
    parts: int = 1,
) -> GlobalClusters:
    """The clusters of every period, or of one in every ``parts``."""
    from core.senses.curvature import clusters

    periods = list_periods(corpus, np.ones(len(corpus.catalogue), bool), parameters)
    found, period = [], []
    if periods:
        documents = periods.index(corpus.catalogue.month) % parts == part
        graphs = period_graphs(corpus, lists, periods, documents, parameters)
        for index, graph in islice(enumerate(graphs), part, None, parts):
            if graph_folder:
                graph.save(graph_folder / str(index))
            for rows in clusters(graph.matrix, parameters.curvature, parameters.largest_cluster):
                found.append(graph.terms[rows])
                period.append(index)
    return GlobalClusters(
        np.array(period, np.int32), offsets([len(terms) for terms in found]), joined(found)
    )
