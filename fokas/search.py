"""One search. The list, the chart, the facets and the exports are all read from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array, mask_of
from core.corpus.corpus import Corpus
from core.corpus.passages import excerpt
from core.corpus.scope import Scope, check_field
from core.errors import Unavailable
from core.query.expansion import Addition, expand, with_proximity
from core.query.matcher import OWN_FIELDS, Hits, Matcher
from core.query.parser import parse
from core.query.plan import plan
from core.query.tree import Node, Phrase, describe, phrases
from fokas.engines import engine
from ingest.access import Archive

SNIPPET_REACH = 16


@dataclass(frozen=True)
class Query:
    text: str
    also: tuple[Addition, ...] = ()
    not_in: tuple[str, ...] = ()
    scope: Scope = field(default_factory=Scope)
    within: int | None = None

    @cached_property
    def tree(self) -> Node:
        tree = expand(parse(self.text), self.also)
        return tree if self.within is None else with_proximity(tree, self.within)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(addition.name for addition in self.also))

    def matcher(self, corpus: Corpus) -> Matcher:
        longer = [phrase for phrase in map(Phrase.of, self.not_in) if phrase.words]
        return Matcher(corpus, self.names, longer)


class Part(NamedTuple):
    """A search in one collection. The arrays have a value for each document."""

    archive: Archive
    scope: Array
    hits: Hits
    scores: Array
    added: Array  # found only through an added name

    @property
    def corpus(self) -> Corpus:
        return self.hits.corpus


class Search:
    def __init__(self, archives: Sequence[Archive], query: Query) -> None:
        catalogues = [archive.build.corpus.catalogue for archive in archives]
        query.scope.check(*catalogues)
        for name in {phrase.field for phrase in phrases(query.tree)} - {None, *OWN_FIELDS}:
            check_field(name or "", *catalogues)
        self.query = query
        self.parts = [_search(archive, query) for archive in archives]

    @property
    def count(self) -> int:
        return sum(int(part.hits.documents.sum()) for part in self.parts)

    @property
    def occurrences(self) -> int:
        return sum(len(part.hits.occurrences.start) for part in self.parts)

    @property
    def reading(self) -> str:
        excluded = ", ".join(f"“{name}”" for name in self.query.not_in)
        return describe(self.query.tree) + (f", except inside {excluded}" if excluded else "")

    def gains(self) -> list[dict[str, Any]]:
        """For each added name: the documents that have it, and that the query alone misses."""
        return [
            {
                "name": name,
                "documents": sum(
                    int((p.added & (p.hits.counts(label) > 0)).sum()) for p in self.parts
                ),
            }
            for label, name in enumerate(self.query.names, 1)
        ]

    def ordered(self, sort: str) -> Array:
        """The part and document of every hit. Ties go to more occurrences, then to the earlier."""
        columns = []
        for number, part in enumerate(self.parts):
            found = np.flatnonzero(part.hits.documents)
            day = part.corpus.catalogue.first_day[found]
            # Engines add the same terms in any order, so the last digits of a score mean nothing.
            score = -part.scores[found].round(4)
            columns.append([0 * found + number, found, day, score, -part.hits.counts()[found]])
        number, found, day, score, counts = (np.concatenate(c) for c in zip(*columns, strict=True))
        keys = {"relevance": [day, counts, score], "date": [day, day == 0], "-date": [-day]}[sort]
        order = np.lexsort([found, number, *keys])
        return np.column_stack([number[order], found[order]])

    def results(self, rows: Array, snippets: int = 3) -> Iterator[dict[str, Any]]:
        for number, document in rows.tolist():
            part = self.parts[number]
            own = part.hits.occurrences.only(slice(*part.hits.bounds[document : document + 2]))
            labels = np.unique(own.label).tolist() if part.added[document] else []
            if part.added[document] and not any(labels):
                labels = self._names_in(part, document)
            yield part.corpus.catalogue.describe(document) | {
                "collection": part.archive.collection.slug,
                "occurrences": len(own.start),
                "added_by": [self.query.names[label - 1] for label in labels if label],
                "snippets": _snippets(part.hits, document, snippets),
                "metadata": part.corpus.catalogue.fields_of(document),
            }

    def facets(self, most: int | None = 10, only: str | None = None) -> list[dict[str, Any]]:
        """For each metadata field, its values by how many of the documents found have them."""
        totals: dict[str, dict[str, int]] = {}
        for part in self.parts:
            catalogue = part.corpus.catalogue
            for name, values in catalogue.fields.items():
                unique = len(values) > max(50, 0.8 * len(catalogue))
                if name == only or (only is None and not unique):
                    counts = totals.setdefault(name, {})
                    limit = most if len(self.parts) == 1 else None
                    for value, count in catalogue.tally(name, part.hits.documents, limit):
                        counts[value] = counts.get(value, 0) + int(count)
        return [
            {
                "field": name,
                "values": [
                    {"value": value, "count": count}
                    for value, count in sorted(counts.items(), key=lambda p: (-p[1], p[0]))[:most]
                ],
            }
            for name, counts in totals.items()
        ]

    def _names_in(self, part: Part, document: int) -> list[int]:
        """The added names that make a document match, where they leave no occurrence of their own."""
        only, query = mask_of([document], len(part.scope)), self.query
        return [
            label
            for label, name in enumerate(query.names, 1)
            if (one := replace(query, also=tuple(a for a in query.also if a.name == name)))
            and one.matcher(part.corpus).match(one.tree, only).documents[document]
        ]


def _search(archive: Archive, query: Query) -> Part:
    build, corpus = archive.build, archive.build.corpus
    if build.manifest.engine != engine().name:
        raise Unavailable(
            f"“{archive.collection}” is indexed in {build.manifest.engine}, but the site now uses "
            f"{engine().name}. Run: tevo rebuild {archive.collection.slug}"
        )
    versions, found_scores = engine().search(archive, plan(query.tree, corpus.vocabulary))
    candidates = corpus.catalogue.of_versions(versions)
    scope = query.scope.documents(corpus.catalogue)
    scores = np.zeros(len(scope))
    scores[candidates] = found_scores
    matcher = query.matcher(corpus)
    hits = matcher.match(query.tree, scope & mask_of(candidates, len(scope)))
    alone = matcher.match(replace(query, also=()).tree, hits.documents) if query.also else hits
    return Part(archive, scope, hits, scores, hits.documents & ~alone.documents)


def _snippets(hits: Hits, document: int, most: int) -> list[dict[str, Any]]:
    """Passages around the first hits, with at least one for each name that is there."""
    corpus, marks = hits.corpus, hits.marks_in(document)
    first, last = int(corpus.starts[document]), int(corpus.starts[document + 1]) - 1
    if not len(marks.start):
        stop = min(first + 2 * SNIPPET_REACH, last)
        return [excerpt(corpus, first, stop, marks.pairs())] if stop > first else []
    wanted = [*np.unique(marks.label, return_index=True)[1].tolist(), *range(len(marks.start))[:50]]
    windows: list[tuple[int, int]] = []
    for start, stop in marks.only(np.array(wanted)).pairs().tolist():
        window = max(start - SNIPPET_REACH, first), min(stop + SNIPPET_REACH, last)
        if all(window[1] <= a or b <= window[0] for a, b in windows):
            windows.append(window)
        if len(windows) == most:
            break
    return [excerpt(corpus, a, b, marks.pairs()) for a, b in sorted(windows)]
