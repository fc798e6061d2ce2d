"""What fokas adds to a build: the search index and the names."""

from collections.abc import Container
from typing import TYPE_CHECKING, Any

import orjson
from django.dispatch import receiver

from core.storage import mapped, whole_folder, write_whole
from fokas.engines import engine
from ingest import housekeeping
from ingest.access import Archive
from ingest.models import Collection, Step
from ingest.stages import Job, Json, stage

if TYPE_CHECKING:
    from core.build import Build

NAMES_PER_STEP = 2_000


@stage("Indexing", after=("repair",), weight=7)
def index(job: Job, step: Step) -> None:
    import numpy as np

    from core.corpus.indexing import indexed_texts

    archive, corpus = Archive(job.collection, job.build), job.build.corpus
    if job.base:
        texts = indexed_texts(corpus, job.change.added)
        engine().extend(archive, Archive(job.collection, job.base), texts, job.change.withdrawn)
    else:
        engine().index(archive, indexed_texts(corpus, np.ones(len(corpus.catalogue), bool)))


@stage("Finding names", after=("lexicon",), weight=3)
def mentions(job: Job, step: Step) -> Json:
    """Also choose the mentions to be recognised: in an addition, of names that have no kind yet."""
    import numpy as np

    from core.names.extending import extend
    from core.names.mentions import scan
    from core.names.types import KINDS, choose_samples

    if job.base:
        found, renumbered = extend(job.base.mentions, job.change, job.build.lexicon)
    else:
        found, renumbered = scan(job.build.corpus, job.build.lexicon), np.empty(0, np.int32)
    votes = np.zeros((len(found.keys), len(KINDS)), np.uint8)
    if job.base:
        votes[renumbered[renumbered >= 0]] = job.base.types.votes[renumbered >= 0]
    samples = choose_samples(found)
    samples = samples[~votes[found.name[samples]].any(axis=1)]
    found.save(job.folder / "mentions")
    with whole_folder(job.run.scratch / "names") as scratch:
        np.save(scratch / "samples.npy", samples)
        np.save(scratch / "votes.npy", votes)
        np.save(scratch / "renumbered.npy", renumbered)
    return {"samples": len(samples)}


def _name_parts(job: Job) -> list[Json]:
    samples = job.result("mentions").get("samples", 0)
    return [{"first": first} for first in range(0, samples, NAMES_PER_STEP)]


@stage("Recognising names", after=("mentions",), weight=12, plan=_name_parts)
def recognise(job: Job, step: Step) -> None:
    from core.names.types import label_samples

    build, first = job.build, step.part["first"]
    samples = mapped(job.run.scratch / "names/samples.npy")[first : first + NAMES_PER_STEP]
    labels = label_samples(build.corpus, build.mentions, samples, build.manifest.tagger)
    write_whole(job.run.scratch / f"entities-{first}.json", orjson.dumps(labels))


@stage("Profiling names", after=("recognise",), weight=4)
def profiles(job: Job, step: Step) -> None:
    from core.names.extending import extend_profiles
    from core.names.forms import find_forms
    from core.names.profiles import make_profiles
    from core.names.types import Types, count_votes

    scratch, found = job.run.scratch, job.build.mentions
    files = [scratch / f"entities-{part['first']}.json" for part in _name_parts(job)]
    labels = [label for file in files for label in orjson.loads(file.read_bytes())]
    types = count_votes(job.build.corpus, found, mapped(scratch / "names/samples.npy"), labels)
    Types(types.votes + mapped(scratch / "names/votes.npy")).save(job.folder / "types")
    find_forms(found, job.build.types).save(job.folder / "forms")
    if job.base:
        renumbered = mapped(scratch / "names/renumbered.npy")
        made = extend_profiles(job.base, job.build, job.change, renumbered)
    else:
        made = make_profiles(job.build, found, job.build.forms)
    made.save(job.folder / "profiles")


@receiver(housekeeping.went_live)
def swap_index(collection: Collection, build: "Build", **_: Any) -> None:
    engine().go_live(Archive(collection, build))


@receiver(housekeeping.tidied)
def drop_indexes(collection: Collection, keep: Container[str], **_: Any) -> None:
    engine().tidy(collection, keep)
