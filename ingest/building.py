"""The stages that make a build from the database, and put it live."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import orjson
from django.conf import settings

from core.storage import mapped, whole_folder, write_whole
from ingest import housekeeping
from ingest.models import Collection, Document, Step
from ingest.reading import ROWS_PER_WRITE, batches, holding
from ingest.stages import EVERYTHING, Job, Json, stage

if TYPE_CHECKING:
    from core.build import Build

CHARACTERS_PER_SHARD = 8_000_000
SAMPLES_PER_STEP = 8_000


def _shard(job: Job, name: str) -> Path:
    return job.collection.folder / "shards" / name


def _base(job: Job) -> "Build | None":
    """The live build, if this run may reuse its shards."""
    from core.build import Build, Outdated

    if job.run.rebuild or not job.collection.build:
        return None
    try:
        return Build(job.collection.folder / "builds" / job.collection.build)
    except Outdated:
        return None


@stage("Planning the build", after=("admit",), weight=1, plan=lambda job: [{}])
def prepare(job: Job, step: Step) -> Json | None:
    """Write the manifest. There is no result, and no build, if the live one is up to date."""
    from core.build import Manifest
    from core.corpus.shard import versions_in
    from core.text import tagger

    housekeeping.tidy(job.collection)
    live = job.collection.documents.filter(state=Document.State.LIVE).order_by("pk")
    sizes = dict(live.values_list("pk", "characters"))
    base = _base(job)
    kept = base.manifest.shards if base else []
    sharded = {number for name in kept for number in versions_in(_shard(job, name))}
    new = (pk for pk in sizes if pk not in sharded)
    groups = list(batches(new, sizes.__getitem__, CHARACTERS_PER_SHARD, 100_000))
    if not (groups or kept):
        groups = [[]]
    names = [f"{job.run.key.hex}-{number}" for number in range(len(groups))]
    manifest = Manifest(
        shards=kept + names,
        withdrawn=sorted(sharded - sizes.keys()),
        preset=job.collection.preset,
        repair=job.collection.repair,
        tagger=settings.TEVO_TAGGER,
        engine="elasticsearch" if settings.TEVO_SEARCH_URL else "tantivy",
    )
    if base and manifest == base.manifest:
        return None
    tagger.locate(manifest.tagger)
    for name, group in zip(names, groups, strict=True):
        write_whole(job.run.scratch / f"{name}.json", orjson.dumps(group))
    manifest.save(job.folder)
    return {"shards": names}


def _new_shards(job: Job) -> list[Json]:
    return [{"shard": name} for name in job.result("prepare").get("shards", [])]


@stage("Tokenising", after=("prepare",), weight=12, plan=_new_shards)
def tokenise(job: Job, step: Step) -> None:
    from core.corpus.shard import Version, write_shard

    name = step.part["shard"]
    pks = orjson.loads((job.run.scratch / f"{name}.json").read_bytes())
    fields = ("pk", "identifier", "date", "title", "metadata", "text__printed")
    versions = [
        Version(*row)
        for at in range(0, len(pks), ROWS_PER_WRITE)
        for row in Document.objects.filter(pk__in=pks[at : at + ROWS_PER_WRITE]).values_list(
            *fields
        )
    ]
    write_shard(versions, _shard(job, name))


@stage("Ordering by date", after=("tokenise",), weight=4)
def assemble(job: Job, step: Step) -> None:
    from core.corpus.assemble import assemble

    manifest = job.build.manifest
    shards = [_shard(job, name) for name in manifest.shards]
    assemble(shards, manifest.withdrawn, job.run.scratch / "printed")


@stage("Repairing OCR", after=("assemble",), weight=4)
def repair(job: Job, step: Step) -> Json:
    from core.corpus.assemble import write_repaired
    from core.corpus.corpus import Corpus
    from core.text.repair import NO_REPAIRS, find_repairs

    printed = job.run.scratch / "printed"
    repairs = find_repairs(Corpus.load(printed)) if job.build.manifest.repair else NO_REPAIRS
    write_repaired(printed, repairs, job.folder / "corpus")
    return {"words": job.build.corpus.size}


@stage("Sampling words", after=("repair",), weight=1)
def sample(job: Job, step: Step) -> Json:
    import numpy as np

    from core.text.lexicon import choose_samples

    positions = choose_samples(job.build.corpus)
    with whole_folder(job.run.scratch / "samples") as scratch:
        np.save(scratch / "positions.npy", positions)
    return {"samples": len(positions)}


def _sample_parts(job: Job) -> list[Json]:
    samples = job.result("sample").get("samples", 0)
    return [{"first": first} for first in range(0, samples, SAMPLES_PER_STEP)]


@stage("Tagging", after=("sample",), weight=28, plan=_sample_parts)
def tag(job: Job, step: Step) -> None:
    from core.text.lexicon import tag_samples

    first = step.part["first"]
    positions = mapped(job.run.scratch / "samples/positions.npy")[first : first + SAMPLES_PER_STEP]
    tags = tag_samples(job.build.corpus, positions, job.build.manifest.tagger)
    write_whole(job.run.scratch / f"tags-{first}.json", orjson.dumps(tags))


@stage("Making the lexicon", after=("tag",), weight=1)
def lexicon(job: Job, step: Step) -> None:
    from core.text.lexicon import learn

    scratch = job.run.scratch
    files = [scratch / f"tags-{part['first']}.json" for part in _sample_parts(job)]
    tags = [pair for file in files for pair in orjson.loads(file.read_bytes())]
    positions = mapped(scratch / "samples/positions.npy")
    learn(job.build.corpus, positions, tags).save(job.folder / "lexicon")


@stage("Going live", after=EVERYTHING, weight=1, plan=lambda job: [{}])
def publish(job: Job, step: Step) -> None:
    if job.result("prepare"):
        with holding(step):
            Collection.objects.filter(pk=job.collection.pk).update(build=job.folder.name)
        housekeeping.went_live.send(Collection, collection=job.collection, build=job.build)
    shutil.rmtree(job.run.scratch, ignore_errors=True)
    housekeeping.delete_uploads(job.run)
