"""How well senses and change scores agree with senses that people gave to the same uses."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import jensenshannon
from sklearn.metrics import adjusted_rand_score

from core.build import Build
from core.corpus.passages import source
from core.errors import Mistake
from core.evaluation.new_senses import with_shuffled_dates
from core.senses.answer import senses_of

FIELDS = ("word", "sense", "offset")


class Agreement(NamedTuple):
    word: str
    commonest: float  # the share of its commonest sense, by the labels
    paths: int
    ari: float | None  # None if the labels have one sense only
    true_change: float
    score: float


def agreements(build: Build, encoder: str) -> Iterator[Agreement]:
    """For each word of a collection of labelled uses that has enough of them.

    Senses are scored with the dates shuffled, so that the dates give nothing away. True change is
    the Jensen-Shannon distance between the senses in the two halves of the collection's years.
    """
    catalogue, undated = build.corpus.catalogue, with_shuffled_dates(build)
    if not catalogue.years or not catalogue.fields.keys() >= {*FIELDS}:
        raise Mistake(f"Each document must be one dated use, with the fields {', '.join(FIELDS)}.")
    middle = sum(catalogue.years) / 2
    for word in map(catalogue.value, catalogue.fields["word"]):
        asked: dict[str, Any] = {"q": word, "filters": [f"word:{word}"], "encoder": encoder}
        blind = senses_of(undated, **asked)
        if not (pairs := list(_labelled(build, blind))):
            continue
        documents = catalogue.having("word", word)
        senses = np.array([str(catalogue.fields_of(d).get("sense")) for d in documents])
        held, late = senses[:, None] == np.unique(senses), catalogue.year[documents] > middle
        if late.all() or not late.any():
            continue
        true, found = zip(*pairs, strict=True)
        yield Agreement(
            word,
            max(Counter(true).values()) / len(true),
            len(blind["paths"]),
            adjusted_rand_score(true, found) if len({*true}) > 1 else None,
            float(jensenshannon(held[late].sum(axis=0), held[~late].sum(axis=0), 2)),
            senses_of(build, **asked)["change"]["score"],
        )


def _labelled(build: Build, answer: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The given sense and the path of each clustered use that has a label."""
    corpus = build.corpus
    for cluster, spans in answer["uses"].items():
        for start, stop in spans:
            fields = corpus.catalogue.fields_of(int(corpus.document_at(np.array(start))))
            if str(fields.get("offset")) == str(source(corpus, start, stop)["start"]):
                yield str(fields.get("sense")), cluster.partition("u")[0]
