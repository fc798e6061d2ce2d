import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Mistake
from core.query.expansion import Addition, expand, with_proximity
from core.query.parser import QueryMistake, parse
from core.query.tree import And, Not, Or, Phrase, Word, describe


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("war peace", "“war” AND “peace”"),
        ("war or peace", "“war” AND “or” AND “peace”"),
        ("a b OR c", "(“a” AND “b”) OR “c”"),
        ("a (b || c)", "“a” AND (“b” OR “c”)"),
        ("+war –peace", "“war” AND NOT “peace”"),
        ("war - peace & co.", "“war” AND “peace” AND “co”"),
        ("anti-war", "“anti war”"),
        ("ORANGE NOTES", "“ORANGE” AND “NOTES”"),
        ("„cold war“ «guerre froide»", "“cold war” AND “guerre froide”"),
        ("“What is to be done?”", "“What is to be done”"),
        ('"wom?n of 19??"', "“wom?n of 19??” [? is any one letter]"),
        ("=WHO", "“WHO” [in exactly this case]"),
        ("shew~", "“shew” [give or take 1 letter]"),
        ("goverment~", "“goverment” [give or take 2 letters]"),
        ("a w/1 b", "“a” and “b” with at most 1 other word between"),
        ("a NEAR b", "“a” and “b” with at most 10 other words between"),
        ("Title:(a OR b)", "“a” [in title] OR “b” [in title]"),
        ("date:1840s", "dated from 1840s to 1840s"),
        ("Note: 10:30", "“Note” AND “10 30”"),
    ],
)
def test_how_a_query_is_read(typed, read):
    assert describe(parse(typed)) == read


@pytest.mark.parametrize(
    ("typed", "position", "cause"),
    [
        ('war "cold', 4, "quotation mark"),
        ("war (a OR (b c)", 4, "never closed"),
        ("war) peace", 3, "never opened"),
        ("war OR", 4, "missing after"),
        ("AND war", 0, "missing before"),
        ("war ()", 5, "missing before"),
        ("war *", 4, "wildcard alone"),
        ("war~3", 3, "at most 2"),
        ("war~0.8", 3, "whole number"),
        ("~ war", 0, "missing before"),
        ("a NEAR/5000 b", 2, "1,000"),
        ("a NEAR -b", 2, "near each other"),
        ('title:"a b"~2', 0, "not in a field"),
        ("war date:soon", 4, "date:1848"),
        ("war date:[1900 TO 1910]", 4, "date:1848/1852"),
    ],
)
def test_a_mistake_is_pointed_at(typed, position, cause):
    with pytest.raises(QueryMistake, match=cause) as raised:
        parse(typed)
    assert raised.value.position == position


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("a " * 151, "151 words"),
        ("a" * 2001, "2,000 characters"),
        ("a* " * 21, "too broad"),
        ("NOT " * 400 + "a", "too deep"),
        ("(a " * 100 + ")" * 100, "too deep"),
        ("… ?", "no word"),
    ],
    ids=lambda value: value[:12],
)
def test_a_query_past_a_limit_is_refused(typed, cause):
    with pytest.raises(Mistake, match=cause):
        parse(typed)


PIECES = [*'()"“”-+=~*?:/|. ', " ", "a", "é", "7", " OR ", " AND ", "NOT ", " NEAR", "date:", "x:"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused_in_words(typed):
    try:
        assert describe(parse(typed))
    except Mistake as mistake:
        assert 0 <= getattr(mistake, "position", 0) <= max(len(typed) - 1, 0)


words = st.builds(Word, st.from_regex(r"[a-zé][a-z*]?", fullmatch=True))
trees = st.recursive(
    st.builds(Phrase, st.lists(words, min_size=1, max_size=2).map(tuple)),
    lambda inner: st.one_of(
        st.builds(Not, st.tuples(inner)),
        *(
            st.builds(kind, st.lists(inner, min_size=2, max_size=3).map(tuple))
            for kind in (And, Or)
        ),
    ),
    max_leaves=8,
)


@given(trees)
def test_the_reading_that_is_shown_is_the_same_query(tree):
    assert parse(describe(tree)) == tree


@pytest.mark.parametrize(
    ("typed", "also", "read"),
    [
        ("tea Ceylon", ["Sri Lanka"], "(“tea” AND “Ceylon”) OR “Sri Lanka”"),
        (
            "tea Ceylon",
            ["Ceylon>Sri Lanka@1972-"],
            "“tea” AND (“Ceylon” OR (“Sri Lanka” from 1972))",
        ),
        ("Sri Lanka tea", ["Sri Lanka>Ceylon"], "((“Sri” AND “Lanka”) OR “Ceylon”) AND “tea”"),
        ('"Siam rice"', ["Siam>Thailand"], "“Siam rice” OR “Thailand rice”"),
        ("America", ["America>=US"], "“America” OR “US” [in exactly this case]"),
        (
            '"Siam and Burma"',
            ["Siam>Thailand", "Burma>Myanmar"],
            "(“Siam and Burma” OR “Siam and Myanmar”) OR "
            "(“Thailand and Burma” OR “Thailand and Myanmar”)",
        ),
    ],
)
def test_where_an_added_name_goes(typed, also, read):
    assert describe(expand(parse(typed), map(Addition.parse, also))) == read


@pytest.mark.parametrize(
    "also", ["Siam>", ">", "@1900", "Siam@1950-1900", "Siam@soon", "Iran>Persia"]
)
def test_a_name_that_cannot_be_added_is_refused(also):
    with pytest.raises(Mistake):
        expand(parse("Siam"), [Addition.parse(also)])


def test_proximity_takes_the_place_of_and():
    assert with_proximity(parse("a b -c"), 5) == parse('"a b"~5 -c')
