"""Senses as the page, the API and the command get them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from core.build import Build
from core.corpus.passages import concordance_line
from core.errors import Mistake
from core.senses import encoder
from core.senses.answer import Inquiry, senses_of
from ingest import questions
from ingest.access import Archive
from tevo.decisions import with_decisions

if TYPE_CHECKING:
    import networkx as nx

Json = dict[str, Any]
Charge = Callable[[], None]


def senses(
    archive: Archive, arguments: Json, charge: Charge | None = None, patient: bool = True
) -> Json:
    """With ``charge``, which is called for each new question, the encoder runs in a worker."""
    build = archive.build
    if charge is None or arguments["method"] == "lists":
        answer: Json = questions.remembered(build, senses_of, **arguments)
        return answer
    Inquiry(build, **arguments)  # a mistake is told at once
    return _from_worker(archive, charge, patient, arguments["encoder"], senses_of, **arguments)


def decided(
    archive: Archive, arguments: Json, charge: Charge | None, apply: bool, patient: bool = True
) -> Json:
    return with_decisions(archive, senses(archive, arguments, charge, patient), apply)


def public(answer: Json) -> Json:
    return {key: value for key, value in answer.items() if key != "uses" and key[0] != "_"}


def comparison(
    archive: Archive, other: Archive, sides: list[Json], charge: Charge, patient: bool = True
) -> Json:
    for one, side in zip((archive, other), sides, strict=True):
        Inquiry(one.build, **side)
    other_build = other.build.folder.relative_to(other.build.folder.parents[2]).as_posix()
    return _from_worker(
        archive, charge, patient, sides[0]["encoder"], compare, sides=sides, other_build=other_build
    )


def compare(build: Build, **arguments: Any) -> Json:
    from core.senses import comparison

    return comparison.compare(build, **arguments)


def lineage(answer: Json, part: str) -> list[Json]:
    """The path, unit and cluster that an id names, as far as it goes."""
    for path in answer["paths"]:
        below = [[unit] for unit in path["units"]]
        below += [[unit, cluster] for unit in path["units"] for cluster in unit["clusters"]]
        for found in ([path, *rest] for rest in [[], *below]):
            if part == found[-1]["id"]:
                return found
    if part:
        raise Mistake(f"This answer has no path, unit or cluster “{part}”.")
    return []


def uses(answer: Json, part: str = "", period: int | None = None) -> list[Json]:
    """The uses that were clustered, in the order of the text."""
    lineage(answer, part)
    rows = [
        {"span": span, "path": path["id"], "unit": unit["id"], "cluster": cluster["id"]}
        for path in answer["paths"]
        for unit in path["units"]
        for cluster in unit["clusters"]
        if part in ("", path["id"], unit["id"], cluster["id"])
        and period in (None, cluster["period"])
        for span in answer["uses"][cluster["id"]]
    ]
    return sorted(rows, key=lambda row: row["span"])


def lines(build: Build, rows: list[Json]) -> list[Json]:
    return [
        concordance_line(build.corpus, *row["span"]) | {k: v for k, v in row.items() if k != "span"}
        for row in rows
    ]


def graph(build: Build, arguments: Json, answer: Json, part: str, context: bool) -> "nx.Graph[str]":
    from core.senses import parts

    inquiry = Inquiry(build, **arguments)
    number = inquiry.term.list_term() if inquiry.method == "lists" else None
    term = answer["term"] if number is None else build.lists.terms[number]
    return parts.term_graph(*parts.cluster_of(inquiry, answer, part), term, context)


def _from_worker(
    archive: Archive, charge: Charge, patient: bool, model: str, function: Any, **arguments: Any
) -> Json:
    try:
        answer: Json = questions.asked(archive, charge, patient, function, **arguments)
    except questions.NotYet:
        if encoder.is_ready(model):
            raise
        raise questions.NotYet(
            "Fetching the language model. This is done once, and takes a minute or so."
        ) from None
    return answer
