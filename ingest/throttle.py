"""Limits on how often one caller may do something costly, shared by all the site's processes."""

import hashlib
import time
from typing import Any

from django.conf import settings
from django.db import transaction

from ingest.models import Allowance


class Throttled(Exception):
    def __init__(self, what: str, wait: int) -> None:
        self.wait = wait
        super().__init__(f"Too many {what}. Try again in {wait} seconds.")


def caller(request: Any) -> str:
    """A user, or else an address. Behind a proxy, the server has put the client's in its place."""
    user = request.user
    return f"user {user.pk}" if user.is_authenticated else request.META.get("REMOTE_ADDR", "")


def spend(what: str, who: str, cost: int = 1) -> None:
    """Count one use, or raise ``Throttled``. A cost of 0 only checks."""
    most, seconds = settings.TEVO_RATES[what]
    now = int(time.time())
    with transaction.atomic():
        Allowance.objects.filter(until__lte=now).delete()
        allowance, _ = Allowance.objects.select_for_update().get_or_create(
            key=hashlib.sha256(f"{what} {who}".encode()).hexdigest(),
            defaults={"until": now + seconds},
        )
        if allowance.used >= most:
            raise Throttled(what, allowance.until - now)
        allowance.used += cost
        allowance.save()


def costly(request: Any) -> None:
    spend("costly requests", caller(request))
