"""One search. The list, the chart, the facets and the exports are all read from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Array, blocks, mask_of
from core.corpus.corpus import Corpus
from core.corpus.scope import Scope, check_field
from core.errors import Unavailable
from core.query.expansion import Addition, expand, with_proximity
from core.query.matcher import Hits, Matcher
from core.query.parser import checked, parse
from core.query.plan import required
from core.query.snippets import snippets_in
from core.query.tree import OWN_FIELDS, Node, Or, Phrase, describe, phrases
from core.query.words import commonest_forms
from core.text.tokens import key_of
from fokas.engines import engine
from ingest.access import Archive

# Results are made this many at a time, so that a long export streams.
_BATCH = 200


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
        """Overlapping names count under the first, so one that another contains comes after it."""
        keys = {one.name: f" {key_of(one.name)} " for one in self.also}
        return sorted(keys, key=lambda name: sum(keys[name] in other for other in keys.values()))

    def matcher(self, corpus: Corpus) -> Matcher:
        longer = [phrase for phrase in map(Phrase.of, self.not_in) if phrase.words]
        checked(Or((self.tree, *longer)))
        return Matcher(corpus, self.names, longer)


class Part(NamedTuple):
    """A search in one collection. The arrays have a value for each document."""

    archive: Archive
    scope: Array
    hits: Hits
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
        return sum(int(part.hits.counts().sum()) for part in self.parts)

    @property
    def reading(self) -> str:
        excluded = ", ".join(f"“{name}”" for name in self.query.not_in)
        return describe(self.query.tree) + (f", except inside {excluded}" if excluded else "")

    def forms(self, most: int = 12) -> list[dict[str, Any]]:
        """For each wildcard or fuzzy word: the commonest words that it stands for."""
        words = (w for p in phrases(self.query.tree) if not p.field for w in p.words)
        vocabularies = [part.corpus.vocabulary for part in self.parts]
        return [
            {"word": word.text, "forms": commonest_forms(vocabularies, word, most)}
            for word in dict.fromkeys(words)
            if not word.literal and word.text.strip("*?")
        ]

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
        """The part and document of every hit. Ties go to the earlier date, then by id."""
        columns = []
        for number, part in enumerate(self.parts):
            found = np.flatnonzero(part.hits.documents)
            day = part.corpus.catalogue.first_day[found]
            columns.append([np.full(len(found), number), found, day, part.hits.scores[found]])
        parts, found, day, score = (np.concatenate(c) for c in zip(*columns, strict=True))
        keys = {"relevance": [day, -score], "date": [day, day == 0], "-date": [-day]}[sort]
        order = np.lexsort(keys)
        return np.column_stack([parts[order], found[order]])

    def results(self, rows: Array, snippets: int = 3) -> Iterator[dict[str, Any]]:
        for block in blocks(0, len(rows), _BATCH):
            numbers, documents = rows[block].T
            made = [
                self._results(part, documents[numbers == number], snippets)
                for number, part in enumerate(self.parts)
            ]
            yield from (next(made[number]) for number in numbers.tolist())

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

    def _results(self, part: Part, documents: Array, most: int) -> Iterator[dict[str, Any]]:
        catalogue, hits = part.corpus.catalogue, part.hits
        snippets = snippets_in(part.corpus, documents, hits.marks_in(documents), most)
        for document, passages in zip(documents.tolist(), snippets, strict=True):
            counts = hits.by_label[:, document].tolist()
            yield catalogue.describe(document) | {
                "collection": part.archive.collection.slug,
                "occurrences": sum(counts),
                "added_by": self._added_by(part, document) if part.added[document] else [],
                "snippets": passages,
                "metadata": catalogue.fields_of(document),
            }

    def _added_by(self, part: Part, document: int) -> list[str]:
        """A name may leave no occurrence of its own: in a title, or overlapping the query."""
        query, counts = self.query, part.hits.by_label[1:, document]
        if counts.any():
            return [name for name, count in zip(query.names, counts, strict=True) if count]
        singly = {
            name: replace(query, also=tuple(a for a in query.also if a.name == name))
            for name in query.names
        }
        return [
            n for n, one in singly.items() if _search(part.archive, one).hits.documents[document]
        ]


def _search(archive: Archive, query: Query) -> Part:
    """The engine is always asked, so that a server that is down is never hidden by the cache."""
    built_with = archive.build.manifest.engine
    if built_with != engine().name:
        raise Unavailable(
            f"“{archive.collection}” is indexed in {built_with}, but the site now uses "
            f"{engine().name}. Run: tevo rebuild {archive.collection.slug}"
        )
    engine().check(archive)
    return _match(archive, query)._replace(archive=archive)


@lru_cache(maxsize=16)
def _match(archive: Archive, query: Query) -> Part:
    """Kept, because a reader goes on to the next page, the documents and the export."""
    corpus = archive.build.corpus
    matcher = query.matcher(corpus)
    candidates = scope = query.scope.documents(corpus.catalogue)
    if (clause := required(query.tree, corpus)) is not None:
        found = corpus.catalogue.of_versions(engine().search(archive, clause))
        candidates = scope & mask_of(found, len(scope))
    hits = matcher.match(query.tree, candidates)
    alone = matcher.match(replace(query, also=()).tree, hits.documents) if query.also else hits
    return Part(archive, scope, hits, hits.documents & ~alone.documents)
