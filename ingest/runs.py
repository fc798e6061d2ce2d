"""Start runs, do their steps, and move them on. All of a run's state is in the database."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, When
from django.utils import timezone

from ingest import disk, housekeeping, leases, stages
from ingest.models import UNFINISHED, Collection, Document, Run, Status, Step
from ingest.reading import discard

# How long a build is kept after the next has gone live, for the requests that began on it.
GRACE = timedelta(minutes=5)

logger = logging.getLogger(__name__)


@contextmanager
def _in_turn(collection_id: int) -> Iterator[None]:
    """Change a collection's runs while nobody else does, then plan whatever has become ready."""
    with transaction.atomic():
        list(Collection.objects.select_for_update(no_key=True).filter(pk=collection_id))
        yield
        while (run := queue(collection_id).first()) and _advance(run):
            pass


def queue(collection_id: int) -> QuerySet[Run]:
    """Unfinished runs, in the order of their turns.

    What a cancelled run added is withdrawn first, lest a later run count on its being there.
    """
    unfinished = Run.objects.filter(collection_id=collection_id, status__in=UNFINISHED)
    urgent = Case(When(undoes__status=Status.CANCELLED, then=0), default=1)
    return unfinished.order_by(F("started").asc(nulls_last=True), urgent, "pk")


def start(collection: Collection, **fields: Any) -> Run:
    with _in_turn(collection.pk):
        run = Run.objects.create(collection=collection, **fields)
    disk.keep_reserve()
    logger.info("%s of “%s” is queued", run, collection.slug)
    return run


def cancel(run: Run) -> None:
    """Stop a run. The site keeps its last build, and what the run added is withdrawn."""
    with _in_turn(run.collection_id):
        if _end(run, Status.CANCELLED) and run.roots:
            discard(Document.objects.filter(step__run=run, state=Document.State.READ))
            if can_withdraw(run):
                Run.objects.create(collection=run.collection, user=run.user, undoes=run)
    housekeeping.drop_work(run)


def can_retry(run: Run) -> bool:
    stopped = run.status in (Status.FAILED, Status.CANCELLED)
    return stopped and all(Path(path).exists() for path, _ in run.roots)


def can_withdraw(run: Run) -> bool:
    live = Document.objects.filter(step__run=run, state=Document.State.LIVE)
    under_way = run.unfinished or run.undone_by.filter(status__in=UNFINISHED).exists()
    return not under_way and live.exists()


def abandon(collection: Collection, cause: str) -> None:
    """End all of a collection's unfinished runs as failures."""
    with _in_turn(collection.pk):
        for run in queue(collection.pk):
            _end(run, Status.FAILED, cause)


def tidy_idle() -> None:
    """Delete the builds that readers have had time to leave, and uploads that nobody ingested."""
    recent = Q(runs__status__in=UNFINISHED) | Q(runs__finished__gt=timezone.now() - GRACE)
    for collection in Collection.objects.exclude(recent):
        if housekeeping.untidy(collection):
            with _in_turn(collection.pk):
                housekeeping.tidy(collection)
    housekeeping.delete_forgotten_uploads()


def again(run: Run, user: User | None = None) -> Run:
    """Start the same run once more. What it already stored is not stored twice."""
    fields = ("roots", "options", "replace", "rebuild", "undoes")
    return start(run.collection, user=user, **{name: getattr(run, name) for name in fields})


def ready_steps() -> QuerySet[Step]:
    return leases.free(Step.objects.all())


def run_step(pk: int) -> bool:
    """Do a step, unless it is done or another process has it. Say whether this call did."""
    step = disk.with_room(lambda: leases.claim(Step.objects.select_related("run__collection"), pk))
    if step is None:
        return False
    run, stage, started = step.run, stages.STAGES[step.stage], timezone.now()
    try:
        leases.still_held(step).update(started=started)
        with leases.renewing(step):
            result = stage.work(stages.Job(run), step) or {}
            with _in_turn(run.collection_id):
                now = timezone.now()
                leases.still_held(step).update(status=Status.DONE, result=result, finished=now)
    except Exception as error:
        if leases.still_held(step).exists():
            cause = leases.explain(step, error)
            disk.with_room(lambda: _fail(step, cause))
    else:
        logger.info("%s of %s took %.1f s", step, run, (now - started).total_seconds())
    housekeeping.drop_work(run)
    return True


def _fail(step: Step, cause: str) -> None:
    with _in_turn(step.run.collection_id):
        now = timezone.now()
        if leases.still_held(step).update(status=Status.FAILED, error=cause, finished=now):
            _end(step.run, Status.FAILED, f"{stages.STAGES[step.stage].label} failed. {cause}")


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
    if ended:
        logger.info("%s of “%s” is %s. %s", run, run.collection.slug, status, error)
    return bool(ended)
