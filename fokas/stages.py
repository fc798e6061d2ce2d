"""What fokas adds to a build: the search index and the names."""

from collections.abc import Container
from typing import TYPE_CHECKING, Any

import orjson
from django.dispatch import receiver

from core.storage import write_whole
from fokas.engines import engine
from ingest import housekeeping
from ingest.access import Archive
from ingest.models import Collection, Step
from ingest.stages import Job, Json, stage

if TYPE_CHECKING:
    from core.build import Build

NAMES_PER_STEP = 3_000


@stage("Indexing", after=("repair",), weight=10)
def index(job: Job, step: Step) -> None:
    import numpy as np

    from core.query.plan import indexed_texts

    corpus = job.build.corpus
    texts = indexed_texts(corpus, np.arange(len(corpus.catalogue)))
    engine().index(Archive(job.collection, job.build), texts)


@stage("Finding names", after=("lexicon",), weight=7)
def mentions(job: Job, step: Step) -> Json:
    from core.names.mentions import scan
    from core.names.types import choose_samples

    found = scan(job.build.corpus, job.build.lexicon)
    found.save(job.folder / "mentions")
    return {"samples": len(choose_samples(found))}


def _name_parts(job: Job) -> list[Json]:
    samples = job.result("mentions").get("samples", 0)
    return [{"first": first} for first in range(0, samples, NAMES_PER_STEP)]


@stage("Recognising names", after=("mentions",), weight=10, plan=_name_parts)
def recognise(job: Job, step: Step) -> None:
    from core.names.types import choose_samples, label_samples

    build, first = job.build, step.part["first"]
    samples = choose_samples(build.mentions)[first : first + NAMES_PER_STEP]
    labels = label_samples(build.corpus, build.mentions, samples, build.manifest.tagger)
    write_whole(job.run.scratch / f"entities-{first}.json", orjson.dumps(labels))


@stage("Profiling names", after=("recognise",), weight=3)
def profiles(job: Job, step: Step) -> None:
    from core.names.forms import find_forms
    from core.names.profiles import make_profiles
    from core.names.types import choose_samples, count_votes

    files = [job.run.scratch / f"entities-{part['first']}.json" for part in _name_parts(job)]
    labels = [label for file in files for label in orjson.loads(file.read_bytes())]
    found = job.build.mentions
    count_votes(job.build.corpus, found, choose_samples(found), labels).save(job.folder / "types")
    find_forms(found, job.build.types).save(job.folder / "forms")
    make_profiles(job.build, found, job.build.forms).save(job.folder / "profiles")


@receiver(housekeeping.went_live)
def swap_index(collection: Collection, build: "Build", **_: Any) -> None:
    engine().go_live(Archive(collection, build))


@receiver(housekeeping.tidied)
def drop_indexes(collection: Collection, keep: Container[str], **_: Any) -> None:
    engine().tidy(collection, keep)
