"""Time whole ingests, beside spaCy on the same cores."""

import shutil
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from benchmarks import baselines
from benchmarks.running import Cost, Home, disk_used
from benchmarks.tables import note, show


def fresh(home: Home) -> Home:
    shutil.rmtree(home.folder, ignore_errors=True)
    return home


def demo(home: Home) -> None:
    began = time.perf_counter()
    with fresh(home).serving("demo") as site:
        site.time("/")
        seconds = time.perf_counter() - began
    show("The demo", {"`tevo demo` to first page": {"Seconds": f"{seconds:.1f}"}})


@cache
def with_two_workers(home: Home, source: Path) -> Cost:
    note(f"Ingesting {home.slug}")
    return fresh(home).ingest(source, "--workers", 2)


def corpora(sources: Mapping[Home, Path]) -> None:
    rows, disk = {}, {}
    for home, source in sources.items():
        rows[home.slug] = _described(home, with_two_workers(home, source))
        disk[home.slug] = _disk(home)
    show("Ingest", rows)
    show("Disk, in bytes for each word", disk)


def workers(sources: Mapping[Home, Path]) -> None:
    rows = {}
    for home, source in sources.items():
        two, alone = with_two_workers(home, source), Home(home.folder.with_name("alone"), home.slug)
        note(f"Ingesting {home.slug} with one worker")
        one = fresh(alone).ingest(source, "--workers", 1)
        fresh(alone)
        rows[home.slug] = {
            "One worker, s": f"{one.seconds:.1f}",
            "Two, s": f"{two.seconds:.1f}",
            "Times as fast": f"{one.seconds / two.seconds:.2f}",
        }
    show("Two workers against one", rows)


def growth(tenth: Home, large: Home, generated: Path) -> None:
    costs = {home: with_two_workers(home, generated / home.slug) for home in (tenth, large)}
    words = large.build.corpus.size
    note("Adding to it")
    addition = large.ingest(generated / "addition", "--workers", 2)
    assert large.build.manifest.extends
    show(
        "Growth",
        {
            "Ten times the documents": _against(
                costs[large], costs[tenth], words / tenth.build.corpus.size
            ),
            "An addition, against the full ingest": _against(
                addition, costs[large], large.build.corpus.size / words - 1
            ),
        },
    )


def _against(cost: Cost, other: Cost, words: float) -> dict[str, str]:
    return {
        "Times the words": f"{words:.3g}",
        "Seconds": f"{cost.seconds:.1f}",
        "Times the seconds": f"{cost.seconds / other.seconds:.3g}",
        "Times the CPU": f"{cost.cpu_seconds / other.cpu_seconds:.3g}",
        "Peak GB": f"{cost.memory / 1e9:.2f}",
    }


def _described(home: Home, cost: Cost) -> dict[str, str]:
    corpus = home.build.corpus
    baseline = baselines.spacy_rate(corpus)
    return {
        "Words": f"{corpus.size / 1e6:.1f}M",
        "Distinct": f"{len(corpus.vocabulary.keys):,}",
        "Seconds": f"{cost.seconds:.1f}",
        "CPU seconds": f"{cost.cpu_seconds:.1f}",
        "Words a second": f"{round(corpus.size / cost.seconds, -3):,.0f}",
        "spaCy's": f"{round(baseline, -2):,.0f}",
        "Times spaCy": f"{corpus.size / cost.seconds / baseline:.0f}",
        "Peak GB": f"{cost.memory / 1e9:.2f}",
    }


def _disk(home: Home) -> dict[str, str]:
    build = home.build
    used = {
        "Database": sum(file.stat().st_size for file in home.folder.glob("tevo.sqlite3*")),
        "Shards": disk_used(build.folder.parents[1] / "shards"),
        "Corpus": disk_used(build.folder / "corpus"),
        "Index": disk_used(build.folder / "index"),
    }
    used["Other tables"] = disk_used(build.folder) - used["Corpus"] - used["Index"]
    used["All"] = sum(used.values())
    return {name: f"{size / build.corpus.size:.1f}" for name, size in used.items()}
