"""How far a run has come, and what it did."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from ingest import leases, presence, stages
from ingest.models import Problem, Run, Status

_STILL = timedelta(seconds=3)
_COUNTS = ("added", "replaced", "unchanged", "withdrawn", "restored")


@dataclass(frozen=True)
class StageProgress:
    label: str
    state: str
    done: int
    parts: int
    seconds: float


@dataclass(frozen=True)
class Progress:
    stages: list[StageProgress]
    share: float
    seconds: float
    words: int | None
    read: int
    counts: dict[str, int]
    passed_over: dict[str, int]

    @property
    def seconds_left(self) -> float | None:
        return self.seconds * (1 - self.share) / self.share if self.share > 0.05 else None

    @property
    def words_per_second(self) -> float | None:
        return self.words * self.share / self.seconds if self.words and self.seconds else None

    @property
    def read_per_second(self) -> float | None:
        return self.read / self.seconds if self.read and self.seconds else None

    @property
    def doing(self) -> str:
        busy = [stage.label for stage in self.stages if stage.state == Status.RUNNING]
        return ", ".join(busy) or "Waiting"

    @property
    def summary(self) -> str:
        counts = [f"{count:,} {what}" for what, count in self.counts.items() if count]
        return f"Documents: {', '.join(counts) or 'none added'}."


def progress_of(run: Run) -> Progress:
    steps = list(run.steps.defer("part"))
    now, rows, done_weight = run.finished or timezone.now(), [], 0.0
    for stage in stages.ordered():
        own = [step for step in steps if step.stage == stage.name]
        states = Counter(step.status for step in own)
        done = states[Status.DONE]
        if stage.name in run.planned:
            done_weight += stage.weight * (done / len(own) if own else 1)
            if not own:
                continue
        ranked = (Status.FAILED, Status.CANCELLED, Status.RUNNING, Status.WAITING, Status.DONE)
        state = next((status for status in ranked if states[status]), Status.WAITING)
        if state == Status.WAITING and (done or not run.unfinished):
            state = Status.RUNNING if run.unfinished else Status.CANCELLED
        began = min((step.started or now for step in own), default=now)
        ended = max((step.finished or now for step in own), default=now)
        seconds = (ended - began).total_seconds()
        rows.append(StageProgress(stage.label, state, done, len(own), seconds))
    results = [step.result for step in steps]
    counts = {what: sum(result.get(what, 0) for result in results) for what in _COUNTS}
    return Progress(
        stages=rows,
        share=done_weight / sum(stage.weight for stage in stages.ordered()),
        seconds=(now - (run.started or now)).total_seconds(),
        words=next((result["words"] for result in results if "words" in result), None),
        read=sum(result.get("read", 0) for result in results),
        counts=counts | {"refused": problems_of(run).count()},
        passed_over=dict(sum((Counter(r.get("passed_over", {})) for r in results), Counter())),
    )


def problems_of(run: Run) -> QuerySet[Problem]:
    return Problem.objects.filter(step__run=run)


def hindrance(run: Run) -> str:
    """Why an unfinished run is standing still, if it is."""
    now = timezone.now()
    last = run.steps.aggregate(last=Max("finished"))["last"] or run.started
    if not run.unfinished or not last or now - last < _STILL:
        return ""
    if run.steps.filter(status=Status.RUNNING, lease__gt=now).exists():
        return ""
    if not presence.attended(presence.BUILDS):
        return "No worker is running, so this run waits. Start one with `tevo worker`."
    if run.steps.filter(status=Status.RUNNING).exists():
        return "The process that was working on this run has stopped. Another will take over."
    first = run.steps.filter(status=Status.WAITING).first()
    if first and (first.sent is None or now - first.sent > leases.RESEND_AFTER + _STILL):
        return "The broker is not taking work. This run will go on by itself when it is back."
    return ""
