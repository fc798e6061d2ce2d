"""Leases: how work is shared out, and how it is taken back from a process that died."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core.errors import Mistake, Unavailable
from ingest import disk
from ingest.models import Leased, Status

MOST_ATTEMPTS = 3
# When work that nobody has claimed is offered again, in case its message was lost.
RESEND_AFTER = timedelta(seconds=15)

Work = TypeVar("Work", bound=Leased)
logger = logging.getLogger(__name__)


def free(rows: QuerySet[Work]) -> QuerySet[Work]:
    """Those rows that wait, or whose holder has gone silent."""
    lapsed = Q(status=Status.RUNNING, lease__lt=timezone.now())
    return rows.filter(Q(status=Status.WAITING) | lapsed)


def claim(rows: QuerySet[Work], pk: int) -> Work | None:
    """Take a row if it is free. Of several callers, one gets it."""
    until = timezone.now() + timedelta(seconds=settings.TEVO_LEASE_SECONDS)
    row = rows.model._default_manager.filter(pk=pk)
    if free(row).update(status=Status.RUNNING, lease=until, attempts=F("attempts") + 1):
        return rows.filter(pk=pk).first()
    return None


def still_held(work: Work) -> QuerySet[Work]:
    """The row, unless it has since been given to another process or called off."""
    rows = type(work)._default_manager
    return rows.filter(pk=work.pk, status=Status.RUNNING, attempts=work.attempts)


@contextmanager
def renewing(work: Leased) -> Iterator[None]:
    if work.attempts > MOST_ATTEMPTS:
        raise Unavailable(f"Its process died {MOST_ATTEMPTS} times. It may have run out of memory.")
    finished = threading.Event()
    # The last holder may not have died, but been in one long call that let no other thread run.
    length = timedelta(seconds=settings.TEVO_LEASE_SECONDS * 4 ** (work.attempts - 1))

    def renew() -> None:
        while not finished.wait(settings.TEVO_LEASE_SECONDS / 4):
            try:
                still_held(work).update(lease=timezone.now() + length)
            except DatabaseError as error:
                logger.warning("The lease on %s was not renewed: %s", work, error)
                connection.close()
        connection.close()

    if work.attempts > 1:
        still_held(work).update(lease=timezone.now() + length)
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def explain(work: Leased, error: Exception) -> str:
    """A failure in words. One that we did not foresee is logged with its traceback."""
    if isinstance(error, Mistake | Unavailable):
        return str(error)
    if disk.filled_by(error):
        return disk.FULL
    logger.error("%s failed", work, exc_info=error)
    return f"{type(error).__name__}: {error}"
