"""Security headers for every answer, and a page for each foreseen failure."""

import logging
import time
from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control

from ingest import failures

# Plotly and Swagger UI write style attributes, and Plotly exports images through blobs.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SLOW_SECONDS = 5

logger = logging.getLogger(__name__)


class Guard:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = self.get_response(request)
        _log(request, response, time.monotonic() - started)
        response.setdefault("Content-Security-Policy", POLICY)
        # A shared cache must not pass a licensed text on to the next reader.
        patch_cache_control(response, private=True)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        failure = failures.describe(error)
        if isinstance(error, Http404):
            failure = failures.Failure(404, {"detail": str(error)}, {})
        if failure is None:
            return None
        template = "parts/failure.html" if "HX-Request" in request.headers else "failure.html"
        context = failure.body | {"status": failure.status}
        response = render(request, template, context, status=failure.status)
        for name, value in failure.headers.items():
            response[name] = value
        return response


def _log(request: HttpRequest, response: HttpResponse, seconds: float) -> None:
    """Only the route is named: what a reader looks for is their own business."""
    route = request.resolver_match.route if request.resolver_match else "?"
    level = logging.INFO if seconds > SLOW_SECONDS else logging.DEBUG
    logger.log(level, "%s /%s: %d in %.2f s", request.method, route, response.status_code, seconds)
