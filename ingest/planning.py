"""Decide what a run must build, and how much of the live build it can keep."""

from dataclasses import replace
from typing import TYPE_CHECKING

import orjson
from django.conf import settings

from core.storage import mapped, write_whole
from ingest import housekeeping, pool
from ingest.models import Document, Step
from ingest.reading import batches
from ingest.stages import Job, Json, stage

if TYPE_CHECKING:
    from core.build import Build

# All in characters.
SMALLEST_SHARD = 2_000_000
LARGEST_SHARD = 64_000_000
SMALLEST_EXTENDED = 5_000_000  # a smaller collection is learned afresh in hardly more time

MOST_GROWTH = 0.2
_MOST_PER_SHARD = 200_000


@stage("Planning the build", after=("admit",), weight=1, plan=lambda job: [{}])
def prepare(job: Job, step: Step) -> Json | None:
    """Write the manifest. There is no result, and no build, if the live one is up to date."""
    from core.build import Manifest
    from core.text import tagger

    housekeeping.tidy(job.collection)
    live = job.collection.documents.filter(state=Document.State.LIVE)
    sizes = dict(live.order_by("date", "pk").values_list("pk", "characters"))
    manifest = Manifest(
        shards=[],
        withdrawn=[],
        preset=job.collection.preset,
        repair=job.collection.repair,
        tagger=settings.TEVO_TAGGER,
        engine="elasticsearch" if settings.TEVO_SEARCH_URL else "tantivy",
        learned=sum(sizes.values()),
    )
    last, built = _live_build(job), set()
    if last and last.manifest.settings == manifest.settings:
        built = set(last.corpus.catalogue.version.tolist())
        if built == sizes.keys():
            return None
        learned = last.manifest.learned
        added = last.manifest.added + sum(sizes[pk] for pk in sizes.keys() - built)
        change = max(added, learned - manifest.learned)
        if learned >= SMALLEST_EXTENDED and change < MOST_GROWTH * learned:
            manifest = replace(manifest, extends=last.folder.name, learned=learned, added=added)
    shards = {name: _versions(job, name) for name in last.manifest.shards} if last else {}
    if not manifest.extends:
        built = set()
        # The small shards of many additions become a few large ones.
        shards = {
            name: versions
            for name, versions in shards.items()
            if sum(sizes.get(pk, 0) for pk in versions) >= SMALLEST_SHARD
        }
    sharded = set().union(*shards.values())
    groups = _share_out({pk: size for pk, size in sizes.items() if pk not in sharded})
    new = {f"{job.run.key.hex}-{n}": group for n, group in enumerate(groups or [[]] * (not shards))}
    tagger.locate(manifest.tagger)
    for name, group in new.items():
        write_whole(job.run.scratch / f"{name}.json", orjson.dumps(group))
    withdrawn = sorted(sharded - sizes.keys())
    replace(manifest, shards=[*shards, *new], withdrawn=withdrawn).save(job.folder)
    wanted = sizes.keys() - built
    needed = [name for name, versions in shards.items() if not wanted.isdisjoint(versions)]
    return {"new": list(new), "needed": [*needed, *new]}


def _live_build(job: Job) -> "Build | None":
    """The live build, if this run may use it and nothing of it is missing."""
    from core.build import Build, Outdated

    if job.run.rebuild or not job.collection.build:
        return None
    try:
        build = Build(job.collection.folder / "builds" / job.collection.build)
    except Outdated:
        return None
    whole = all((job.shard(name) / "catalogue").is_dir() for name in build.manifest.shards)
    return build if whole else None


def _versions(job: Job, shard: str) -> list[int]:
    versions: list[int] = mapped(job.shard(shard) / "catalogue/version.npy").tolist()
    return versions


def _share_out(sizes: dict[int, int]) -> list[list[int]]:
    """Groups of equal size, as many for each core, unless that would make them very small."""
    total, cores = sum(sizes.values()), pool.cores()
    count = min(cores * -(-total // (cores * LARGEST_SHARD)), total // SMALLEST_SHARD)
    return list(batches(sizes, sizes.__getitem__, total // max(count, 1) + 1, _MOST_PER_SHARD))
