"""Which sense an occurrence has, when it was not among those that were clustered."""

from typing import Any

import numpy as np

from core.arrays import Array, find
from core.build import Build
from core.errors import Mistake
from core.senses.contrast import Uses
from core.senses.reader import reader
from core.senses.ridge import Ridge, evened
from core.senses.wording import wording

Json = dict[str, Any]

# How sharply votes are turned into chances, and the chance from which a use is plain.
SHARPNESS = 5.5
SURE = 0.9


def learn(uses: Uses, groups: Array, model: str, reach: int) -> tuple[Json, Array]:
    """A sorter, which is plain data; and each use's chances, had the sorter not seen it."""
    ridge = Ridge(uses.by_vector + uses.by_wording)
    offset, factor = evened(ridge.unseen(groups), groups)
    weights = ridge.weights(groups) * factor
    words, counts = np.unique(uses.wording.indices, return_counts=True)
    words = words[counts > 1]
    sorter = {
        "encoder": model,
        "reach": reach,
        "intercepts": _rounded((2 - uses.stretch) * weights.sum(axis=0) - offset * factor),
        "by_vector": _rounded(uses.stretch * weights.T @ uses.vectors),
        "words": words.tolist(),
        "by_wording": _rounded((uses.wording[:, words].T @ weights).T),
    }
    return sorter, _chances(ridge.votes(groups))


def chances(build: Build, sorter: Json, spans: Array) -> Array:
    """A row for each span and a column for each path."""
    vectors = reader(build, sorter["encoder"]).read(spans, sorter["reach"])
    bags = wording(build, spans)[:, np.array(sorter["words"], int)]
    votes = vectors @ np.transpose(sorter["by_vector"]) + bags @ np.transpose(sorter["by_wording"])
    return _chances(votes + sorter["intercepts"])


def paths_of(build: Build, answer: Json, spans: Array | list[list[int]]) -> list[Json]:
    """For each span of the term: its ``path``, a ``confidence``, and whether that is ``sure``.

    ``answer`` is from ``senses_of`` by usage, on the same build. An occurrence that it clustered
    keeps its path, and only the others are encoded. ``path`` is None if the answer has no paths.
    """
    if answer["method"] != "usage":
        raise Mistake("Only the senses from usage can be told for any occurrence.")
    spans = np.array(spans, np.int64).reshape(-1, 2)
    sorter = answer["_sorter"]
    if sorter is None:
        path = "p1" if answer["paths"] else None
        return [{"path": path, "confidence": float(bool(path)), "sure": bool(path)} for _ in spans]
    row = find(np.array(sorter["starts"]), spans[:, 0])
    paths, confidence = np.array(sorter["paths"])[row], np.array(sorter["confidence"])[row]
    if (new := row < 0).any():
        found = chances(build, sorter, spans[new])
        paths[new], confidence[new] = found.argmax(axis=1), found.max(axis=1)
        # A sense is not found on a guess before its first year.
        year = build.corpus.catalogue.year[build.corpus.document_at(spans[:, 0])]
        early = new & (year > 0) & (year < np.array(sorter["first_years"])[paths])
        confidence[early] /= 2
    return [
        {"path": f"p{path + 1}", "confidence": round(chance, 3), "sure": chance >= SURE}
        for path, chance in zip(paths.tolist(), confidence.tolist(), strict=True)
    ]


def _chances(votes: Array) -> Array:
    odds = np.exp(SHARPNESS * (votes - votes.max(axis=1, keepdims=True)))
    return odds / odds.sum(axis=1, keepdims=True)


def _rounded(values: Array) -> Any:
    return values.astype(float).round(3).tolist()
