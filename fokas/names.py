"""Co-references as fokas offers them: with chains, in suggestions, and beside a search."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from core.build import Build
from core.errors import Mistake
from core.names.chains import chain_of, summarise
from core.query.expansion import Addition
from core.query.spans import find_words
from core.query.timeline import frequency
from core.query.tree import And, Near, Node, Not, Phrase
from core.text.tokens import keys_of
from fokas.search import Query
from ingest import questions

Json = dict[str, Any]

MOST_NAMES_IN_A_QUERY = 3
MOST_SUGGESTIONS = 8


def names(build: Build, q: str, method: str | None = None, periods: Any = ()) -> Json:
    """The answer of the API, the page and the command."""
    answer = _found(build, q, method, periods)
    by_ranker = answer["method"] == "ranker"
    answer["chain"] = (
        chain_of(answer, lambda name: _found(build, name, "ranker")) if by_ranker else []
    )
    return answer | {"summary": summarise(answer)}


def names_of(build: Build, **asked: Any) -> Json:
    """SciPy is loaded only when an answer has to be worked out."""
    from core.names.answer import names_of

    return names_of(build, **asked)


def frequency_of(build: Build, name: str) -> Json:
    """A name's frequency as a name: *Guinea* without *Papua New Guinea*."""
    number = build.mentions.find(name)
    if number is None:
        starts = find_words(build.corpus, Phrase.of(name).words).start
    else:
        starts = build.mentions.position[build.mentions.of(number)]
    return {"name": name} | frequency(build.corpus, starts)


def charted(build: Build, answer: Json) -> list[Json]:
    """The frequencies of a name, of the names in its chain, and of its other likely names."""
    chained = [link[end] for link in answer["chain"] for end in ("old", "new")]
    likely = [
        entry["name"] for entry in _entries(answer) if entry["likely"] and not entry["own_form"]
    ]
    return [
        frequency_of(build, name)
        for name in list(dict.fromkeys([answer["name"], *chained, *likely]))[:8]
    ]


def suggestions(build: Build, typed: str) -> list[Json]:
    """Names and words that complete what was typed, commonest first.

    The first name comes with its co-references.
    """
    keys = keys_of(typed)
    if not keys or len(keys) > 12:
        return []
    mentions, vocabulary = build.mentions, build.corpus.vocabulary
    prefix = " ".join(keys)
    places = mentions.keys.starting_with(prefix)
    counts = mentions.documents[places.start : places.stop]
    best = places.start + _commonest(counts, MOST_SUGGESTIONS - 2)
    found = [
        {"text": mentions.label[n], "kind": "name", "documents": int(mentions.documents[n])}
        for n in best
    ]
    if len(keys) == 1:
        places = vocabulary.keys.starting_with(prefix)
        counts = vocabulary.key_count[places.start : places.stop]
        known = {" ".join(keys_of(one["text"])) for one in found}
        words = [
            vocabulary.usual_form(n) for n in places.start + _commonest(counts, MOST_SUGGESTIONS)
        ]
        found += [
            {"text": word, "kind": "word"}
            for word in words
            if word.islower() or keys_of(word)[0] not in known
        ]
    for place, one in enumerate(found):
        asked = {"q": one["text"], "method": None, "periods": []}
        at_once = place == 0 and one["kind"] == "name" and len(prefix) > 3
        entries = (
            _entries(_found(build, one["text"]))
            if at_once or questions.known(build, names_of, **asked)
            else []
        )
        one["also"] = [e["name"] for e in entries if e["likely"] and not e["own_form"]][:3]
    return found[: MOST_SUGGESTIONS + 2]


def names_in(build: Build, query: Node) -> list[str]:
    """The names in a query, the longest at each place. A word that is mostly in lower case is none."""
    mentions, vocabulary, found = build.mentions, build.corpus.vocabulary, []
    for words in _runs(query):
        at = 0
        while at < len(words):
            for width in range(len(words) - at, 0, -1):
                number = mentions.find(" ".join(words[at : at + width]))
                uses = vocabulary.key_count[vocabulary.known(keys_of(words[at]))].sum()
                if number is not None and (
                    width > 1 or words[at][0].isupper() or 4 * mentions.count(number) > uses
                ):
                    found.append(mentions.label[number])
                    break
            at += width
    return list(dict.fromkeys(found))[:MOST_NAMES_IN_A_QUERY]


def offers(build: Build, query: Query) -> list[Json]:
    """For each name in a query, its co-references, with what adding each would do to the results."""
    corpus = build.corpus
    scope = query.scope.documents(corpus.catalogue)

    def found(also: tuple[Addition, ...]) -> Any:
        trial = replace(query, also=also)
        return trial.matcher(corpus).match(trial.tree, scope).documents

    alone, groups = found(()), []
    for name in names_in(build, replace(query, also=()).tree):
        answer = names(build, name)
        for entry in _entries(answer):
            whole = Addition(entry["name"], name)
            try:
                gained = int((found((whole,)) & ~alone).sum())
            except Mistake:
                gained = 0
            entry |= {
                "addition": whole,
                "adds": gained,
                "frequency": frequency_of(build, entry["name"]),
            }
            entry["chosen"] = next(
                (a for a in query.also if keys_of(a.name) == keys_of(entry["name"])), None
            )
            if entry["chosen"] and entry["change_year"]:
                years = {
                    "first_year" if entry["order"] == "later" else "last_year": entry["change_year"]
                }
                entry["own_years"] = replace(whole, **years)
                entry["leaves_out"] = gained - int((found((entry["own_years"],)) & ~alone).sum())
            if entry["chosen"]:
                entry["longer"] = longer_names(build, entry["name"])
        groups.append(
            answer | {"frequency": frequency_of(build, name), "longer": longer_names(build, name)}
        )
    return groups


def longer_names(build: Build, name: str, most: int = 5) -> list[Json]:
    """The commonest other names that contain a name, as *Papua New Guinea* does *Guinea*."""
    mentions, own = build.mentions, build.mentions.find(name)
    spans = find_words(build.corpus, Phrase.of(name).words)
    rows, span = mentions.between(spans.start - 6, spans.start + 1)
    whole = mentions.spans(rows)
    holds = (whole[:, 1] >= spans.stop[span]) & (np.diff(whole)[:, 0] > len(keys_of(name)))
    # Only the tightest name around each occurrence: not *Government of Papua New Guinea* too.
    rows, span = rows[holds][::-1], span[holds][::-1]
    numbers, counts = np.unique(
        mentions.name[rows[np.unique(span, return_index=True)[1]]], return_counts=True
    )
    other = [
        index
        for index in _commonest(counts, 4 * most)
        if counts[index] >= 0.02 * len(spans.start)
        and (own is None or build.forms.bare[numbers[index]] != build.forms.bare[own])
        and f" of {' '.join(keys_of(name))}" not in mentions.keys[numbers[index]]
    ]
    return [
        {"name": mentions.label[numbers[i]], "occurrences": int(counts[i])} for i in other[:most]
    ]


def _found(build: Build, q: str, method: str | None = None, periods: Any = ()) -> Json:
    answer: Json = questions.remembered(build, names_of, q=q, method=method, periods=list(periods))
    return answer


def _entries(answer: Json) -> list[Json]:
    return [*answer["indirect"], *answer["direct"]]


def _commonest(counts: Any, most: int) -> Any:
    best = np.argpartition(-counts, most)[:most] if len(counts) > most else np.arange(len(counts))
    best = best[counts[best] > 0]
    return best[np.lexsort((best, -counts[best]))]


def _runs(node: Node) -> Iterator[list[str]]:
    """The rows of plain words that a query looks for, in quotation marks or not."""
    if isinstance(node, Phrase):
        if node.field is None and all(word.literal for word in node.words):
            yield [word.text for word in node.words]
    elif isinstance(node, And | Near):
        row: list[str] = []
        for part in node.parts:
            if (
                isinstance(part, Phrase)
                and len(part.words) == 1
                and (own := next(_runs(part), None))
            ):
                row += own
            else:
                yield row
                yield from _runs(part)
                row = []
        yield row
    elif not isinstance(node, Not):
        for part in node.parts:
            yield from _runs(part)
