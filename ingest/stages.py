"""The stages of a run. Each app registers its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ingest.models import Run, Step

if TYPE_CHECKING:
    from core.build import Build

Json: TypeAlias = dict[str, Any]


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
    return sorted(STAGES.values(), key=lambda stage: stage.after == EVERYTHING)


def waits_for(stage: Stage) -> set[str]:
    return set(STAGES) - {stage.name} if stage.after == EVERYTHING else set(stage.after)
