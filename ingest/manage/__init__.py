"""The pages on which staff keep collections."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

View = Callable[..., HttpResponseBase]


def staff_only(view: View) -> View:
    """Strangers are asked to sign in, and other users refused, before anything is looked up."""

    @never_cache
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_staff:
            refusal = {"status": 403, "detail": "Only the site’s staff may open this page."}
            return render(request, "failure.html", refusal, status=403)
        return view(request, **arguments)

    return guarded
