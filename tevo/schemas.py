"""The shapes of TeVo's answers, for the OpenAPI schema."""

from rest_framework import serializers as s

from ingest.schemas import Passage, Period, Shape, paged


def _terms() -> s.ListField:
    return s.ListField(child=s.CharField(), help_text="Best first.")


def _shares(help_text: str) -> s.ListField:
    return s.ListField(child=s.FloatField(allow_null=True), help_text=help_text)


class SensePeriod(Period):
    uses = s.IntegerField(help_text="Those that were clustered.")
    occurrences = s.IntegerField()
    gap = s.BooleanField(help_text="The period has no documents.")


class Change(Shape):
    score = s.FloatField()
    changed = s.BooleanField()
    year = s.IntegerField(allow_null=True)
    date = s.CharField(
        allow_null=True, help_text="The year, or the month where periods are months."
    )
    p = s.FloatField()
    before = s.ListField(child=s.CharField(), help_text="The words near the term before then.")
    after = s.ListField(child=s.CharField())


class Cluster(Period):
    id = s.CharField()
    terms = _terms()
    relation = s.CharField(allow_null=True, help_text="same or evolved")
    change = s.CharField(allow_null=True, help_text="broadened or narrowed")
    gap_before = s.IntegerField(help_text="The periods skipped since the unit's last cluster.")


class Unit(Shape):
    id = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    terms = _terms()
    clusters = Cluster(many=True)


class Path(Shape):
    id = s.CharField()
    label = s.CharField()  # type: ignore[assignment]
    terms = _terms()
    first_year = s.IntegerField()
    first_date = s.CharField()
    first_passage = Passage()
    shares = _shares("One for each period; null where there is too little text.")
    low = _shares("The lower end of each share's 95% interval.")
    high = _shares("Its upper end.")
    passages = Passage(many=True)
    units = Unit(many=True)
    links = s.ListField(
        child=s.DictField(), help_text="Splits, merges and polysemy among its units."
    )


class SensesAnswer(Shape):
    term = s.CharField()
    method = s.CharField()
    summary = s.CharField()
    periods = SensePeriod(many=True)
    change = Change()
    paths = Path(many=True)
    decisions = s.ListField(child=s.DictField(), help_text="Historians', each with its `path`.")


class Use(Shape):
    document = s.CharField()
    start = s.IntegerField(help_text="In code points of the printed text.")
    end = s.IntegerField()
    path = s.CharField()
    unit = s.CharField()
    cluster = s.CharField()
    left = s.CharField()
    match = s.CharField()
    right = s.CharField()


class Passages(Shape):
    occurrences = s.IntegerField(help_text="Of the term in any sense; exact.")
    read = s.IntegerField(help_text="How many of them, drawn at random, were sorted into senses.")
    count = s.IntegerField(help_text="How many of those are in this sense.")
    unsure = s.IntegerField(help_text="How many of these were a close call.")
    estimate = s.DictField(allow_null=True, help_text="count, low and high, unless all were read.")
    next = s.URLField(allow_null=True)
    results = s.ListField(child=s.DictField(), help_text="Concordance lines.")


class TermGraph(Shape):
    nodes = s.ListField(child=s.DictField())
    edges = s.ListField(child=s.DictField())


class Similarities(Shape):
    jaccard = s.FloatField()
    tahmasebi = s.FloatField()
    asenov1 = s.ListField(child=s.FloatField(), help_text="At degree 0 and 1.")
    asenov2 = s.ListField(child=s.FloatField())
    asenov3 = s.ListField(child=s.FloatField())


class Comparison(Shape):
    summary = s.CharField()
    score = s.FloatField()
    differs = s.BooleanField()
    paths = s.ListField(child=s.DictField(), help_text="Each with its share on both `sides`.")


Uses = paged(Use)
