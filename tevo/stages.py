"""What TeVo adds to a build: lists, period graphs and global clusters."""

from ingest.models import Step
from ingest.stages import Job, stage


@stage("Finding lists", after=("lexicon",), weight=4)
def lists(job: Job, step: Step) -> None:
    from core.senses.lists import scan

    scan(job.build.corpus, job.build.lexicon).save(job.folder / "lists")


@stage("Clustering", after=("lists",), weight=4)
def clusters(job: Job, step: Step) -> None:
    from core.senses.catalogue import cluster_all

    build = job.build
    found = cluster_all(build.corpus, build.lists, build.parameters, job.folder / "graphs")
    found.save(job.folder / "clusters")
