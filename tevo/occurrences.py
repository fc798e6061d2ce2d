"""The sense of occurrences beyond those that were clustered: one, or all of a term's."""

from typing import Any

import numpy as np

from core.arrays import Array, scramble
from core.build import Build
from core.corpus.scope import Scope
from core.errors import Mistake
from core.senses.answer import Inquiry, senses_of, wilson
from ingest import questions
from ingest.access import Archive
from tevo import senses
from tevo.senses import Charge

Json = dict[str, Any]

BATCH = 1000


def sorted_spans(build: Build, asked: Json, spans: list[list[int]]) -> list[Json]:
    """Each span's ``path`` in the answer to ``asked``, and whether that is ``sure``."""
    from core.senses.sorting import paths_of

    return paths_of(build, questions.remembered(build, senses_of, **asked), spans)


def sorted_batch(build: Build, asked: Json, dates: list[str], batch: int) -> list[Json]:
    spans = _drawn(build, asked, dates)[batch * BATCH : (batch + 1) * BATCH].tolist()
    found = sorted_spans(build, asked, spans)
    return [{"span": span} | one for span, one in zip(spans, found, strict=True)]


def holder(answer: Json, id: str | None) -> Json | None:
    """The path that stands for a computed one, after historians' merges; None if it is hidden."""
    return next((p for p in answer["paths"] if id in (p["id"], *p.get("merged", ()))), None)


def share_in(answer: Json, path: Json, year: int | None = None) -> float | None:
    """A path's share in a year's period, or by default over the last two that have one."""
    known = [
        (p, s) for p, s in zip(answer["periods"], path["shares"], strict=True) if s is not None
    ]
    own = (
        known[-2:] if year is None else [(p, s) for p, s in known if p["start"] <= year <= p["end"]]
    )
    return float(np.mean([share for _, share in own])) if own else None


def last_sense(answer: Json) -> Json:
    """The commonest path at the end of the collection."""
    path: Json = max(answer["paths"], key=lambda path: share_in(answer, path) or 0)
    return path


def in_sense(archive: Archive, given: Any, charge: Charge, patient: bool = True) -> Json:
    """The occurrences in one sense, among the first ``batches`` drawn at random.

    ``occurrences``, ``read`` and ``count`` are exact. ``estimate`` is for all the occurrences,
    and is left out when all were read.
    """
    asked, dates = given.arguments("usage"), [given["only_from"], given["only_to"]]
    answer = senses.decided(archive, asked, charge, given["decisions"] == "applied", patient)
    path = holder(answer, given["part"])
    if path is None:
        raise Mistake(f"“{answer['term']}” has no sense “{given['part']}”.")
    total, read = len(_drawn(archive.build, asked, dates)), []
    for batch in range(min(given["batches"], -(-total // BATCH))):
        work = {"asked": asked, "dates": dates, "batch": batch}
        read += questions.asked(archive, charge, patient, sorted_batch, **work)
    own = (row for row in read if holder(answer, row["path"]) is path)
    rows = sorted(own, key=lambda row: row["span"])
    estimate = None
    if len(read) < total:
        share = np.array(len(rows) / len(read))
        left = [
            round(float(one) * (total - len(read))) for one in (share, *wilson(share, len(read)))
        ]
        estimate = {
            key: len(rows) + n for key, n in zip(("count", "low", "high"), left, strict=True)
        }
    return {
        "term": answer["term"],
        "path": path["id"],
        "label": path["label"],
        "occurrences": total,
        "read": len(read),
        "count": len(rows),
        "unsure": sum(not row["sure"] for row in rows),
        "estimate": estimate,
        "rows": rows,
    }


def _drawn(build: Build, asked: Json, dates: list[str]) -> Array:
    """The term's occurrences in some dates, undated ones included, in a fixed random order."""
    catalogue = build.corpus.catalogue
    scopes = Scope.parse(asked["start"], asked["end"], asked["filters"]), Scope.parse(*dates)
    documents = scopes[0].documents(catalogue) & scopes[1].documents(catalogue)
    spans = Inquiry(build, **asked).term.spans(documents).pairs()
    return spans[np.argsort(scramble(spans[:, 0]))]
