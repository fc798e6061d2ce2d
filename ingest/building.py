"""The stages that make a corpus from the database, and put the finished build live."""

import shutil
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from core.storage import link_folder
from ingest import housekeeping
from ingest.models import Collection, Document, Step
from ingest.reading import ROWS_PER_WRITE, holding
from ingest.stages import EVERYTHING, Job, Json, stage

if TYPE_CHECKING:
    from core.arrays import Array
    from core.corpus.corpus import Corpus
    from core.text.repair import RepairModel

MOST_WORDS_STUDIED = 35_000_000


def _new_shards(job: Job) -> list[Json]:
    return [{"shard": name} for name in job.result("prepare").get("new", [])]


@stage("Tokenising", after=("prepare",), weight=13, plan=_new_shards)
def tokenise(job: Job, step: Step) -> None:
    from core.corpus.shard import Version, write_shard

    name = step.part["shard"]
    rows = _rows(orjson.loads((job.run.scratch / f"{name}.json").read_bytes()))
    write_shard(map(Version._make, rows), job.shard(name))


def _rows(pks: list[int]) -> Iterator[tuple[Any, ...]]:
    fields = ("pk", "identifier", "date", "title", "metadata", "text__printed")
    for at in range(0, len(pks), ROWS_PER_WRITE):
        yield from Document.objects.filter(pk__in=pks[at : at + ROWS_PER_WRITE]).values_list(
            *fields
        )


def _once_if_repairing(job: Job) -> list[Json]:
    return [{}] if job.result("prepare") and job.build.manifest.repair else []


@stage("Learning the OCR errors", after=("tokenise",), weight=5, plan=_once_if_repairing)
def study(job: Job, step: Step) -> None:
    """Learn from the whole collection, or from documents chosen by the hash of their ids."""
    from core.corpus.assemble import merge
    from core.corpus.corpus import Corpus
    from core.text.repair import learn

    if job.base:
        link_folder(job.base.folder / "repairs", job.folder / "repairs")
        return
    shards = [Corpus.load(job.shard(name)) for name in job.build.manifest.shards]
    live = [_live(job, shard) for shard in shards]
    words = sum(int(shard.sizes[mask].sum()) for shard, mask in zip(shards, live, strict=True))
    chosen = [
        mask & (shard.catalogue.draws() * words < MOST_WORDS_STUDIED)
        for shard, mask in zip(shards, live, strict=True)
    ]
    merge(shards, chosen, job.run.scratch / "studied")
    learn(Corpus.load(job.run.scratch / "studied")).save(job.folder / "repairs")


def _shards_to_repair(job: Job) -> list[Json]:
    names = job.result("prepare")["needed"] if _once_if_repairing(job) else []
    return [{"shard": name} for name in names]


@stage("Repairing OCR", after=("study",), weight=8, plan=_shards_to_repair)
def correct(job: Job, step: Step) -> None:
    from core.corpus.assemble import write_repaired
    from core.corpus.corpus import Corpus
    from core.text.repair import apply

    name = step.part["shard"]
    printed = Corpus.load(job.shard(name))
    repairs = apply(_repair_model(job.folder / "repairs"), printed)
    write_repaired(printed, repairs, job.run.scratch / name)


@lru_cache(maxsize=1)
def _repair_model(folder: Path) -> "RepairModel":
    """A model makes its indexes when first used, so a process keeps it for the next shard."""
    from core.text.repair import RepairModel

    return RepairModel.load(folder)


@stage("Ordering by date", after=("correct",), weight=2)
def repair(job: Job, step: Step) -> Json:
    """Merge the repaired shards; in an addition, the new ones with the last build's corpus."""
    from core.corpus.assemble import merge
    from core.corpus.corpus import Corpus

    corpora = [
        Corpus.load(job.run.scratch / name if job.build.manifest.repair else job.shard(name))
        for name in job.result("prepare")["needed"]
    ]
    kept = [_live(job, corpus) for corpus in corpora]
    if job.base:
        held = job.base.corpus.catalogue.of_versions
        for corpus, mask in zip(corpora, kept, strict=True):
            mask &= held(corpus.catalogue.version) < 0
        corpora.append(job.base.corpus)
        kept.append(_live(job, job.base.corpus))
    merge(corpora, kept, job.folder / "corpus")
    return {"words": job.build.corpus.size}


def _live(job: Job, corpus: "Corpus") -> "Array":
    import numpy as np

    return ~np.isin(corpus.catalogue.version, job.build.manifest.withdrawn)


@stage("Going live", after=EVERYTHING, weight=1, plan=lambda job: [{}])
def publish(job: Job, step: Step) -> None:
    if job.result("prepare"):
        with holding(step):
            Collection.objects.filter(pk=job.collection.pk).update(build=job.folder.name)
        housekeeping.went_live.send(Collection, collection=job.collection, build=job.build)
    shutil.rmtree(job.run.scratch, ignore_errors=True)
    housekeeping.delete_uploads(job.run)
