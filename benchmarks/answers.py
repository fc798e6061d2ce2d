"""Time first answers through the API, the pages and the commands."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from urllib.parse import quote

import orjson

from benchmarks import baselines
from benchmarks.ingests import fresh
from benchmarks.questions import FEATURES, Feature, draw, worst_cases
from benchmarks.running import Home, Site
from benchmarks.tables import milliseconds, note, show, spread

COMMANDS_TIMED = 3
_BOOK_CHARACTERS = 1_200_000

_TITLES = {
    "api": "The API: median / 95th percentile, ms",
    "page": "Pages: median / 95th percentile, ms",
    "command": "Commands, start-up included: median / 95th percentile, ms",
    "first": "The first request of its kind after the site starts, ms",
    "worst": "Worst cases through the API, ms",
}


def features(homes: Sequence[Home], repeats: int, seed: int) -> None:
    tables: dict[str, dict[str, dict[str, str]]] = {name: defaultdict(dict) for name in _TITLES}
    for home in homes:
        note(f"Asking {home.slug}")
        for (table, row), cell in _ask(home, repeats, seed).items():
            tables[table][row][home.slug] = cell
    for name, rows in tables.items():
        show(_TITLES[name], rows)


def _ask(home: Home, repeats: int, seed: int) -> dict[tuple[str, str], str]:
    build, cells, again = home.build, {}, []
    for pattern in ("answers", "terms", "reference-*"):
        for kept in build.folder.glob(pattern):
            shutil.rmtree(kept)
    asked, api, pages = draw(build, seed), f"/api/collections/{home.slug}/", f"/c/{home.slug}/"

    def paths(feature: Feature, pattern: str, count: int) -> list[str]:
        return [pattern.format(quote(text)) for text in islice(asked[feature.asks], count)]

    with home.serving() as site:
        for name, feature in FEATURES.items():
            count = max(repeats // 2, 1) if feature.slow else repeats
            first, *routes = paths(feature, api + feature.route, 1 + count)
            cells["first", name] = milliseconds(site.time(first))
            cells["api", name] = _timed(site, routes)
            again += routes if feature.asks == "name" or "senses" in name else []
            if feature.page:
                first, *others = paths(feature, pages + feature.page, 1 + max(count // 2, 1))
                site.time(first)
                cells["page", name] = _timed(site, others)
        cells["api", "Senses and co-references, asked again"] = _timed(site, again)
        for name, route in worst_cases(build).items():
            cells["worst", name] = milliseconds(site.time(api + quote(route, safe="/?=&")))
    words = list(islice(asked["word"], repeats))
    cells["api", "Baseline: Tantivy alone, a word"] = spread(baselines.engine_times(build, words))
    cells["command", "`tevo --help`"] = spread([home.run("--help").seconds for _ in range(3)])
    for name, feature in FEATURES.items():
        if feature.command:
            texts = islice(asked[feature.asks], COMMANDS_TIMED)
            costs = [home.run(*feature.command, home.slug, text) for text in texts]
            cells["command", name] = spread([cost.seconds for cost in costs])
    return cells


def _timed(site: Site, paths: Sequence[str]) -> str:
    return spread([site.time(path) for path in paths])


def book(source: Home, home: Home) -> None:
    """One document of over a million characters, whose last word is asked for."""
    corpus = source.build.corpus
    text = "".join(corpus.pieces(0, _BOOK_CHARACTERS // 4))[:_BOOK_CHARACTERS] + " zymurgy"
    fresh(home).folder.mkdir(parents=True)
    path = home.folder / "book.jsonl"
    path.write_bytes(orjson.dumps({"id": "book", "date": "1900", "text": text}))
    home.ingest(path)
    asked = {
        "Search for its last word": "search/?q=zymurgy",
        "Search for *the*": "search/?q=the",
        "Read it": "documents/book/",
        "Read it with *the* marked": "documents/book/?q=the",
    }
    roots = {"API": f"/api/collections/{home.slug}/", "Page": f"/c/{home.slug}/"}
    with home.serving() as site:
        for root in roots.values():
            site.time(f"{root}search/?q=government")
        rows = {
            name: {way: milliseconds(site.time(root + route)) for way, root in roots.items()}
            for name, route in asked.items()
        }
    show(f"A document of {_BOOK_CHARACTERS:,} characters, ms", rows)
