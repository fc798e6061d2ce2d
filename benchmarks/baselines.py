"""The plain ways to do what the product does, on the same data."""

import multiprocessing
import os
import time
from collections.abc import Sequence
from unittest.mock import patch

import numpy as np

from core.build import Build
from core.corpus.corpus import Corpus
from core.text import tagger
from ingest import pool

WORDS_PER_CORE = 40_000
_WORDS_PER_TEXT = 1000


def spacy_rate(corpus: Corpus) -> float:
    """The words that spaCy's tagger, lemmatiser and NER do in a second, with every core at work.

    The texts are spread over the corpus. Starting the processes and loading spaCy are not counted.
    """
    cores = pool.cores()
    count = cores * WORDS_PER_CORE // _WORDS_PER_TEXT
    starts = np.linspace(0, len(corpus.words) - _WORDS_PER_TEXT, count).astype(int).tolist()
    texts = ["".join(corpus.pieces(start, start + _WORDS_PER_TEXT)) for start in starts]
    context = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, pool.ONE_THREAD), context.Pool(cores) as processes:
        times = processes.map(_time_spacy, [texts[core::cores] for core in range(cores)], 1)
    return sum(WORDS_PER_CORE / seconds for seconds in times)


def _time_spacy(texts: list[str]) -> float:
    import spacy

    nlp = spacy.load(tagger.locate(tagger.DEFAULT_PIPELINE), exclude=["parser", "senter"])
    nlp(texts[0])
    began = time.perf_counter()
    for _ in nlp.pipe(texts, batch_size=8):
        pass
    return time.perf_counter() - began


def curvature_times(build: Build) -> tuple[int, float, float]:
    """The edges of the largest period's graph, and the seconds that we and NetworkX take on it."""
    import networkx

    from core.senses.curvature import curvature

    matrix = max(build.graphs, key=lambda graph: len(graph.counts)).matrix
    graph, ours, theirs = networkx.from_scipy_sparse_array(matrix), [], []
    for _ in range(3):
        began = time.perf_counter()
        found = curvature(matrix)
        between = time.perf_counter()
        expected = networkx.clustering(graph)
        ours.append(between - began)
        theirs.append(time.perf_counter() - between)
    assert np.allclose(found, [expected[node] for node in range(len(found))])
    return matrix.nnz // 2, min(ours), min(theirs)


def engine_times(build: Build, words: Sequence[str]) -> list[float]:
    """Tantivy alone: the count and the first 20 documents, with no snippet, timeline or HTTP."""
    from tantivy import Index

    index = Index.open(str(build.folder / "index"))
    searcher, times = index.searcher(), []
    for word in words:
        began = time.perf_counter()
        assert searcher.search(index.parse_query(word, ["text"]), 20, count=True).hits
        times.append(time.perf_counter() - began)
    return times
