"""The worked examples of Tahmasebi 7.2.3."""

from hypothesis import given
from hypothesis import strategies as st

from core.names.classes import consolidate, consolidation, merge


def term(text):
    return tuple(text.lower().split())


def counts(frequency):
    return {term(text): count for text, count in frequency.items()}


def merged(frequency, *pairs):
    near = {frozenset(map(term, pair)) for pair in pairs}
    classes = merge(counts(frequency), lambda a, b: frozenset([a, b]) in near)
    return {" ".join(name): {" ".join(m) for m in members} for name, members in classes.items()}


def test_a_prefix_or_suffix_merges_under_the_longer_term():
    assert merged({"Pope": 90, "Benedict": 50, "Pope Benedict": 10}) == {
        "pope benedict": {"pope", "benedict", "pope benedict"}
    }


def test_a_sub_term_merges_under_the_commoner():
    both = {"cardinal joseph ratzinger", "cardinal ratzinger"}
    assert merged({"Cardinal Joseph Ratzinger": 5, "Cardinal Ratzinger": 40}) == {
        "cardinal ratzinger": both
    }


def test_overlapping_terms_are_prolonged_only_if_the_rest_occur_together():
    terms = {"Pope John Paul": 9, "John Paul II": 8}
    whole = {"pope john paul ii": {"pope john paul", "john paul ii", "pope john paul ii"}}
    assert merged(terms, ("Pope John Paul", "II")) == whole
    assert merged(terms, ("Pope", "John Paul II")) == whole
    assert len(merged(terms)) == 2


def test_a_plural_prefix_merges_unless_it_is_a_stop_word():
    assert len(merged({"Senator Barack Obama": 9, "Senators Barack Obama": 5})) == 1
    assert len(merged({"Mr Obama": 9, "Mrs Obama": 5})) == 2


def test_the_soft_rule_ignores_order_but_needs_like_frequencies():
    assert len(merged({"Illinois Democrat": 10, "Democrat of Illinois": 8})) == 1
    assert len(merged({"Illinois Democrat": 100, "Democrat of Illinois": 8})) == 2


def test_consolidation_sums_a_context_by_representative():
    frequency = counts(
        {"Cardinal Joseph Ratzinger": 30, "Joseph Ratzinger": 9, "Ratzinger": 8, "Vatican": 50}
        | {"Pope Benedict XVI": 40, "Pope Benedict": 20, "Pope": 15, "German": 7}
    )
    mapping = consolidation(merge(frequency, lambda a, b: False), frequency)
    assert {" ".join(a): " ".join(b) for a, b in mapping.items() if a != b} == {
        "joseph ratzinger": "cardinal joseph ratzinger",
        "ratzinger": "cardinal joseph ratzinger",
        "pope benedict": "pope benedict xvi",
        "pope": "pope benedict xvi",
    }
    vatican = counts({"Pope Benedict": 2, "Pope Benedict XVI": 4})
    assert consolidate(vatican, mapping) == counts({"Pope Benedict XVI": 6})


def test_a_term_in_two_classes_goes_to_the_commoner():
    frequency = counts(
        {"Benedict": 9, "Eggs Benedict": 5, "Pope Benedict": 30, "Pope Benedict XVI": 60}
    )
    mapping = consolidation(merge(frequency, lambda a, b: False), frequency)
    assert mapping[term("Benedict")] == term("Pope Benedict XVI")


@given(
    st.dictionaries(
        st.lists(st.sampled_from("abcde"), min_size=1, max_size=3).map(tuple),
        st.integers(1, 50),
        max_size=7,
    ),
    st.booleans(),
)
def test_merging_ends_and_loses_no_term_and_no_count(frequency, together):
    classes = merge(frequency, lambda a, b: together and a in frequency and b in frequency)
    assert set(frequency) <= set().union(*classes.values())
    mapping = consolidation(classes, frequency)
    assert set(mapping.values()) <= set(classes)
    assert consolidate(frequency, mapping).total() == sum(frequency.values())
