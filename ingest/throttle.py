"""Limits on how often one caller may do something costly, shared by all the site's processes."""

import hashlib
import time
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F

from ingest.models import Allowance


class Throttled(Exception):
    def __init__(self, what: str, wait: int) -> None:
        self.wait = wait
        super().__init__(f"Too many {what}. Try again in {wait} seconds.")


def caller(request: Any) -> str:
    return f"user {request.user.pk}" if request.user.is_authenticated else address(request)


def address(request: Any) -> str:
    """Behind a proxy, the server has put the client's address in the place of the proxy's."""
    return request.META.get("REMOTE_ADDR", "")


def spend(what: str, who: str) -> None:
    """Count one use, or raise ``Throttled``."""
    most, seconds = settings.TEVO_RATES[what]
    now = int(time.time())
    with transaction.atomic():
        Allowance.objects.filter(until__lte=now).delete()
        allowance, _ = Allowance.objects.select_for_update().get_or_create(
            key=_key(what, who),
            defaults={"until": now + seconds},
        )
        if allowance.used >= most:
            raise Throttled(what, allowance.until - now)
        allowance.used += 1
        allowance.save()


def refund(what: str, who: str) -> None:
    Allowance.objects.filter(key=_key(what, who), used__gt=0).update(used=F("used") - 1)


def _key(what: str, who: str) -> str:
    return hashlib.sha256(f"{what} {who}".encode()).hexdigest()


def costly(request: Any) -> None:
    spend("costly requests", caller(request))
