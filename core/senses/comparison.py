"""One term in two periods, subsets or collections: clustered together, and counted apart."""

from typing import Any

import numpy as np

from core.build import Build, open_build
from core.corpus.passages import passage
from core.senses import by_usage, change, sampling
from core.senses.answer import Inquiry, wilson
from core.senses.grouping import group_uses
from core.senses.labels import Company
from core.senses.topics import topics

Json = dict[str, Any]


def compare(build: Build, sides: list[Json], other_build: str) -> Json:
    """Each side has the arguments of an ``Inquiry``; the second is of the build in ``other_build``."""
    builds = [build, open_build(build.folder.parents[2] / other_build)]
    inquiries = [Inquiry(one, **side) for one, side in zip(builds, sides, strict=True)]
    samples = [_sample(inquiry) for inquiry in inquiries]
    answer = {
        "term": sides[0]["q"],
        "uses": [len(spans) for spans in samples],
        "score": 0.0,
        "differs": False,
        "paths": [],
    }
    if min(answer["uses"]) < by_usage.LEAST_USES:
        return answer | {"summary": "There is too little text on one side to compare."}

    reader, reach = (
        by_usage.reader(build, inquiries[0].encoder),
        by_usage.reach_for(sum(answer["uses"])),
    )
    vectors = np.concatenate(
        [reader.read(spans, reach, b.corpus) for b, spans in zip(builds, samples, strict=True)]
    )
    side = np.repeat([0, 1], answer["uses"])
    voices = np.concatenate(
        [sampling.voices(b, spans) for b, spans in zip(builds, samples, strict=True)]
    )
    voices[side == 1] += len(samples[0])
    grouping = group_uses(vectors, topics(list(zip(builds, samples, strict=True))), voices, side)
    group = grouping.group[grouping.fine]
    companies = [Company(b, spans) for b, spans in zip(builds, samples, strict=True)]
    documents = np.concatenate(
        [
            b.corpus.document_at(s[:, 0]) * 2 + n
            for n, (b, s) in enumerate(zip(builds, samples, strict=True))
        ]
    )
    for number in range(group.max() + 1):
        typical = vectors @ vectors[group == number].mean(axis=0)
        parts = [
            _side(
                companies[n],
                group[side == n] == number,
                typical[side == n],
                len(np.unique(documents[side == n])),
            )
            for n in (0, 1)
        ]
        label = max(parts, key=lambda part: part["share"])["label"]
        answer["paths"].append({"id": f"p{number + 1}", "label": label, "sides": parts})
    split = change.best_split(vectors, side)
    differs = change.p_value(np.eye(group.max() + 1)[group], documents, side) <= change.LEVEL
    return answer | {
        "score": split.score if split else 0.0,
        "differs": differs,
        "summary": _summary(answer, differs),
    }


def _sample(inquiry: Inquiry) -> Any:
    if inquiry.periods is None:
        return np.empty((0, 2), np.int64)
    pool = sampling.candidates(
        inquiry.build, inquiry.term.spans(inquiry.documents).pairs(), inquiry.periods
    )
    return sampling.sample(inquiry.build.corpus, pool, inquiry.periods, by_usage.MOST_USES // 2)


def _side(company: Company, own: Any, typical: Any, documents: int) -> Json:
    uses = np.flatnonzero(own)
    terms = company.terms(uses, 8) if len(uses) else []
    low, high = wilson(own.mean(), documents)
    best = company.spans[uses[np.argsort(-typical[uses], kind="stable")[:2]]]
    return {
        "share": round(float(own.mean()), 4),
        "low": round(float(low), 4),
        "high": round(float(high), 4),
        "label": company.label(uses, terms) if len(uses) else "",
        "terms": terms,
        "passages": [passage(company.build.corpus, tuple(span)) for span in best.tolist()],
    }


def _summary(answer: Json, differs: bool) -> str:
    if not differs:
        return f"The senses of “{answer['term']}” differ between the two no more than chance would make them."
    path = max(
        answer["paths"], key=lambda path: path["sides"][1]["share"] - path["sides"][0]["share"]
    )
    first, second = (side["share"] for side in path["sides"])
    return f"The sense “{path['label']}” is {first:.0%} of uses in the first selection, and {second:.0%} in the second."
