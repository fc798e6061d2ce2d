"""Helpers for the OpenAPI schema. The shapes describe answers; they do not make them."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers as s


class Shape(s.Serializer[Any]):
    pass


class Failure(Shape):
    detail = s.CharField(help_text="The cause, in plain words.")


class Period(Shape):
    start = s.IntegerField()
    end = s.IntegerField(help_text="Included.")


class Passage(Shape):
    document = s.CharField()
    date = s.CharField(allow_null=True)
    text = s.CharField()
    marks = s.ListField(child=s.ListField(child=s.IntegerField()))


def paged(row: type[Shape]) -> type[Shape]:
    fields = {
        "count": s.IntegerField(),
        "next": s.URLField(allow_null=True),
        "results": row(many=True),
    }
    return type(f"{row.__name__}List", (Shape,), fields)


def route(name: str, parameters: Any, answer: Any, waits: bool = False) -> Callable[[Any], Any]:
    """Describe a view's ``get``, or the view. ``answer`` is a shape, or a download's media type."""
    good = {(200, answer): OpenApiTypes.STR} if isinstance(answer, str) else {200: answer}
    failures = dict.fromkeys([*[202] * waits, 400, 401, 404, 429, 503], Failure)
    describe = extend_schema(
        operation_id=name, parameters=[parameters] if parameters else [], responses=good | failures
    )
    return lambda view: (extend_schema_view(get=describe) if isinstance(view, type) else describe)(
        view
    )
