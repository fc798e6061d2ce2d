"""Arrays, strings and storage, against the plain ways to do the same."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import arrays, columns
from core.storage import Strings, link_folder, mapped, release, whole_folder

strings = st.lists(st.text(st.sampled_from("ab\n\0é🙂\uffff"), max_size=4), max_size=12)
numbers = st.lists(st.integers(0, 20), max_size=40).map(lambda row: np.array(row, np.int64))


@given(numbers)
def test_hashes_are_numbered_as_by_unique(values):
    hashes = arrays.scramble(values)
    _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    assert [part.tolist() for part in arrays.group_hashes(hashes)] == [
        inverse.tolist(),
        first.tolist(),
    ]


def test_long_arrays_are_numbered_and_ordered_across_blocks():
    values = np.random.default_rng(0).zipf(1.3, 3 * arrays.BLOCK) % 2**32
    _, first, inverse = np.unique(arrays.scramble(values), return_index=True, return_inverse=True)
    found = arrays.group_hashes(arrays.scramble(values))
    assert np.array_equal(found[0], inverse) and np.array_equal(found[1], first)
    assert np.array_equal(arrays.stable_order(values), np.argsort(values, kind="stable"))


@given(st.lists(st.lists(st.integers(0, 2), max_size=3), max_size=12))
def test_spans_hash_alike_only_if_they_are_alike(phrases):
    stream = np.array([word for phrase in phrases for word in phrase], np.int64)
    edges = arrays.offsets(np.array([len(phrase) for phrase in phrases], int))
    hashes = arrays.hash_spans(stream, np.arange(3), edges[:-1], edges[1:]).tolist()
    distinct = set(zip(hashes, map(tuple, phrases), strict=True))
    assert len(distinct) == len(set(hashes)) == len(set(map(tuple, phrases)))


@given(strings)
def test_strings_come_back_as_they_were(given):
    for held in (Strings.of(given), columns.stored(columns.series(given))):
        assert held.tolist() == [held[index] for index in range(len(held))] == given


@given(strings, st.text("ab", max_size=2))
def test_sorted_strings_can_be_searched(given, wanted):
    ordered = sorted(set(given))
    held = Strings.of(ordered)
    assert held.find(wanted) == (ordered.index(wanted) if wanted in ordered else None)
    assert [held[i] for i in held.starting_with(wanted)] == [
        text for text in ordered if text.startswith(wanted)
    ]
    found = columns.find(columns.series(ordered), columns.series([wanted]))
    assert found.tolist() == [ordered.index(wanted) if wanted in ordered else -1]


@given(st.lists(strings, min_size=1, max_size=3))
def test_a_union_is_in_the_order_that_python_searches_by(lists):
    whole, places = columns.union([columns.series(one) for one in lists])
    assert whole.to_list() == sorted({text for one in lists for text in one})
    assert [whole.gather(place).to_list() for place in places] == lists


@given(st.lists(strings, max_size=4), st.data())
def test_words_are_picked_and_spelled(phrases, data):
    words = [word for phrase in phrases for word in phrase]
    lengths = np.array([len(phrase) for phrase in phrases], int)
    assert columns.spell(columns.series(words), lengths).to_list() == list(map("".join, phrases))
    chosen = data.draw(st.lists(st.integers(0, len(words)), max_size=3))
    picked = columns.picked(Strings.of([*words, "last"]), np.array(chosen, int))
    assert picked.to_list() == [[*words, "last"][index] for index in chosen]


def test_a_folder_is_written_whole_or_not_at_all(tmp_path):
    with pytest.raises(OSError), whole_folder(tmp_path / "table") as scratch:
        (scratch / "half").touch()
        raise OSError
    assert list(tmp_path.iterdir()) == []


def test_of_two_writers_the_first_to_finish_wins(tmp_path):
    with whole_folder(tmp_path / "table") as slow:
        (slow / "by").write_text("slow")
        with whole_folder(tmp_path / "table") as quick:
            (quick / "by").write_text("quick")
    link_folder(tmp_path / "table", tmp_path / "linked")
    assert [path.read_text() for path in tmp_path.glob("*/by")] == ["quick", "quick"]


def test_a_released_array_can_still_be_read(tmp_path):
    np.save(tmp_path / "values.npy", values := np.arange(100_000))
    held = mapped(tmp_path / "values.npy")[10:]
    release(held, values)
    assert np.array_equal(held, values[10:]) and values[-1] == 99_999
