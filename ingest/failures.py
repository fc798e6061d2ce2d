"""The HTTP answer to each foreseen failure, for pages and the API alike."""

from typing import Any, NamedTuple

from core.errors import Mistake, Unavailable
from ingest.questions import NotYet
from ingest.throttle import Throttled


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
    return None
