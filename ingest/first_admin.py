"""The one-time link with which a new site's owner makes the first admin."""

import secrets
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User


def offer() -> str | None:
    """The link's secret, for as long as the site has no admin."""
    if _has_admin():
        withdraw()
        return None
    if not _stored():
        _path().touch(mode=0o600)
        _path().write_text(secrets.token_urlsafe(24))
    return _stored()


def accepts(secret: str) -> bool:
    stored = _stored()
    return (
        bool(stored)
        and secrets.compare_digest(secret.encode(), stored.encode())
        and not _has_admin()
    )


def withdraw() -> None:
    _path().unlink(missing_ok=True)


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _stored() -> str:
    with suppress(FileNotFoundError):
        return _path().read_text()
    return ""


def _path() -> Path:
    return Path(settings.TEVO_HOME, "first-admin")
