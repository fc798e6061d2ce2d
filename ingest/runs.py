"""Start runs, do their steps, and move them on. All of a run's state is in the database."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ingest import leases, stages
from ingest.models import UNFINISHED, Collection, Run, Status, Step

logger = logging.getLogger(__name__)


@contextmanager
def _in_turn(collection_id: int) -> Iterator[None]:
    """Change a collection's runs while nobody else does, then plan whatever has become ready."""
    with transaction.atomic():
        list(Collection.objects.select_for_update().filter(pk=collection_id))
        yield
        unfinished = Run.objects.filter(collection_id=collection_id, status__in=UNFINISHED)
        while (run := unfinished.first()) and _advance(run):
            pass


def start(collection: Collection, **fields: Any) -> Run:
    with _in_turn(collection.pk):
        return Run.objects.create(collection=collection, **fields)


def cancel(run: Run) -> None:
    """Stop a run. The site keeps its last build, and what the run added is withdrawn."""
    with _in_turn(run.collection_id):
        if _end(run, Status.CANCELLED) and "admit" in run.planned:
            Run.objects.create(collection=run.collection, user=run.user, undoes=run)


def again(run: Run) -> Run:
    """Start the same run once more. What it already stored is not stored twice."""
    fields = ("user", "roots", "options", "replace", "rebuild", "undoes")
    return start(run.collection, **{name: getattr(run, name) for name in fields})


def ready_steps() -> QuerySet[Step]:
    return leases.free(Step.objects.all())


def run_step(pk: int) -> bool:
    """Do a step, unless it is done or another process has it. Say whether this call did."""
    step = leases.claim(Step.objects.select_related("run__collection"), pk)
    if step is None:
        return False
    run, stage, started = step.run, stages.STAGES[step.stage], timezone.now()
    leases.still_held(step).update(started=started)
    try:
        with leases.renewing(step):
            result = stage.work(stages.Job(run), step) or {}
            with _in_turn(run.collection_id):
                now = timezone.now()
                leases.still_held(step).update(status=Status.DONE, result=result, finished=now)
    except Exception as error:
        with _in_turn(run.collection_id):
            if leases.still_held(step).exists():
                cause = leases.explain(step, error)
                leases.still_held(step).update(status=Status.FAILED, error=cause)
                _end(run, Status.FAILED, f"{stage.label} failed. {cause}")
    else:
        logger.info("%s of %s took %.1f s", step, run, (now - started).total_seconds())
    return True


def _advance(run: Run) -> bool:
    """Plan the stages that are ready. Say whether the run has come to its end."""
    job = stages.Job(run)
    busy = set(run.steps.exclude(status=Status.DONE).values_list("stage", flat=True))
    while ready := [
        stage
        for stage in stages.ordered()
        if stage.name not in run.planned and stages.waits_for(stage) <= set(run.planned) - busy
    ]:
        for stage in ready:
            parts = stage.plan(job)
            Step.objects.bulk_create(Step(run=run, stage=stage.name, part=part) for part in parts)
            run.planned.append(stage.name)
            busy |= {stage.name} if parts else set()
    run.status, run.started = Status.RUNNING, run.started or timezone.now()
    run.save(update_fields=["planned", "status", "started"])
    return not busy and _end(run, Status.DONE)


def _end(run: Run, status: Status, error: str = "") -> bool:
    unfinished = Run.objects.filter(pk=run.pk, status__in=UNFINISHED)
    ended = unfinished.update(status=status, error=error, finished=timezone.now())
    run.steps.filter(status__in=UNFINISHED).update(status=Status.CANCELLED)
    run.refresh_from_db()
    return bool(ended)
