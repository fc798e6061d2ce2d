"""The health endpoint. Anyone may ask, so the causes of failures go only to the log."""

import logging
import time
from collections.abc import Callable
from functools import lru_cache

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config import celery
from fokas.engines import engine
from ingest import disk, presence
from ingest.models import Collection

# Without these no page can be served. Without the others, only new work waits.
VITAL = ("database", "search")

logger = logging.getLogger(__name__)


@never_cache
@require_safe
def report(request: HttpRequest) -> JsonResponse:
    checks = _checks(int(time.monotonic()))
    serving = all(checks[name] for name in VITAL)
    status = "ok" if all(checks.values()) else "degraded" if serving else "down"
    return JsonResponse({"status": status, "checks": checks}, status=200 if serving else 503)


@lru_cache(maxsize=1)
def _checks(second: int) -> dict[str, bool]:
    return {
        "database": _passes("database", Collection.objects.exists),
        "search": _passes("search server", lambda: engine().check()),
        "broker": _passes("broker", celery.check),
        "workers": presence.attended(presence.BUILDS) and presence.attended(presence.REQUESTS),
        "disk": not disk.nearly_full(),
    }


def _passes(name: str, check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception as error:
        logger.warning("The %s is failing: %s", name, error)
        return False
    return True
