"""Whether any process is there to do a queue's work. Workers say so in the shared home."""

import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

BUILDS, REQUESTS = "builds", "requests"
SILENT_SECONDS = 20


def announce(queue: str) -> None:
    with suppress(OSError):
        _path(queue).touch()


def attended(queue: str) -> bool:
    try:
        return time.time() - _path(queue).stat().st_mtime < SILENT_SECONDS
    except FileNotFoundError:
        return False


def _path(queue: str) -> Path:
    return Path(settings.TEVO_HOME, f"{queue}.alive")
