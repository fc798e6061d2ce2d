"""The HTTP answer to each foreseen failure, for pages and the API alike."""

import logging
from typing import Any, NamedTuple

from django.db import DataError, OperationalError

from core.errors import Mistake, Unavailable
from ingest import disk
from ingest.questions import NotYet
from ingest.throttle import Throttled

logger = logging.getLogger(__name__)


class Failure(NamedTuple):
    status: int
    body: dict[str, Any]
    headers: dict[str, str]


def describe(error: Exception) -> Failure | None:
    body: dict[str, Any] = {"detail": str(error)}
    match error:
        case Mistake():
            position = getattr(error, "position", None)
            return Failure(400, body | ({} if position is None else {"position": position}), {})
        case NotYet():
            return Failure(202, body, {"Retry-After": "1"})
        case Throttled():
            return Failure(429, body, {"Retry-After": str(error.wait)})
        case Unavailable():
            return Failure(503, body, {})
        case OperationalError() | OSError() if disk.filled_by(error):
            logger.error("The disk is full: %s", error)
            return Failure(503, {"detail": "The server's disk is full, so nothing was saved."}, {})
        case DataError():  # PostgreSQL takes no NUL, even to look it up
            return Failure(400, {"detail": f"The database cannot take that value: {error}"}, {})
        case OperationalError():
            logger.error("The database is failing: %s", error)
            return Failure(503, {"detail": "The database cannot be reached. Try again soon."}, {})
    return None
