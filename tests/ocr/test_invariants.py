"""What holds of any text, however it is repaired."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.corpus.assemble import write_repaired
from core.corpus.corpus import Corpus
from core.storage import Strings
from core.text.ocr import channel
from core.text.ocr.hashing import Index, hash_joined, hash_words
from core.text.ocr.letters import encode
from core.text.repair import apply, learn
from core.text.tokens import keys_of, words_of
from tests.ocr.conftest import misread, printed

WORDS = "the tbe Tlie of aud Congrefs Congreſs ﬁrst Parlia ment Car ranza govern meut ev ning fame"
WORDS += " COM MITTEE 1848 4th a s I café мир ǅ ß " + "x" * 130
GAPS = [" ", " ", " ", "\n", "-\n", "- ", "-", "\xad", "¬\n", "?", "*", "'", ". ", "\n\n", ""]
PIECES = st.tuples(st.sampled_from(WORDS.split()) | st.text(max_size=4), st.sampled_from(GAPS))
TEXTS = st.lists(PIECES.map("".join), max_size=40).map("".join)


@pytest.fixture(scope="module")
def model(speeches, tmp_path_factory):
    texts = [misread(text, 0.05) for text in speeches[:10]]
    return learn(printed(texts, tmp_path_factory.mktemp("model") / "printed"))


@settings(max_examples=120)
@given(texts=st.lists(TEXTS, min_size=1, max_size=3))
def test_the_print_is_kept_and_both_readings_are_found(model, tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("repair")
    before = printed(texts, folder / "printed")
    repairs = apply(model, before)
    write_repaired(before, repairs, folder / "repaired")
    after = Corpus.load(folder / "repaired")

    assert [after.text(document) for document in range(len(texts))] == texts
    assert all(words_of(reading) == [reading] for reading in repairs.readings)
    assert (np.diff(repairs.positions) >= repairs.widths[:-1]).all()
    assert after.size == before.size - (repairs.widths - 1).sum()
    vocabulary = after.vocabulary
    for entry in set(after.words.tolist()) - {0}:
        for spelling in (vocabulary.printed[entry], vocabulary.reading[entry]):
            assert entry in vocabulary.found_under(vocabulary.known([" ".join(keys_of(spelling))]))


@settings(max_examples=10)
@given(texts=st.lists(TEXTS, max_size=3))
def test_any_collection_can_be_learned_from(tmp_path_factory, texts):
    model = learn(printed(texts, tmp_path_factory.mktemp("learn") / "printed"))
    assert np.isfinite(model.rates).all()
    assert (model.edit_rates > 0).all()


@given(st.text(min_size=1, max_size=20), st.text(max_size=20))
def test_halves_hash_as_their_whole_does(first, second):
    a, b, whole = hash_words(Strings.of([first, second, first + second]))[:, None]
    assert hash_joined(a, np.array([len(first.encode())]), b) == whole


HASHES = st.lists(st.integers(0, 2**64 - 1) | st.sampled_from([0, 1, 2**63, 2**64 - 1]))


@given(HASHES, HASHES)
def test_the_index_finds_what_a_scan_finds(held, asked):
    held.sort()
    places, rows = Index(np.array(held, np.uint64)).matches(np.array(asked, np.uint64))
    assert list(zip(places.tolist(), rows.tolist(), strict=True)) == [
        (place, row) for place, a in enumerate(asked) for row, h in enumerate(held) if a == h
    ]


@pytest.mark.parametrize(
    ("meant", "seen", "edits", "by_shape"),
    [
        ("the", "The", 0, True),
        ("the", "tlio", 2, True),
        ("modern", "modem", 1, True),
        ("less", "lefs", 1, True),
        ("less", "lesf", 1, False),
        ("public", "publick", 1, False),
        ("street", "stret", 1, False),
    ],
)
def test_alignment_finds_the_fewest_and_likeliest_edits(meant, seen, edits, by_shape):
    found = channel.align(
        channel.meant([meant])[:, : len(meant)].T,
        encode([seen])[:, : len(seen)].T,
        channel.log_rates(channel.usual_rates(), 0.1),
    )
    assert (np.count_nonzero(found), channel.by_shape(found)[0]) == (edits, by_shape)
