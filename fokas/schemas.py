"""The shapes of fokas's answers, for the OpenAPI schema."""

from typing import Any

from rest_framework import serializers as s

from ingest.schemas import Passage, Period, Shape, paged


class Collection(Shape):
    slug = s.CharField()
    title = s.CharField()
    documents = s.IntegerField()
    words = s.IntegerField()
    first_year = s.IntegerField(allow_null=True)
    last_year = s.IntegerField(allow_null=True)
    fields_ = s.ListField(child=s.CharField())

    def get_fields(self) -> dict[str, Any]:
        return {name.rstrip("_"): field for name, field in super().get_fields().items()}


class DocumentSummary(Shape):
    id = s.CharField()
    date = s.CharField(allow_null=True, help_text="1848, 1848-03, 1848-03-25, 1840s or 1848/1849.")
    title = s.CharField()
    metadata = s.DictField()


class Document(DocumentSummary):
    text = s.CharField()
    repaired_text = s.CharField()


class Snippet(Shape):
    text = s.CharField()
    marks = s.ListField(child=s.ListField(child=s.IntegerField()), help_text="In code points.")


class Hit(DocumentSummary):
    collection = s.CharField()
    occurrences = s.IntegerField()
    added_by = s.ListField(child=s.CharField(), help_text="Empty where the query alone matches.")
    snippets = Snippet(many=True)


class Point(Shape):
    year = s.IntegerField()
    date = s.CharField()
    documents = s.IntegerField()
    occurrences = s.IntegerField()
    per_million = s.FloatField(help_text="Occurrences per million words of the filtered text.")
    words = s.IntegerField()


class Series(Shape):
    name = s.CharField()
    timeline = Point(many=True)


class FacetValue(Shape):
    value = s.CharField()
    count = s.IntegerField()


class Facet(Shape):
    field = s.CharField()
    values = FacetValue(many=True)


class SearchAnswer(Shape):
    query = s.CharField()
    read_as = s.CharField()
    stands_for = s.ListField(
        child=s.DictField(), help_text="Each wildcard `word`, with its `forms`."
    )
    added = s.ListField(child=s.DictField(), help_text="Each `name`, with the `documents` it adds.")
    count = s.IntegerField()
    occurrences = s.IntegerField()
    next = s.URLField(allow_null=True)
    results = Hit(many=True)
    timeline = Point(many=True, help_text="An interval with no documents has no row.")
    gaps = s.ListField(child=s.DictField())
    undated = s.DictField(child=s.IntegerField())
    imprecise = s.DictField(
        child=s.IntegerField(), help_text="Dated more widely than the interval."
    )
    stacks = Series(many=True)
    compared = Series(many=True)
    facets = Facet(many=True)


class Line(Shape):
    document = s.CharField()
    date = s.CharField(allow_null=True)
    left = s.CharField()
    match = s.CharField()
    right = s.CharField()
    start = s.IntegerField()
    end = s.IntegerField()


class Collocates(Period):
    occurrences = s.IntegerField()
    collocates = s.ListField(child=s.DictField(), help_text="word, count and log-likelihood score")


class Burst(Shape):
    start = s.IntegerField()
    end = s.IntegerField()
    weight = s.FloatField()


class CoReference(Shape):
    name = s.CharField()
    forms = s.ListField(child=s.CharField())
    confidence = s.FloatField()
    likely = s.BooleanField()
    relation = s.ChoiceField(["renamed", "succeeded", "split", "concurrent", "spelling", "unknown"])
    order = s.CharField(allow_null=True, help_text="earlier or later than the name asked for")
    change_year = s.IntegerField(allow_null=True)
    years = s.ListField(child=s.IntegerField(), allow_null=True)
    inferred = s.BooleanField(help_text="No sentence has both names.")
    reasons = s.ListField(child=s.CharField())
    evidence = Passage(many=True)


class ChainLink(Shape):
    old = s.CharField()
    new = s.CharField()
    year = s.IntegerField()
    relation = s.CharField()


class NamesAnswer(Shape):
    name = s.CharField()
    summary = s.CharField()
    bursts = Burst(many=True)
    direct = CoReference(many=True)
    indirect = CoReference(many=True)
    chain = ChainLink(many=True)
    decisions = s.ListField(child=s.DictField(), help_text="Historians'. They change no entry.")


class Suggestion(Shape):
    text = s.CharField()
    kind = s.ChoiceField(["name", "word"])
    also = s.ListField(child=s.CharField(), allow_null=True, help_text="Null if not yet known.")


class ChangedWord(Shape):
    term = s.CharField()
    score = s.FloatField()
    year = s.IntegerField()


class Renaming(Shape):
    old = s.CharField()
    new = s.CharField()
    year = s.IntegerField()
    confidence = s.FloatField()
    likely = s.BooleanField()
    relation = s.CharField()
    decision = s.DictField(allow_null=True)


class Note(Shape):
    start = s.IntegerField(help_text="In code points of the printed text.")
    end = s.IntegerField()
    kind = s.CharField(help_text="sense or name")
    term = s.CharField()
    hint = s.CharField()


class Notes(Shape):
    complete = s.BooleanField(help_text="False while discovery is still at work: ask again.")
    results = Note(many=True)


class Gloss(Shape):
    text = s.CharField()
    passage = Passage()
    sense = s.DictField(allow_null=True, help_text="The path of this occurrence.")
    later = s.DictField(allow_null=True, required=False, help_text="The last sense, if another.")
    other_names = s.ListField(child=s.DictField())


ChangedWords, Renamings = paged(ChangedWord), paged(Renaming)
Collections, Documents, Lines = paged(Collection), paged(DocumentSummary), paged(Line)
FacetValues, CollocatePeriods, Suggestions = paged(FacetValue), paged(Collocates), paged(Suggestion)
