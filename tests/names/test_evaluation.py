"""The gold rules, planting, and ``tevo evaluate``."""

import io

import numpy as np
import orjson
import pytest
from django.core.management import CommandError, call_command

from core.errors import Mistake
from core.evaluation import name_scores, training
from core.evaluation.gold import NameCase, folds_of, name_cases
from core.evaluation.planting import plant
from core.evaluation.splicing import edited
from core.names import ranker
from core.names.subject import Subject
from tests.names.conftest import gazette_records

PAIR = NameCase("c", "Old", "New", 1970, ("Also",), "Old")


def answer(*indirect, direct=()):
    def entry(name, likely=False, year=None, forms=()):
        return {"name": name, "forms": forms, "likely": likely, "change_year": year}

    return {"indirect": [entry(*e) for e in indirect], "direct": [entry(*e) for e in direct]}


def test_the_gold_rules():
    stable = NameCase("c", "Same", None, None, (), "Same")
    apart = NameCase("c", "Guinea", None, None, (), "Guinea", "New Guinea")
    judged = [
        (PAIR, answer(("Also", True), ("Wrong", True), ("Newer", True, 1973, ["new"]))),
        (PAIR, answer(("a",), ("b",), ("New", False, 1974))),
        (PAIR, answer(("a",), ("b",), ("c",), ("New", False, 1970))),
        (PAIR, answer(direct=[("New", False, 1970)])),
        (stable, answer(("Wrong", True))),
        (apart, answer(direct=[("New Guinea", True)])),
    ]
    scores = name_scores.scores([name_scores.Judged(*one) for one in judged])
    assert list(scores.values()) == [(2, 4), (2, 4), (1, 4), (1, 2), (1, 1)]


def test_both_names_of_an_entity_are_in_one_fold(tmp_path):
    path = tmp_path / "gold.csv"
    path.write_text("\ufeffOld, New,Year\r\nA,B,1900\r\n,,\r\nC , D,\r\n", encoding="utf-8")
    cases = name_cases(path, "mine")
    assert [(c.query, c.answer, c.year) for c in cases[1:3]] == [("B", "A", 1900), ("C", "D", None)]
    fold = folds_of(cases, 2)
    assert [fold[case.entity] for case in cases] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("old;new\nA;B", "comma-separated"),
        ("old,new,year\nA,B,soon", "not a year"),
        ("old,new\nA,", "lacks a name"),
        ("old,new\nA,Korea, Republic of", "more cells"),
    ],
)
def test_a_bad_gold_file_is_refused_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "gold.csv").write_text(content)
    with pytest.raises(Mistake, match=cause):
        name_cases(path, "mine")


def test_an_edited_build_reads_as_the_edited_text(gazette, tmp_path):
    spans = Subject.asked(gazette, "Colombo").spans.tolist()
    copy = edited(gazette, {tuple(span): "Port Arvon (Belka)" for span in spans}, tmp_path)
    for document in range(0, len(gazette.corpus.sizes), 7):
        expected = gazette.corpus.text(document).replace("Colombo", "Port Arvon (Belka)")
        assert copy.corpus.text(document) == expected
    assert len(Subject.asked(copy, "Port Arvon").spans) == len(spans)


def test_weights_learned_from_planted_names_alone_find_held_out_ones(addresses, tmp_path):
    garden, cases = plant(addresses, "sotu", tmp_path, avoid=["Mexico"])
    assert "Mexico" not in [case.query for case in cases]
    examples = training.examples_of(garden, cases, planted=True)
    judged = [
        one
        for model, fold in training.cross_validated(examples, cases, 3)
        for one in name_scores.judge(fold, {"sotu": garden}, model)
    ]
    hits, pairs = name_scores.scores(judged)["Right name in the top 3"]
    assert pairs >= 30
    assert hits / pairs > 0.6


def test_the_shipped_weights_are_those_of_the_features(gazette):
    features = ranker.shortlist_of(gazette, gazette, gazette.mentions.find("Ceylon")).features
    assert all(np.isfinite(values).all() for values in features.values())
    for weights in ranker.shipped().values():
        assert set(weights.features) - {"bias"} == set(features) - {"later"}


def test_the_commands(ingest, tmp_path):
    ingest(*gazette_records())
    (gold := tmp_path / "gold.csv").write_text("corpus,old,new,year\ntest,Ceylon,Sri Lanka,1972\n")

    def evaluate(*arguments):
        call_command("evaluate", *map(str, arguments), stdout=(out := io.StringIO()))
        return " ".join(out.getvalue().split())

    assert "Right name in the top 3 1.00 (2/2)" in evaluate("names", gold)
    assert "hold 1.00 (1/1)" in evaluate("renamings", gold)
    table = evaluate("neer", gold)
    for part in ("Known periods", "NEER + ML", "any burst 100%", "Recall in random years"):
        assert part in table
    evaluate("train", gold, "--to", tmp_path / "trained")
    assert orjson.loads((tmp_path / "trained/weights.json").read_bytes())["names"]["features"]
    assert len(orjson.loads((tmp_path / "trained/forest.json").read_bytes())) == 10
    with pytest.raises(CommandError, match="no rows"):
        evaluate("names", gold, "--collection", "other")
