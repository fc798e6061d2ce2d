"""The stages of a run. Each app registers its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ingest.models import Run, Step

if TYPE_CHECKING:
    from core.arrays import Array
    from core.build import Build
    from core.corpus.change import Change

Json: TypeAlias = dict[str, Any]

WORDS_PER_SCAN = 20_000_000


class Job:
    """What a stage knows of its run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.collection = run.collection

    @property
    def folder(self) -> Path:
        """Where the new build is made."""
        return self.collection.folder / "builds" / self.run.key.hex

    @cached_property
    def build(self) -> "Build":
        from core.build import Build

        return Build(self.folder)

    @cached_property
    def base(self) -> "Build | None":
        """The build that this one extends. There is none if the model is learned afresh."""
        from core.build import Build

        name = self.build.manifest.extends
        return Build(self.folder.with_name(name)) if name else None

    @cached_property
    def change(self) -> "Change":
        from core.corpus.change import Change

        assert self.base
        return Change(self.base.corpus, self.build.corpus)

    def documents(self, step: Step) -> "Array":
        """A mask of what a step scans: its share of the corpus, or all that an addition brought."""
        return self.change.added if self.base else self.build.corpus.share(**step.part)

    def shard(self, name: str) -> Path:
        return self.collection.folder / "shards" / name

    def results(self, stage: str) -> list[Json]:
        return list(self.run.steps.filter(stage=stage).values_list("result", flat=True))

    def result(self, stage: str) -> Json:
        return next(iter(self.results(stage)), {})


@dataclass(frozen=True)
class Stage:
    """``plan`` cuts the stage into parts once those ``after`` are done; ``work`` does one part.

    ``work`` may be called again for the same part, even while an earlier call still runs.
    ``plan`` is called inside a transaction, and must be quick.
    """

    name: str
    label: str
    after: tuple[str, ...]
    work: Callable[[Job, Step], Json | None]
    plan: Callable[[Job], list[Json]]
    weight: float  # its usual share of a run's time, in percent


# For the stage that waits for all others.
EVERYTHING = ("*",)

STAGES: dict[str, Stage] = {}

Work: TypeAlias = Callable[[Job, Step], Json | None]


def once_if_building(job: Job) -> list[Json]:
    return [{}] if job.result("prepare") else []


def shares(job: Job) -> list[Json]:
    """Parts for a scan of the corpus: see ``Job.documents``."""
    words = job.result("repair").get("words", 0)
    return parts_for(job, 0 if words and job.build.manifest.extends else words)


def parts_for(job: Job, words: int, most: int = 1000) -> list[Json]:
    parts = min(words // WORDS_PER_SCAN + 1, most) if job.result("prepare") else 0
    return [{"part": part, "parts": parts} for part in range(parts)]


def stage(
    label: str,
    after: tuple[str, ...],
    weight: float,
    plan: Callable[[Job], list[Json]] = once_if_building,
) -> Callable[[Work], Work]:
    """Register a function as the stage of its own name."""

    def register(work: Work) -> Work:
        STAGES[work.__name__] = Stage(work.__name__, label, after, work, plan, weight)
        return work

    return register


def ordered() -> list[Stage]:
    """Each stage after those that it waits for."""
    graph = {name: sorted(waits_for(STAGES[name])) for name in sorted(STAGES)}
    return [STAGES[name] for name in TopologicalSorter(graph).static_order()]


@cache
def urgency(name: str) -> float:
    """The weight of a stage and of the heaviest chain that waits for it.

    If the most urgent step is always done first, the others fill the waits of that chain.
    """
    later = [urgency(stage.name) for stage in STAGES.values() if name in waits_for(stage)]
    return STAGES[name].weight + max(later, default=0)


def waits_for(stage: Stage) -> set[str]:
    return set(STAGES) - {stage.name} if stage.after == EVERYTHING else set(stage.after)
