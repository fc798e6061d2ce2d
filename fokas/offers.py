"""The co-references that are offered beside a search, and what adding each would do."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Array
from core.build import Build
from core.errors import Mistake
from core.query.expansion import Addition
from core.query.spans import find_words
from core.query.tree import And, Near, Node, Not, Phrase
from core.text.tokens import key_of, keys_of
from fokas.names import (
    Json,
    accepted,
    commonest,
    decided,
    decided_entries,
    frequency_of,
    knows_words,
    undecided_entries,
)
from fokas.search import Query
from ingest.access import Archive

MOST_TERMS = 3
LONGEST_TERM = 4


def offers(archive: Archive, query: Query) -> list[Json]:
    """A group for each name in a query, and for each other term that has a likely co-reference."""
    build, trial, groups = archive.build, _Trial(archive.build, query), []
    for term, is_name in terms_in(build, replace(query, also=()).tree):
        if not (is_name or knows_words(build)):
            continue
        answer = decided(archive, q=term)
        if not (is_name or accepted(answer)):
            continue
        is_word = answer["type"] == "word"
        entries = [*decided_entries(answer), *undecided_entries(answer)]
        for entry in entries:
            entry |= trial.of(term, entry) | {
                "frequency": frequency_of(build, entry["name"], is_word)
            }
        groups.append(
            {
                "name": answer["name"],
                "any_likely": bool(accepted(answer)),
                "entries": entries,
                "sections": _sections(entries, answer["direct"]),
                "frequency": frequency_of(build, term, is_word),
                "longer": longer_names(build, term) if is_name else [],
            }
        )
    return groups


def terms_in(build: Build, query: Node) -> list[tuple[str, bool]]:
    """The names in a query, the longest at each place; then the words left between them.

    A word that is typed and mostly printed in lower case is no name.
    """
    mentions, vocabulary = build.mentions, build.corpus.vocabulary
    names: list[str] = []
    others: list[list[str]] = []
    for words in _runs(query):
        at = 0
        others.append([])
        while at < len(words):
            uses = vocabulary.key_count[vocabulary.known(keys_of(words[at]))].sum()
            for width in range(len(words) - at, 0, -1):
                number = mentions.find(" ".join(words[at : at + width]))
                capital = words[at][0].isupper()
                if number is not None and (
                    width > 1 or capital or 4 * mentions.count(number) > uses
                ):
                    # Typed in lower case, *fixed air* may be a common phrase after all.
                    typed = " ".join(words[at : at + width])
                    as_typed = typed.islower() and knows_words(build)
                    names.append(typed if as_typed else mentions.label[number])
                    others.append([])
                    break
            else:
                others[-1].append(words[at])
            at += width
    rows = [row for row in others if 0 < len(row) <= LONGEST_TERM]
    phrases = [*map(" ".join, rows), *(word for row in rows for word in row if len(word) > 3)]
    terms = dict.fromkeys(names, True) | {p: False for p in phrases if p not in names}
    return list(terms.items())[:MOST_TERMS]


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
    if own is not None and build.types.kind(own) == "person":
        # *General Carranza* is Carranza; *Villa Nova* is not Villa.
        counts *= np.array(
            [not key.endswith(keys_of(name)[-1]) for key in mentions.keys.take(numbers)], bool
        )
    # *Government of Guinea* is about Guinea, unless it is so common as to be a name of its own.
    about = re.compile(rf" (?:of|in|for)(?: the)? {re.escape(key_of(name))}$").search
    other = [
        index
        for index in commonest(counts, 4 * most)
        if counts[index]
        >= (0.25 if about(mentions.keys[numbers[index]]) else 0.02) * len(spans.start)
        and counts[index] > 2
        and (own is None or build.forms.bare[numbers[index]] != build.forms.bare[own])
    ]
    return [
        {"name": mentions.label[numbers[i]], "occurrences": int(counts[i])} for i in other[:most]
    ]


class _Trial:
    """Tries names in a query, to count the documents that each would add."""

    def __init__(self, build: Build, query: Query) -> None:
        self.build, self.query = build, query
        self.left = query.scope.documents(build.corpus.catalogue)
        self.left &= ~self._found()

    def of(self, term: str, entry: Json) -> Json:
        whole, keys = Addition(entry["name"], term), keys_of(entry["name"])
        chosen = next((one for one in self.query.also if keys_of(one.name) == keys), None)
        adds = int(self._found(whole).sum())
        offer: Json = {"addition": whole, "chosen": chosen, "adds": adds}
        if chosen:
            offer["longer"] = longer_names(self.build, entry["name"])
            own = chosen if chosen.dated else replace(whole, **_own_years(entry))
            if own.dated:
                offer |= {"own_years": own, "leaves_out": adds - int(self._found(own).sum())}
        return offer

    def _found(self, *also: Addition) -> Array:
        trial = replace(self.query, also=also)
        try:
            return trial.matcher(self.build.corpus).match(trial.tree, self.left).documents
        except Mistake:
            return np.zeros_like(self.left)


def _own_years(entry: Json) -> Json:
    if entry["decision"]:
        return {end: entry["decision"][end] for end in ("first_year", "last_year")}
    return {"first_year" if entry["order"] == "later" else "last_year": entry["change_year"]}


def _sections(entries: list[Json], direct: list[Json]) -> list[Json]:
    """Each title, with whether its names are folded away."""
    titles = {
        "Vouched for by historians": False,
        "Indirect: no word in common": False,
        "Direct: a word in common": False,
        "Further along the chain": False,
        "Longer and shorter forms": True,
        "Weak candidates": True,
        "Rejected by historians": True,
    }

    def place(entry: Json) -> int:
        if entry["decision"]:
            return 6 if entry["decision"]["action"] == "reject" else 0
        if entry.get("chained"):
            return 3
        return 5 if not entry["likely"] else 4 if entry["own_form"] else 1 + (entry in direct)

    sections = []
    for number, (title, folded) in enumerate(titles.items()):
        own = [entry for entry in entries if place(entry) == number]
        is_open = any(entry["chosen"] for entry in own)
        sections.append({"title": title, "entries": own, "folded": folded, "open": is_open})
    return sections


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
