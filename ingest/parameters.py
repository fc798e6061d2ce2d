"""Query parameters. One serializer checks them for a page, its API route and its command."""

from collections.abc import Mapping
from typing import Any, Self

from rest_framework import serializers

from core.corpus.scope import Scope
from core.errors import Mistake

MOST_REPEATS = 30


def text(help_text: str, longest: int = 500, **options: Any) -> serializers.CharField:
    options = {"default": "", "allow_blank": True, **options}
    return serializers.CharField(help_text=help_text, max_length=longest, **options)


def texts(help_text: str, most: int = MOST_REPEATS) -> serializers.ListField:
    child = serializers.CharField(max_length=2000, allow_blank=True, trim_whitespace=False)
    return serializers.ListField(child=child, default=list, max_length=most, help_text=help_text)


class Parameters(serializers.Serializer[Any]):
    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        parameters = cls(data=given)
        if not parameters.is_valid():
            name, problem = next(iter(parameters.errors.items()))
            while not isinstance(problem, str):
                problem = next(iter(problem.values() if isinstance(problem, dict) else problem))
            raise Mistake(f"“{name}”: {problem}")
        return parameters

    def __getitem__(self, name: str) -> Any:
        value = self.validated_data[name]
        return list(dict.fromkeys(filter(str.strip, value))) if isinstance(value, list) else value


class Scoped(Parameters):
    to = text("The last date: 1849, 1849-12 or 1849-12-31, all of it included.", 80)
    filter = texts("FIELD:VALUE. Values of one field are alternatives.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"from": text("The first date.", 80)}

    @property
    def scope(self) -> Scope:
        return Scope.parse(self["from"], self["to"], self["filter"])


class Paged(Parameters):
    page = serializers.IntegerField(min_value=1, max_value=10**9, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=20)

    @property
    def first(self) -> int:
        return int((self["page"] - 1) * self["page_size"])

    @property
    def rows(self) -> slice:
        return slice(self.first, self.first + self["page_size"])
