"""Historians' decisions about senses: how one is recorded, found again, and applied.

A sense is remembered by where its uses stand in the printed documents. In a later answer, it is
the path that holds most of those that were read again.
"""

from collections import Counter
from typing import Any

import numpy as np

from core.build import Build
from core.corpus.passages import source
from core.errors import Mistake
from core.text.tokens import key_of
from ingest.access import Archive
from tevo.models import Decision

Json = dict[str, Any]
Places = dict[str, list[int]]  # a document's id, and the characters at which uses start


def decide(archive: Archive, answer: Json, user: Any, given: Any) -> Decision:
    """``answer`` is the one that the historian saw, with earlier decisions applied."""
    paths = {path["id"]: path for path in answer["paths"]}
    path, into, label = paths.get(given["part"]), paths.get(given["into"]), given["label"]
    if path is None or given["build"] != archive.collection.build:
        raise Mistake("The senses have been worked out anew since this page was shown. Reload it.")
    if given["action"] == "rename" and not label:
        raise Mistake("Give the sense its new label.")
    details = {"method": answer["method"], "was": path["label"], "label": label}
    details["uses"] = _places(archive.build, answer, path)
    if given["action"] == "merge":
        if into is None or into is path:
            raise Mistake("Choose another sense to merge this one into.")
        details |= {"label": into["label"], "into": _places(archive.build, answer, into)}
    return Decision.objects.create(
        collection=archive.collection,
        subject="sense",
        action=given["action"],
        term=answer["term"],
        key=key_of(answer["term"]),
        details=details,
        note=given["note"],
        user=user,
        by=user.get_username(),
    )


def with_decisions(archive: Archive, answer: Json, apply: bool) -> Json:
    """List the decisions beside an answer, each with its ``path``; and carry them out, if asked."""
    standing = Decision.objects.standing(archive.collection, "sense")
    own = standing.filter(key=key_of(answer["term"]), details__method=answer["method"])
    edited, listed = answer | {"paths": list(answer["paths"])}, []
    for decision in own:
        path, into = (
            _find(archive.build, edited, decision.details.get(key, {})) for key in ("uses", "into")
        )
        listed.append(
            decision.describe() | {"path": path and path["id"], "into": into and into["id"]}
        )
        if path and not (decision.action == "merge" and into in (None, path)):
            _carry_out(decision, listed[-1], edited["paths"], path, into)
    return (edited if apply else answer) | {"decisions": listed}


def _carry_out(
    decision: Decision, told: Json, paths: list[Json], path: Json, into: Json | None
) -> None:
    if decision.action == "rename":
        into, changes = path, {"label": decision.details["label"]}
    elif into:
        changes = _merged(into, path)
    if into:
        paths[paths.index(into)] = into | changes | {"decided": [*into.get("decided", []), told]}
    if decision.action != "rename":
        paths.remove(path)


def _merged(into: Json, path: Json) -> Json:
    """The interval's arms are added in quadrature, which errs a little on the wide side."""
    a, b = (
        np.array([one[key] for key in ("shares", "low", "high")], float) for one in (into, path)
    )
    share = np.minimum(a[0] + b[0], 1)
    arms = np.hypot(a[1:] - a[0], b[1:] - b[0])
    rows = np.clip([share, share - arms[0], share + arms[1]], 0, 1).round(4).tolist()
    shares, low, high = ([None if np.isnan(value) else value for value in row] for row in rows)
    first = min(into, path, key=lambda one: one["first_date"])
    return {
        "shares": shares,
        "low": low,
        "high": high,
        **{key: first[key] for key in ("first_year", "first_date", "first_passage")},
        **{key: into[key] + path[key] for key in ("uses", "units", "links")},
        "merged": [*into.get("merged", []), path["id"], *path.get("merged", [])],
    }


def _spans(answer: Json, path: Json) -> list[list[int]]:
    clusters = (cluster for unit in path["units"] for cluster in unit["clusters"])
    return [span for cluster in clusters for span in answer["uses"][cluster["id"]]]


def _places(build: Build, answer: Json, path: Json) -> Places:
    places: Places = {}
    for span in _spans(answer, path):
        place = source(build.corpus, *span)
        places.setdefault(place["document"], []).append(place["start"])
    return places


def _find(build: Build, answer: Json, places: Places) -> Json | None:
    corpus, votes = build.corpus, Counter[int]()
    held = {corpus.catalogue.find(id): starts for id, starts in places.items()}
    for number, path in enumerate(answer["paths"]):
        spans = np.array(_spans(answer, path), np.int64).reshape(-1, 2)
        for document, span in zip(corpus.document_at(spans[:, 0]).tolist(), spans, strict=True):
            if document in held and source(corpus, *span)["start"] in held[document]:
                votes[number] += 1
    best, count = votes.most_common(1)[0] if votes else (0, 0)
    return answer["paths"][best] if 2 * count > votes.total() else None
