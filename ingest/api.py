"""What every API route shares: parameters, access, paging, throttling and errors."""

from typing import Any

from django.http import Http404, HttpRequest
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from ingest import failures
from ingest.access import Archive, archive_for
from ingest.parameters import Paged

Json = dict[str, Any]


def explain(error: Exception, context: Any) -> Response | None:
    if failure := failures.describe(error):
        return Response(failure.body, failure.status, headers=failure.headers)
    if isinstance(error, Http404):
        error = exceptions.NotFound(str(error))
    return exception_handler(error, context)


class ArchiveView(APIView):
    """A route under one collection. Nothing is read before the caller's access is checked."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.archive: Archive = archive_for(request.user, kwargs["slug"])


def page_link(request: HttpRequest | Request, paging: Paged, count: int) -> str | None:
    """The address of the next page, if there is one."""
    if paging["page"] * paging["page_size"] >= count:
        return None
    query = request.GET.copy()
    query["page"] = paging["page"] + 1
    return request.build_absolute_uri(f"?{query.urlencode()}")


def page_of_rows(
    rows: list[Any], request: Request | None = None, paging: Paged | None = None
) -> Json:
    """One page of a list, or all of a short one."""
    if request is None or paging is None:
        return {"count": len(rows), "next": None, "results": rows}
    return {
        "count": len(rows),
        "next": page_link(request, paging, len(rows)),
        "results": rows[paging.rows],
    }
