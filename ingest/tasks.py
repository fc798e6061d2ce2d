"""Celery tasks. A message only says which row to look at, so it may be lost or sent twice."""

import logging
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from core.errors import Unavailable
from ingest import leases, questions, runs
from ingest.models import UNFINISHED, Question, Run, Status

# So that a run of thousands of steps neither floods the broker nor shuts out other runs.
MOST_SENT, MOST_RESENT = 32, 8

app = import_string(settings.CELERY_APP)
logger = logging.getLogger(__name__)


@app.task
def run_step(pk: int) -> None:
    if runs.run_step(pk):
        dispatch()


@app.task
def answer(pk: int) -> None:
    questions.answer(pk)


@app.task
def answer_in_background(pk: int) -> None:
    questions.answer(pk)


def builders_needed(most: int) -> int:
    """How many processes the builds queue can use. Background work never takes an ingest's."""
    background = Question.objects.filter(background=True)
    if most and _ingesting():
        return most + background.filter(status=Status.RUNNING).exists()
    return min(most, background.filter(status__in=UNFINISHED).exists())


def dispatch() -> None:
    """Send waiting work now if the broker is there. If not, the workers' sweep will."""
    try:
        send_waiting()
    except Unavailable as error:
        logger.warning("%s", error)


def send_waiting() -> None:
    """Tell the workers of all work that is free, unless they were told a moment ago."""
    _send(answer, leases.free(Question.objects.filter(background=False)))
    for run in Run.objects.filter(status=Status.RUNNING).only("pk"):
        _send(run_step, runs.ready_steps().filter(run=run))
    _send(answer_in_background, _next_in_background())


def _ingesting() -> bool:
    return Run.objects.filter(status__in=UNFINISHED).exists()


def _next_in_background() -> QuerySet[Question]:
    """One at a time, and only while no run is under way."""
    unfinished = Question.objects.filter(background=True, status__in=UNFINISHED).order_by("pk")
    first = list(unfinished.values_list("pk", flat=True)[:1])
    return leases.free(Question.objects.filter(pk__in=[] if _ingesting() else first))


def _send(task: Any, rows: QuerySet[Any]) -> None:
    """Send the first rows, and the very first again if their messages seem to have been lost."""
    now = timezone.now()
    first = rows.order_by("pk").values_list("pk", "sent", "lease")[:MOST_SENT]
    for place, (pk, sent, lease) in enumerate(first):
        lapsed = sent and lease and sent < lease
        if sent and not lapsed and (place >= MOST_RESENT or now - sent < leases.RESEND_AFTER):
            continue
        try:
            task.delay(pk)
        except Exception as error:  # each transport has errors of its own
            raise Unavailable(f"The broker cannot be reached: {error}") from error
        rows.model.objects.filter(pk=pk).update(sent=now)
