"""Limits on how often one caller may do something."""

import hashlib
import threading
import time
from collections import Counter
from typing import Any

from django.conf import settings
from django.core.signals import setting_changed
from django.db import transaction
from django.db.models import F
from django.dispatch import receiver

from ingest.models import Allowance

COSTLY = "costly requests"

_lock = threading.Lock()
_used: Counter[str] = Counter()
_used_until = 0


class Throttled(Exception):
    def __init__(self, what: str, wait: int) -> None:
        self.wait = wait
        super().__init__(f"Too many {what}. Try again in {wait} seconds.")


def caller(request: Any) -> str:
    return f"user {request.user.pk}" if request.user.is_authenticated else address(request)


def address(request: Any) -> str:
    """Behind a proxy, the server has put the client's address in the place of the proxy's."""
    return request.META.get("REMOTE_ADDR", "")


def costly(request: Any) -> None:
    """Count a costly request, or raise ``Throttled``.

    The count is this process's own. In the database, it would make every search wait for an
    ingest's writes, and fail on a full disk.
    """
    global _used_until
    most, seconds = settings.TEVO_RATES[COSTLY]
    who, now = caller(request), int(time.monotonic())
    with _lock:
        if now >= _used_until:
            _used.clear()
            _used_until = now + seconds
        if _used[who] >= most:
            raise Throttled(COSTLY, _used_until - now)
        _used[who] += 1


@receiver(setting_changed)
def _start_afresh(setting: str, **_: Any) -> None:
    global _used_until
    if setting == "TEVO_RATES":
        _used_until = 0


def spend(what: str, who: str) -> None:
    """Count one use for all the site's processes, or raise ``Throttled``."""
    most, seconds = settings.TEVO_RATES[what]
    now = int(time.time())
    with transaction.atomic():
        Allowance.objects.filter(until__lte=now).delete()
        allowance, _ = Allowance.objects.select_for_update().get_or_create(
            key=_key(what, who), defaults={"until": now + seconds}
        )
        if allowance.used >= most:
            raise Throttled(what, allowance.until - now)
        allowance.used += 1
        allowance.save()


def refund(what: str, who: str) -> None:
    Allowance.objects.filter(key=_key(what, who), used__gt=0).update(used=F("used") - 1)


def _key(what: str, who: str) -> str:
    return hashlib.sha256(f"{what} {who}".encode()).hexdigest()
