"""What TeVo adds to a build: lists, period graphs and global clusters."""

from ingest.models import Step
from ingest.stages import Job, Json, parts_for, shares, stage


@stage("Finding lists", after=("lexicon",), weight=3, plan=shares)
def lists(job: Job, step: Step) -> None:
    from core.senses.listing import scan

    found = scan(job.build.corpus, job.build.lexicon, job.documents(step))
    found.save(job.run.scratch / f"lists-{step.part['part']}")


@stage("Merging lists", after=("lists",), weight=1)
def all_lists(job: Job, step: Step) -> None:
    from core.senses.listing import carried_over, merge
    from core.senses.lists import Lists

    parts = [carried_over(job.base.lists, job.change)] if job.base else []
    parts += [Lists.load(job.run.scratch / f"lists-{share['part']}") for share in shares(job)]
    merge(job.build.corpus, parts).save(job.folder / "lists")


def _period_parts(job: Job) -> list[Json]:
    return parts_for(job, job.result("repair").get("words", 0), most=8)


@stage("Clustering", after=("all_lists",), weight=2, plan=_period_parts)
def graphs(job: Job, step: Step) -> None:
    from core.senses.catalogue import cluster_all

    build, folder = job.build, job.folder / "graphs"
    found = cluster_all(build.corpus, build.lists, build.parameters, folder, **step.part)
    found.save(job.run.scratch / f"clusters-{step.part['part']}")


@stage("Merging clusters", after=("graphs",), weight=0.1)
def clusters(job: Job, step: Step) -> None:
    from core.senses.catalogue import GlobalClusters

    folders = [job.run.scratch / f"clusters-{part['part']}" for part in _period_parts(job)]
    parts = [GlobalClusters.load(folder) for folder in folders]
    GlobalClusters.together(parts).save(job.folder / "clusters")
