"""Time the product beside its baselines, and print the tables of docs/performance.md."""

import argparse
import platform
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks import answers, baselines, corpora, ingests
from benchmarks.agreement import list_agreement
from benchmarks.running import Home
from benchmarks.tables import milliseconds, note, show
from core.downloads import cache_folder
from ingest import pool

PARTS = ("demo", "ingest", "growth", "answers", "book", "curvature", "agreement", "workers")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("corpora", nargs="*", type=Path, metavar="CORPUS", help="a folder of JSON Lines files")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    add("--on", nargs="+", metavar="NAME", help="the collections to time (default: all)")
    add("--words", type=int, default=300, metavar="M", help="millions, in the large collection")
    add("--repeats", type=int, default=20, metavar="N", help="questions of each kind")
    add("--seed", type=int, default=0, help="another seed asks about other words")
    add("--work", type=Path, default=cache_folder() / "benchmarks", help="for texts and builds")
    given = parser.parse_args()
    for corpus in given.corpora:
        if not any(corpus.glob("*.jsonl*")):
            parser.error(f"“{corpus}” is not a folder of JSON Lines files.")

    def home(slug: str) -> Home:
        return Home(given.work.resolve() / slug, slug)

    def chosen(slug: str) -> bool:
        return not given.on or slug in given.on

    memory = psutil.virtual_memory().total / 2**30
    print(f"{pool.cores()} cores, {memory:.0f} GiB, Python {platform.python_version()}")
    demo, tenth, large = map(home, ("sotu", "tenth", "large"))
    generated = given.work / f"generated-{given.words}M"
    sources = {home(corpus.name): corpus for corpus in given.corpora}
    sources |= {one: generated / one.slug for one in (tenth, large) if given.corpora}
    sources = {one: source for one, source in sources.items() if chosen(one.slug)}
    ingesting = {"ingest", "growth", "workers"} & set(given.only)
    if ingesting and sources.keys() & {tenth, large} and not generated.is_dir():
        note(f"Generating {given.words}M words")
        corpora.generate(given.corpora, given.words * 10**6, generated)
    if "demo" in given.only and chosen(demo.slug):
        ingests.demo(demo)
    if "ingest" in given.only and sources:
        ingests.corpora(sources)
    if "growth" in given.only and large in sources:
        ingests.growth(tenth, large, generated)

    named = [demo, *(home(corpus.name) for corpus in given.corpora), large]
    homes = [one for one in named if chosen(one.slug) and one.folder.is_dir()]
    if not homes and set(given.only) - ingesting:
        parser.error("Nothing has been ingested yet: run the part demo or ingest first.")
    if "answers" in given.only:
        answers.features(homes, given.repeats, given.seed)
    if "book" in given.only:
        answers.book(homes[0], home("book"))
    if "curvature" in given.only:
        _curvature(homes)
    if "agreement" in given.only:
        _agreement([one for one in homes if one != large])
    if "workers" in given.only and sources:
        ingests.workers(sources)


def _curvature(homes: Sequence[Home]) -> None:
    rows = {}
    for home in homes:
        edges, ours, theirs = baselines.curvature_times(home.build)
        rows[home.slug] = {
            "Edges": f"{edges:,}",
            "Ours, ms": milliseconds(ours),
            "NetworkX, ms": milliseconds(theirs),
            "Times as fast": f"{theirs / ours:.0f}",
        }
    show("Curvature of the largest period's graph", rows)


def _agreement(homes: Sequence[Home]) -> None:
    rows = {}
    for home in homes:
        scores = list_agreement(home.build.corpus, home.build.lexicon)
        rows[home.slug] = {
            name[0].upper() + name[1:]: f"{score:.3f}" for name, score in scores.items()
        }
    show("Lists, against those from tagging every word", rows)


if __name__ == "__main__":
    main()
