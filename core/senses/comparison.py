"""One term in two periods, subsets or collections: clustered together, and counted apart."""

from typing import Any

import numpy as np

from core.arrays import Array
from core.build import Build, open_build
from core.corpus.passages import passage
from core.senses import by_usage, change, sampling
from core.senses.answer import wilson
from core.senses.contrast import Uses
from core.senses.grouping import group_uses
from core.senses.inquiry import Inquiry
from core.senses.labels import Company
from core.senses.reader import reader
from core.senses.wording import joint_wording

Json = dict[str, Any]


def compare(build: Build, sides: list[Json], other_build: str) -> Json:
    """Each side has the arguments of an ``Inquiry``; the second is of the build ``other_build``."""
    builds = [build, open_build(build.folder.parents[2] / other_build)]
    companies = [_sample(Inquiry(one, **side)) for one, side in zip(builds, sides, strict=True)]
    sizes = [len(company.spans) for company in companies]
    answer = {"term": sides[0]["q"], "uses": sizes, "score": 0.0, "differs": False, "paths": []}
    if min(sizes) < by_usage.LEAST_USES:
        return answer | {"summary": "There is too little text on one side to compare."}

    own, reach = reader(build, sides[0]["encoder"]), by_usage.reach_for(sum(sizes))
    vectors = np.concatenate([own.read(c.spans, reach, c.build.corpus) for c in companies])
    side = np.repeat([0, 1], sizes)
    voices = np.concatenate([company.voices for company in companies]) * 2 + side
    bags = joint_wording([(company.build, company.spans) for company in companies])
    groups = group_uses(Uses(vectors, bags, voices, side, own.stretch))
    for number, group in enumerate(groups.T, 1):
        typical = vectors @ vectors[group].mean(axis=0)
        parts = [_side(c, group[side == n], typical[side == n]) for n, c in enumerate(companies)]
        label = max(parts, key=lambda part: part["share"])["label"] or answer["term"]
        answer["paths"].append({"id": f"p{number}", "label": label, "sides": parts})
    split, order = change.best_split(vectors, side), np.argsort(voices, kind="stable")
    differs = change.p_value(groups[order], voices[order], side[order]) <= change.LEVEL
    return answer | {
        "score": split.score if split else 0.0,
        "differs": differs,
        "summary": _summary(answer, differs),
    }


def _sample(inquiry: Inquiry) -> Company:
    build = inquiry.build
    if inquiry.periods is None:
        return Company(build, np.empty((0, 2), np.int64))
    strata = inquiry.usage_periods()
    pool = sampling.candidates(build, inquiry.term.spans(inquiry.documents).pairs(), strata)
    return Company(build, *sampling.sample(build, pool, strata, by_usage.MOST_USES // 2))


def _side(company: Company, own: Array, typical: Array) -> Json:
    uses = np.flatnonzero(own)
    terms = company.terms(uses, 8) if len(uses) else []
    low, high = wilson(own.mean(), len(np.unique(company.voices)))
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
    term, paths = f"“{answer['term']}”", answer["paths"]
    if len(paths) == 1:
        return f"{term} shows one sense, the same in both selections."
    if not differs:
        return f"The senses of {term} differ between the two no more than chance would make them."
    path = max(paths, key=lambda path: path["sides"][1]["share"] - path["sides"][0]["share"])
    first, second = (side["share"] for side in path["sides"])
    return (
        f"The sense “{path['label']}” is {first:.0%} of uses in the first selection, "
        f"and {second:.0%} in the second."
    )
