"""Repair of real prose that was misread in known ways."""

import re

import numpy as np
import pytest

from core.evaluation.ocr import Article, repaired, score
from core.text import repair
from tests.ocr.conftest import misread, printed, with_long_s


def scores_of(truths, texts):
    return score(list(map(Article, texts, truths)), repaired(texts), truths)


def readings(repairs):
    words = [repairs.readings[choice] for choice in repairs.choices]
    return list(zip(repairs.positions.tolist(), repairs.widths.tolist(), words, strict=True))


def test_clean_text_is_left_alone(speeches):
    scores = scores_of(speeches, speeches)
    assert scores.errors_after < scores.words / 5000


@pytest.mark.parametrize("rate", [0.01, 0.08])
def test_most_misreadings_are_corrected(speeches, rate):
    scores = scores_of(speeches, [misread(text, rate, n) for n, text in enumerate(speeches)])
    assert scores.reduction > 0.85
    assert scores.spoiled < 0.001 * scores.right_before


def test_long_s_is_restored_though_no_document_prints_it_rightly(speeches):
    scores = scores_of(speeches, [with_long_s(text, "f") for text in speeches])
    assert scores.reduction > 0.95
    assert scores.spoiled < 0.001 * scores.right_before


def test_a_misreading_that_no_shape_suggests_is_learned(speeches, tmp_path):
    def model_of(texts, name):
        return repair.learn(printed(texts, tmp_path / name))

    noisy = [misread(text, 0.03, n) for n, text in enumerate(speeches)]
    odd = [re.sub(r"(?<=[ai])d", "x", t) if n % 4 == 0 else t for n, t in enumerate(noisy)]
    page = printed(
        ["Tbe goods of tbe country were paix for aud solx by tbe peoplo."], tmp_path / "p"
    )
    usual, learned = model_of(noisy, "usual"), model_of(odd, "odd")
    assert (learned.edit_rates / usual.edit_rates).max() > 20
    assert {"paid", "sold"} <= set(repair.apply(learned, page).readings)


def test_period_spellings_survive_in_noisy_text(speeches):
    line = " This will shew that the publick hath a compleat account."
    texts = [misread(text, 0.1, n) + line for n, text in enumerate(speeches[:6])]
    assert all(text.endswith(line) for text in repaired(texts))


def test_a_name_of_the_collection_is_restored(speeches):
    known = ["The council of Wollongarra met on the day that was set for it."] * 8
    texts = [*speeches[:5], *known, "Tbe mayor of Wollongnrra aud tbe council were tliere."]
    assert repaired(texts)[-1] == "The mayor of Wollongarra and the council were there."


def test_a_document_is_repaired_alike_whatever_stands_beside_it(speeches, tmp_path, monkeypatch):
    texts = [misread(text, n % 3 * 0.03, n) for n, text in enumerate(speeches[:9])]
    texts = [re.sub(r"(?<=[a-z]{3})(?=ment|tion)", "\n", text) for text in texts]
    corpus = printed(texts, tmp_path / "all")
    repair.learn(corpus).save(tmp_path / "model")
    model = repair.RepairModel.load(tmp_path / "model")
    together = readings(repair.apply(model, corpus))
    alone = [
        (position + int(start), width, word)
        for n, (text, start) in enumerate(zip(texts, corpus.starts, strict=False))
        for position, width, word in readings(
            repair.apply(model, printed([text], tmp_path / str(n)))
        )
    ]
    assert len(together) > 500
    assert alone == together
    monkeypatch.setattr(repair, "_AT_ONCE", 3000)
    assert readings(repair.apply(model, corpus)) == together


def test_learning_gives_the_same_model_each_time(speeches, tmp_path):
    texts = [misread(text, 0.05) for text in speeches[:5]]
    first, second = (repair.learn(printed(texts, tmp_path / name)) for name in "ab")
    for column in ("words", "rates", "pairs", "pair_counts", "edit_rates"):
        assert np.array_equal(getattr(first, column), getattr(second, column))
