"""The stages that make a build's lexicon."""

from itertools import pairwise

from core.storage import mapped, whole_folder
from ingest.models import Step
from ingest.stages import Job, Json, stage

SAMPLES_PER_STEP = 12_000


@stage("Sampling words", after=("repair",), weight=1)
def sample(job: Job, step: Step) -> Json:
    import numpy as np

    from core.arrays import firsts
    from core.text.tagging import Tags, choose_samples

    if job.base:
        known = Tags.load(job.base.folder / "tags")
        samples = choose_samples(job.build.corpus, known, job.change.added)
    else:
        samples = choose_samples(job.build.corpus)
    with whole_folder(job.run.scratch / "samples") as scratch:
        np.save(scratch / "samples.npy", samples)
    openings = np.flatnonzero(firsts(samples[:, 1]))
    cuts = openings[firsts(openings // SAMPLES_PER_STEP)]
    return {"edges": [*cuts.tolist(), len(samples)]}


def _parts(job: Job) -> list[Json]:
    edges = job.result("sample").get("edges", [])
    return [{"start": start, "stop": stop} for start, stop in pairwise(edges)]


@stage("Tagging", after=("sample",), weight=12, plan=_parts)
def tag(job: Job, step: Step) -> None:
    from core.text.tagging import tag_samples

    start, stop = step.part["start"], step.part["stop"]
    samples = mapped(job.run.scratch / "samples/samples.npy")[start:stop]
    tags = tag_samples(job.build.corpus, samples, job.build.manifest.tagger)
    tags.save(job.run.scratch / f"tags-{start}")


@stage("Making the lexicon", after=("tag",), weight=1)
def lexicon(job: Job, step: Step) -> None:
    from core.text.tagging import Tags, make_lexicon

    folders = [job.base.folder / "tags"] if job.base else []
    folders += [job.run.scratch / f"tags-{part['start']}" for part in _parts(job)]
    tags = Tags.together([Tags.load(folder) for folder in folders])
    tags.save(job.folder / "tags")
    make_lexicon(job.build.corpus.vocabulary, tags).save(job.folder / "lexicon")
