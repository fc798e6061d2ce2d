"""Celery tasks. A message only says which row to look at, so it may be lost or sent twice."""

import logging
from datetime import timedelta
from typing import Any

from celery import shared_task
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from ingest import leases, questions, runs
from ingest.models import Question, Status

BUILDS, REQUESTS = "builds", "requests"
RESEND_AFTER = timedelta(seconds=30)

logger = logging.getLogger(__name__)


@shared_task(queue=BUILDS)
def run_step(pk: int) -> None:
    if runs.run_step(pk):
        dispatch()


@shared_task(queue=REQUESTS)
def answer(pk: int) -> None:
    questions.answer(pk)


def dispatch() -> None:
    """Tell the workers of all work that is free, unless they were told a moment ago."""
    try:
        _send(answer, leases.free(Question.objects.all()))
        _send(run_step, runs.ready_steps())
    except OperationalError as error:
        logger.warning("The broker cannot be reached; the work waits until it can: %s", error)


def _send(task: Any, rows: QuerySet[Any]) -> None:
    now = timezone.now()
    lapsed_since = Q(status=Status.RUNNING, sent__lt=F("lease"))
    due = rows.filter(Q(sent=None) | Q(sent__lt=now - RESEND_AFTER) | lapsed_since)
    for pk in list(due.values_list("pk", flat=True)):
        task.delay(pk)
        rows.model.objects.filter(pk=pk).update(sent=now)
