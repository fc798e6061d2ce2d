"""Text goes into shards and comes back as it was, however the documents were shared out."""

import tempfile
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.corpus import corpus as corpus_module
from core.corpus.assemble import merge, write_repaired
from core.corpus.change import Change
from core.corpus.corpus import Corpus
from core.corpus.indexing import indexed_texts
from core.corpus.shard import Version, write_shard
from core.text.repair import Repairs
from core.text.tokens import fold, keys_of, kind_of, shape_of, words_of
from tests.building.contents import contents

PIECES = ["the", "The", "THE", "café", "Congreſs", "O’Brien", "1848", "A1", "æon", "Ελλάς", "ͺ"]
PIECES += [" ", "\n", "-\n", ", ", ". ", "\0", "\ufeff", "\u0301", "🙂"]
# Libraries differ about the very newest letters, which Python's own tables leave unassigned.
assigned = st.text(st.characters(exclude_categories=["Cn", "Cs"]), max_size=3)
texts = st.lists(st.sampled_from(PIECES) | assigned, max_size=14).map("".join)
dates = st.sampled_from(["", "0987", "1848", "1848-03", "1840s", "1916-07-01"])
fields = st.dictionaries(st.sampled_from(["paper", "page"]), st.sampled_from(["a", 1, ["a", "b"]]))


@st.composite
def versions(draw):
    ids = draw(st.lists(st.text(min_size=1, max_size=3), unique=True, max_size=6))
    return [
        Version(n, id, draw(dates), draw(texts), orjson.dumps(draw(fields)).decode(), draw(texts))
        for n, id in enumerate(ids)
    ]


@contextmanager
def workshop():
    """Gives a function that calls a writer with a new folder, and loads what it wrote."""
    with tempfile.TemporaryDirectory() as root:
        folders = (Path(root, str(number)) for number in count())

        def made(write, *arguments):
            write(*arguments, folder := next(folders))
            return Corpus.load(folder)

        yield made


def plain(*texts):
    return [Version(n, f"{n:04}", "", "", "{}", text) for n, text in enumerate(texts)]


@settings(max_examples=60)
@given(versions())
def test_a_shard_gives_back_its_documents(given):
    with workshop() as made:
        corpus = made(write_shard, given)
        catalogue = corpus.catalogue
        for version in given:
            document = catalogue.find(version.id)
            assert corpus.text(document) == version.text
            assert catalogue.title[document] == version.title
            assert catalogue.date(document) == (version.date or None)
            span = slice(corpus.starts[document], corpus.starts[document + 1] - 1)
            assert corpus.vocabulary.keys.take(corpus.keys_at(span)) == keys_of(version.text)
        assert (np.diff(catalogue.first_day) >= 0).all()


@settings(max_examples=60)
@given(st.lists(texts, max_size=4))
def test_the_vocabulary_describes_each_word_as_a_query_would(given):
    with workshop() as made:
        corpus = made(write_shard, plain(*given))
        vocabulary, words = corpus.vocabulary, corpus.vocabulary.printed.tolist()
        expected = Counter([word for text in given for word in ["", *words_of(text)]])
        assert +Counter(dict(zip(words, vocabulary.count.tolist(), strict=True))) == expected
        assert vocabulary.keys.take(vocabulary.key) == list(map(fold, words))
        assert vocabulary.shape.tolist() == list(map(shape_of, words))
        assert vocabulary.length.tolist() == list(map(len, words))
        assert vocabulary.keys.tolist() == sorted(set(map(fold, words)))
        assert words[0] == "" and (np.diff(vocabulary.key.astype(int)) >= 0).all()
        gaps = corpus.separators
        assert gaps.kind.tolist() == list(map(kind_of, gaps.text.tolist()))


@settings(max_examples=60)
@given(versions(), st.data())
def test_a_merge_depends_only_on_the_documents_kept(given, data):
    shard_of = [data.draw(st.integers(0, 2)) for _ in given]
    kept = [version.number for version in given if data.draw(st.booleans())]
    with workshop() as made:
        shards = [
            made(write_shard, [version for version in given if shard_of[version.number] == number])
            for number in range(3)
        ]
        merged = made(merge, shards, [np.isin(s.catalogue.version, kept) for s in shards])
        direct = made(write_shard, [version for version in given if version.number in kept])
        assert contents(merged) == contents(direct)


def test_a_repaired_word_keeps_its_print_and_is_found_under_both_readings():
    text = "Tbe Parlia-\nment and tbe people"
    repairs = Repairs(*np.array([[0, 1, 4], [1, 2, 1], [0, 1, 2]]), ["The", "Parliament", "the"])
    with workshop() as made:
        printed = made(write_shard, plain(text, "the end"))
        corpus = made(write_repaired, printed, repairs)
        corpus = made(merge, [corpus], [np.ones(2, bool)])
        assert corpus.text(0) == text
        assert corpus.text(0, repaired=True) == "The Parliament and the people"
        assert corpus.text(1) == "the end"

        def found(key):
            vocabulary = corpus.vocabulary
            return corpus.positions_of(vocabulary.found_under(vocabulary.known([key]))).tolist()

        assert (found("the"), found("tbe"), found("parliament")) == ([0, 3, 6], [0, 3], [1])
        indexed = {v: set(keys.split()) for v, keys in indexed_texts(corpus, np.ones(2, bool))}
        assert indexed == {
            0: {"the", "tbe", "parliament", "parlia", "ment", "and", "people"},
            1: {"the", "end"},
        }


def test_more_distinct_words_than_sixteen_bits_can_number():
    words = [f"w{number}" for number in range(80_000)]
    halves = plain(" ".join(words[:40_000]), " ".join(words[40_000:]))
    with workshop() as made:
        shards = [made(write_shard, [version]) for version in halves]
        corpus = made(merge, shards, [np.ones(1, bool)] * 2)
        assert [corpus.text(0), corpus.text(1)] == [version.text for version in halves]


@pytest.fixture(scope="module")
def letters():
    random = np.random.default_rng(0)
    weights = 1 / np.arange(1, 27) ** 2
    alphabet = random.permutation(list("abcdefghijklmnopqrstuvwxyz"))
    rows = [
        " ".join(random.choice(alphabet, size, p=weights / weights.sum()))
        for size in (0, 5, 300_000, 1, 20_000, 9)
    ]
    with workshop() as made:
        yield made(write_shard, plain(*rows))


@given(st.sets(st.integers(1, 26)), st.none() | st.lists(st.booleans(), min_size=6, max_size=6))
def test_positions_are_those_of_a_plain_scan(letters, entries, documents):
    entries = np.array(sorted(entries), np.int64)
    hit = np.isin(letters.words, entries)
    if documents is not None:
        documents = np.array(documents)
        hit &= np.repeat(documents, np.diff(letters.starts))
    assert np.array_equal(letters.positions_of(entries, documents), np.flatnonzero(hit))


@given(st.integers(1, 7))
def test_shares_cover_each_position_once(letters, parts):
    shares = [letters.share(part, parts) for part in range(parts)]
    stretches = [one for share in shares for one in letters.stretches(1000, share)]
    assert [one.start for one in stretches] == [0, *(one.stop for one in stretches[:-1])]
    assert stretches[-1].stop == len(letters.words)


def test_reading_in_turns_is_reading_at_once(letters, monkeypatch):
    monkeypatch.setattr(corpus_module, "WORDS_HELD", 50_000)
    positions = np.arange(0, len(letters.words), 3)
    assert np.array_equal(letters.in_turns(letters.keys_at, positions), letters.keys_at(positions))


def test_a_change_moves_positions_with_their_documents():
    a, b, c, d = plain("one two", "three", "four five six", "seven")
    with workshop() as made:
        change = Change(made(write_shard, [b, c, d]), made(write_shard, [a, b, d]))
        kept, moved = change.move(np.array([0, 2, 4, 6]))
        assert (kept.tolist(), moved.tolist()) == ([True, False, False, True], [3, 5])
        assert (change.added.tolist(), change.withdrawn) == ([True, False, False], [2])


def test_the_words_around_a_span_end_with_its_document():
    with workshop() as made:
        corpus = made(write_shard, plain("a b c", "d e f g"))
        around = corpus.around(np.array([0, 5, 7]), np.array([2, 6, 8]), 3)
        assert [corpus.vocabulary.printed.take(row) for row in around] == [
            ["", "", "", "c", "", ""],
            ["", "", "d", "f", "g", ""],
            ["d", "e", "f", "", "", ""],
        ]
