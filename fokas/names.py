"""A name's co-references, as the page, the API and the command get them."""

from typing import Any

import numpy as np

from core.build import Build
from core.names.chains import chain_of, summarise
from core.query.spans import find_words
from core.query.timeline import frequency
from core.query.tree import Phrase
from core.text.tokens import key_of
from fokas import decisions
from ingest import questions
from ingest.access import Archive

Json = dict[str, Any]


def names(build: Build, q: str, method: str | None = None, periods: Any = ()) -> Json:
    answer = found(build, q, method, periods)
    by_ranker = answer["method"] == "ranker"
    ranked = None if build.parameters.name_method == "ranker" else "ranker"
    answer["chain"] = chain_of(answer, lambda name: found(build, name, ranked)) if by_ranker else []
    return answer | {"summary": summarise(answer)}


def decided(archive: Archive, **asked: Any) -> Json:
    """The answer as computed, with historians' decisions beside it and beside their entries."""
    answer = names(archive.build, **asked)
    standing = decisions.about(archive.collection, answer["name"])
    for entry in entries_of(answer):
        entry["decision"] = standing.get(key_of(entry["name"]))
    return answer | {"decisions": list(standing.values())}


def accepted(answer: Json) -> list[str]:
    return [entry["name"] for entry in accepted_entries(answer)]


def accepted_entries(answer: Json) -> list[Json]:
    """The names that historians stand by, and the likely ones that they have not rejected."""
    vouched = [
        entry for entry in decided_entries(answer) if entry["decision"]["action"] != "reject"
    ]
    likely = (e for e in entries_of(answer) if e["likely"] and not (e["own_form"] or e["decision"]))
    return vouched + sorted(likely, key=lambda entry: -entry["confidence"])


def undecided_entries(answer: Json) -> list[Json]:
    """The computed entries that nobody has ruled on, and the other names of the chain."""
    taken = {answer["name"], *(entry["name"] for entry in entries_of(answer) if entry["likely"])}
    ruled = {key_of(one["name"]) for one in answer["decisions"]}
    chain, chained = answer["chain"], {}
    own_year = max((link["year"] for link in chain if link["new"] == answer["name"]), default=0)
    for link in chain:
        order, name = (
            ("earlier", link["old"]) if link["year"] <= own_year else ("later", link["new"])
        )
        if name not in taken and key_of(name) not in ruled:
            found = {"name": name, "relation": link["relation"], "change_year": link["year"]}
            chained[name] = found | {"order": order, "chained": True, "decision": None}
    rest = (e for e in entries_of(answer) if not e["decision"] and e["name"] not in chained)
    return [*rest, *chained.values()]


def decided_entries(answer: Json) -> list[Json]:
    """An entry for each decision, with the historian's years in place of the computed ones."""
    computed = {key_of(entry["name"]): entry for entry in entries_of(answer)}
    entries = []
    for one in answer["decisions"]:
        year = one["first_year"] or one["last_year"]
        order = "later" if one["first_year"] else "earlier" if year else None
        entry = computed.get(key_of(one["name"]), {"name": one["name"]})
        relation = "renamed" if year else "unknown"
        entries.append(
            entry | {"decision": one, "relation": relation, "change_year": year, "order": order}
        )
    return entries


def knows_words(build: Build) -> bool:
    """Whether the tables for replaced words are made. That takes too long to do unasked."""
    from core.names.terms import are_ready

    return are_ready(build)


def found(build: Build, q: str, method: str | None = None, periods: Any = ()) -> Json:
    answer: Json = questions.remembered(build, names_of, q=q, method=method, periods=list(periods))
    return answer


def entries_of(answer: Json) -> list[Json]:
    return [*answer["indirect"], *answer["direct"]]


def names_of(build: Build, **asked: Any) -> Json:
    """SciPy is loaded only when an answer has to be worked out."""
    from core.names.answer import names_of

    return names_of(build, **asked)


def frequency_of(build: Build, name: str, is_word: bool = False) -> Json:
    """A name's frequency as a name: *Guinea* without *Papua New Guinea*."""
    number = None if is_word else build.mentions.find(name)
    if number is None:
        starts = find_words(build.corpus, Phrase.of(name).words).start
    else:
        starts = build.mentions.position[build.mentions.of(number)]
    return {"name": name} | frequency(build.corpus, starts)


def charted(build: Build, answer: Json) -> list[Json]:
    """The frequencies of a name, of the names in its chain, and of its other likely names."""
    chained = [link[end] for link in answer["chain"] for end in ("old", "new")]
    shown = dict.fromkeys([answer["name"], *chained, *accepted(answer)])
    return [frequency_of(build, name, answer["type"] == "word") for name in list(shown)[:8]]


def commonest(counts: Any, most: int) -> Any:
    best = np.argpartition(-counts, most)[:most] if len(counts) > most else np.arange(len(counts))
    best = best[counts[best] > 0]
    return best[np.lexsort((best, -counts[best]))]
