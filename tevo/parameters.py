"""The parameters of senses."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from core.corpus.periods import parse_width
from core.corpus.scope import Scope
from ingest.parameters import Paged, Parameters, Scoped, text, texts

SIMILARITIES = ("tahmasebi", "jaccard", "asenov1", "asenov2", "asenov3")


class SenseParameters(Scoped):
    q = text("A word or phrase.", 200, default=serializers.empty, allow_blank=False)
    method = serializers.ChoiceField(["usage", "lists"], default="usage")
    width = text("The width of a period: 10 for ten years, 6m for six months.", 20)
    similarity = serializers.ChoiceField(
        SIMILARITIES, default=None, allow_null=True, help_text="How `lists` tracks clusters."
    )
    degree = serializers.ChoiceField(
        [0, 1],
        default=None,
        allow_null=True,
        help_text="1 adds a cluster's neighbours to its graph.",
    )
    decisions = serializers.ChoiceField(
        ["apart", "applied"],
        default="apart",
        help_text="Whether historians' renamings, merges and hidings are only listed, or made.",
    )

    def arguments(self, method: str | None = None, scope: Scope | None = None) -> dict[str, Any]:
        """An ``Inquiry``'s arguments, in one form, so that equal questions share an answer."""
        method, scope = method or self["method"], scope or self.scope
        own = {name: self[name] for name in ("similarity", "degree")}
        return {
            "q": " ".join(self["q"].split()),
            "method": method,
            "start": str(scope.start or ""),
            "end": str(scope.end or ""),
            "filters": [f"{field}:{value}" for field, value in scope.filters],
            "width": parse_width(self["width"]),
            **({"encoder": settings.TEVO_ENCODER} if method == "usage" else own),
        }


def usual_arguments(term: str) -> dict[str, Any]:
    """Those of a term's page, when nothing else is chosen."""
    return SenseParameters.read({"q": term}).arguments()


class UseParameters(SenseParameters, Paged):
    part = text("The id of a path, unit or cluster.", 20)
    period = serializers.IntegerField(
        min_value=0, default=None, allow_null=True, help_text="From 0."
    )
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=200)


class PassageParameters(SenseParameters, Paged):
    part = text("The id of a path.", 20, default=serializers.empty, allow_blank=False)
    only_from = text("The first date to read. Unlike `from`, it leaves the senses as they are.", 80)
    only_to = text("The last date to read.", 80)
    batches = serializers.IntegerField(
        min_value=1, max_value=1000, default=1, help_text="How many thousand occurrences to read."
    )
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=50)


class GraphParameters(SenseParameters):
    part = text("The id of a cluster.", 20, default=serializers.empty, allow_blank=False)
    widened = serializers.BooleanField(default=False, help_text="Add the terms linked to its own.")


class PairParameters(SenseParameters):
    a = text("The id of a cluster.", 20, default=serializers.empty, allow_blank=False)
    b = text("The id of another.", 20, default=serializers.empty, allow_blank=False)
    b_q = text("The term that the second cluster is of, if it is another.", 200)


class ComparisonParameters(SenseParameters):
    b_from = text("The first date of the second selection.", 80)
    b_to = text("Its last date.", 80)
    b_filter = texts("Its filters.")
    b_collection = text("Its collection, if it is another.", 50)

    @property
    def sides(self) -> list[dict[str, Any]]:
        second = Scope.parse(self["b_from"], self["b_to"], self["b_filter"])
        return [self.arguments("usage"), self.arguments("usage", second)]


class DecisionParameters(Parameters):
    action = serializers.ChoiceField(["rename", "merge", "hide"])
    method = serializers.ChoiceField(["usage", "lists"])
    build = text("The build whose paths were shown.", 40)
    part = text("The id of a path.", 20)
    into = text("The id of the path to merge it into.", 20)
    label = text("Its new label.", 100)  # type: ignore[assignment]
    note = text("The reason.", 1000)
