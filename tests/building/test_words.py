"""Keys, gaps and the lexicon."""

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.agreement import list_agreement
from config import sotu
from core.corpus.corpus import Corpus
from core.corpus.shard import Version, write_shard
from core.corpus.vocabulary import Vocabulary
from core.storage import Strings
from core.text import tagger
from core.text.lexicon import Word
from core.text.tagging import Tags, choose_samples, make_lexicon, tag_samples
from core.text.tokens import LONGEST_KEY, Gap, keys_of, kind_of


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Coca-Cola at the CAFÉ.", "coca cola at the cafe"),
        ("cafe\u0301 Congreſs oﬃce Cæsar Straße", "cafe congress office caesar strasse"),
        ("O’Brien's d'état Hawaiʻi", "o brien s d etat hawai i"),
        ("\ufeff£1,848 — Łódź", "1 848 lodz"),
    ],
)
def test_keys_are_blind_to_case_accents_and_old_letters(text, keys):
    assert keys_of(text) == keys.split()


@given(st.text(max_size=200) | st.just("ﬃ" * 100))
def test_a_key_is_one_short_token_to_an_engine(text):
    assert all(len(key) <= LONGEST_KEY and len(key.split()) <= 1 for key in keys_of(text))


def test_gaps_have_their_kinds():
    gaps = {
        Gap.STOP: ["", "? ", ".\n\n", " " * 80 + "!"],
        Gap.SPACE: [" ", "\r\n"],
        Gap.HYPHEN: ["-", "-\n"],
        Gap.APOSTROPHE: ["’"],
        Gap.COMMA: [", "],
        Gap.AMPERSAND: [" & "],
        Gap.DOT: [". ", ".” "],
        Gap.OPEN: [" ("],
        Gap.OTHER: ["; ", "., ", " — "],
    }
    assert {
        kind: [gap for gap in own if kind_of(gap) == kind] for kind, own in gaps.items()
    } == gaps


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    sotu.write_records(folder / "sotu.jsonl")
    lines = (folder / "sotu.jsonl").read_bytes().splitlines()[::12]
    texts = [orjson.loads(line)["text"][:12_000] for line in lines]
    texts.append("“Well,” said O'Brien's aunt")
    versions = [Version(n, f"{n:03}", "", "", "{}", text) for n, text in enumerate(texts)]
    write_shard(versions, folder / "shard")
    return Corpus.load(folder / "shard")


@pytest.fixture(scope="module")
def tags(corpus):
    return tag_samples(corpus, choose_samples(corpus), tagger.DEFAULT_PIPELINE)


def described(vocabulary, lexicon):
    lemmas = vocabulary.keys.take(lexicon.lemma)
    rows = zip(vocabulary.reading.tolist(), lexicon.word_class.tolist(), lemmas, strict=True)
    return {word: (word_class, lemma) for word, word_class, lemma in rows}


def test_a_window_is_split_as_spacy_would_and_stays_in_its_document(corpus):
    first = corpus.starts[-2]
    windows = tagger.windows(corpus, first + np.array([0, 2]), first + np.array([1, 5]), 1, 2)
    assert windows == [
        (["“", "Well", ",", "said", "O"], 1, 2),
        ([",", "said", "O", "'", "Brien", "'s", "aunt"], 2, 6),
    ]


def test_words_get_their_usual_class_and_lemma(corpus, tags):
    words = described(corpus.vocabulary, make_lexicon(corpus.vocabulary, tags))
    assert words["nations"] == (Word.NOUN, "nation")
    assert words["taken"] == (Word.VERB, "take")
    assert words["foreign"] == (Word.ADJECTIVE, "foreign")
    assert words["of"][0] == words["The"][0] == Word.FUNCTION
    assert words["Mexico"][0] == Word.PROPER
    assert words["1"][0] == words[""][0] == Word.OTHER


def test_the_lists_agree_with_those_from_tagging_every_word(corpus, tags):
    scores = list_agreement(corpus, make_lexicon(corpus.vocabulary, tags), documents=10)
    assert scores["heads F1"] > 0.9


def test_a_word_that_was_never_tagged_goes_by_its_other_case_or_its_ending():
    words = ["", "slowly", "Slowly", "hollowly", "gnu", "gnus", "yak", "yaks", "Zembla"]
    vocabulary, _ = Vocabulary.of(words, words, np.ones(len(words), np.int64))
    known = Strings.of(["slowly", "absent"])
    tags = Tags(known, np.zeros(2, bool), np.full(2, Word.ADVERB), known, np.ones(2, bool))
    found = described(vocabulary, make_lexicon(vocabulary, tags))
    assert found["Slowly"][0] == found["hollowly"][0] == Word.ADVERB
    assert (found["yaks"], found["Zembla"]) == ((Word.NOUN, "yak"), (Word.NOUN, "zembla"))


def test_words_that_are_known_are_not_sampled_again(corpus, tags):
    assert len(choose_samples(corpus, tags, np.ones(len(corpus.sizes), bool))) == 0
