"""A full disk: telling it from other failures, and keeping the room to record it."""

import errno
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db import OperationalError

RESERVE_BYTES = 4_000_000
TRIES = 10
FULL = "The disk is full. Free some space and run it again; nothing that was stored is lost."

# Libraries pass on the system's error as text, in SQLite's, PostgreSQL's, NumPy's or Rust's words.
_WORDS = re.compile(
    r"disk is full|no space left|quota exceeded|file too large|requested and \d+ written", re.I
)

T = TypeVar("T")


def filled_by(error: BaseException) -> bool:
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return True
    vague = isinstance(error, OperationalError) and "I/O" in str(error) and nearly_full()
    return vague or bool(_WORDS.search(str(error)))


def nearly_full() -> bool:
    return shutil.disk_usage(settings.TEVO_HOME).free < RESERVE_BYTES


def keep_reserve() -> None:
    with suppress(OSError):
        if not _reserve().exists() and not nearly_full():
            _reserve().write_bytes(bytes(RESERVE_BYTES))


def with_room(write: Callable[[], T]) -> T:
    """Make a small write to the database, if need be in the room that was kept for it."""
    for _ in range(TRIES):
        try:
            return write()
        except OperationalError as error:
            if not filled_by(error):
                raise
        if _reserve().exists():
            _reserve().unlink(missing_ok=True)
        else:
            time.sleep(0.5)  # another step took the room, and gives it back as it fails
    return write()


def _reserve() -> Path:
    return Path(settings.TEVO_HOME, "reserve")
