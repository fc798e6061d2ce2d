"""The subcommands of ``tevo evaluate`` for senses."""

import re
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from config.evaluations import lists, senses
from core.errors import Mistake
from core.evaluation import cluster_pairs, list_clusters
from core.evaluation.merged_words import with_merged_words
from core.evaluation.new_senses import find_sense, sense_cases
from core.senses import change
from core.senses.term import Term


@pytest.fixture
def evaluate(monkeypatch, db):
    """Run a subcommand on a shared build, which the database does not know."""

    def evaluate(build, *arguments):
        for module in (senses, lists):
            monkeypatch.setattr(module, "build_of", lambda command, slug: build)
        call_command("evaluate", *map(str, arguments), stdout=(said := StringIO()))
        return said.getvalue()

    return evaluate


def answer_with(first_year, shares, terms=("orbit",)):
    periods = [{"end": end} for end in (1949, 1959, 1969)]
    path = {"label": "", "terms": terms, "shares": shares, "first_year": first_year, "uses": 9}
    return {"periods": periods, "paths": [path]}


def test_the_rule_for_a_found_sense_and_its_delay():
    delays = [
        find_sense(answer_with(year, [0.1, 0.2, 0.5]), 1955, ["orbit"]).delay
        for year in (1960, 1955, 1935, 1930)
    ]
    assert delays == [5, 0, 0, 5]
    assert find_sense(answer_with(1955, [0.2, 0.2, 0.5]), 1955, ["orbit"]) is None
    assert find_sense(answer_with(1955, [None, 0.05, 0.1]), 1955, ["orbit"]) is None
    assert find_sense(answer_with(1955, [0, 1, 1], ["orbital"]), 1955, ["orbit"]) is None


def test_new_senses_and_one_sense_words_are_counted(decades, evaluate, tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_text("corpus,word,onset,cues\nx,plant,1920,power\nx,radio,,\n")
    said = evaluate(decades, "new-senses", gold)
    assert "New senses found: 0 of 1" in said
    assert "One-sense words with one path: 1 of 1" in said


@pytest.mark.parametrize("row", ["x,plant,soon,power", "x,plant,1920,", "x,,1920,power", ""])
def test_a_faulty_gold_file_is_refused(tmp_path, row):
    (tmp_path / "gold.csv").write_text(f"corpus,word,onset,cues\n{row}\n")
    with pytest.raises(Mistake, match=r"gold\.csv"):
        sense_cases(tmp_path / "gold.csv")


def test_shuffled_dates(decades, evaluate):
    assert "shuffled: 0 of 1" in evaluate(decades, "shuffled-dates", "x", "--word", "radio")


def test_the_test_of_change_keeps_its_level_when_documents_repeat_themselves():
    random, documents = np.random.default_rng(0), np.repeat(np.arange(60), 5)
    months = 12 * (1900 + documents // 2)
    features = (np.eye(2)[random.integers(2, size=60)][documents] for _ in range(300))
    assert sum(change.p_value(one, documents, months) <= change.LEVEL for one in features) <= 7
    step = np.eye(2)[(documents >= 40).astype(int)]
    assert change.p_value(step, documents, months) <= change.LEVEL
    assert change.best_split(step, months) == (12 * 1920, 1.0)


def test_merging_changes_a_word_only_from_its_year(addresses):
    merged, (_, merger) = with_merged_words(addresses, 2)
    positions = Term(merged, merger.word).spans().start
    foreign = ~np.isin(positions, Term(addresses, merger.word).spans().start)
    late = merged.corpus.catalogue.year[merged.corpus.document_at(positions)] >= merger.year
    assert not foreign[~late].any()
    assert foreign[late].mean() == pytest.approx(merger.share, abs=0.02)


def test_agreement_with_labelled_uses(ingest, evaluate):
    frames = {
        "bank": [
            "We fished from the muddy {} of the {} river.",
            "She paid money into the {} at {}.",
        ],
        "bat": ["A {} flew out of the {} cave at night.", "He hit the ball with his {} at {}."],
        "spring": ["The flowers bloom in {} at {}.", "The steel {} of the {} clock was wound up."],
    }
    towns = [
        a + b for a in ("Ash", "Oak", "Elm", "Red", "New") for b in ("ford", "ton", "by", "ley")
    ]
    records = [
        {
            "text": frame.format(word, town),
            "date": str(1950 if (sense if number < parted else number % 2) else 1900),
            **{"word": word, "sense": sense, "offset": frame.index("{")},
        }
        for (word, own), parted in zip(frames.items(), (0, 10, 20), strict=True)
        for sense, frame in enumerate(own)
        for number, town in enumerate(towns)
    ]
    said = evaluate(ingest(*records).build, "sense-agreement", "x")
    assert "Spearman over 3 words: 1.00" in said
    assert "ARI over 3 words: 1.000" in said


def test_the_default_covers_more_terms_than_the_preset(addresses):
    covered = list_clusters.coverage(addresses, 60)
    published = {
        term for terms in list_clusters.global_clusters(addresses, "thesis") for term in terms
    }
    assert covered.terms - covered.error > 5 * len(published) > 0
    control = list(list_clusters.scrambled(covered.clusters))
    assert (
        list(map(len, control)) == list(map(len, covered.clusters)) and control != covered.clusters
    )


def test_missing_nltk_data_is_named(evaluate, monkeypatch, tmp_path):
    monkeypatch.setattr("nltk.data.path", [])
    with pytest.raises(CommandError, match=r"nltk\.downloader semcor"):
        evaluate(None, "labelled-uses", tmp_path / "uses.jsonl")


def test_similarities_are_compared_on_halves(addresses, evaluate):
    rows = [
        line.split()
        for line in evaluate(addresses, "similarities", "x", "--count", 12).splitlines()
    ]
    assert [row[0] for row in rows[2:4]] == ["jaccard", "tahmasebi"] and len(rows) == 10
    assert all(float(row[2]) > 0.6 for row in rows[2:])


def test_pairs_are_written_scored_and_never_overwritten(addresses, evaluate, tmp_path):
    folder = tmp_path / "pairs"
    evaluate(addresses, "write-pairs", "x", folder, "--count", 4)
    with pytest.raises(CommandError, match="has a score yet"):
        evaluate(addresses, "score-pairs", folder)
    blank = (folder / "pairs-1.txt").read_text()
    ids = re.findall(r"idxCl2: (.*)", blank)
    for name, scores in (("ann", ["100", "50%", "0", "-1"]), ("bob", ["100", "75", "25", ""])):
        typed = iter(scores)
        text = re.sub(r"percent\}:", lambda line, typed=typed: f"{line[0]} {next(typed)}", blank)
        (folder / f"{name}.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    values = zip(ids, (1, 0.55, 0.6, 0.2), strict=True)
    rows = [["pair", *cluster_pairs.COLUMNS], *([id, *[str(v)] * 7] for id, v in values)]
    (folder / "similarities.csv").write_text("\n".join(map(",".join, rows)))
    said = evaluate(addresses, "score-pairs", folder).splitlines()
    assert said[0].startswith("3 scored pairs")
    assert said[1].split() == ["jaccard", "67%", "67%"]
    with pytest.raises(CommandError, match="not empty"):
        evaluate(addresses, "write-pairs", "x", folder)


@given(st.text(st.characters(codec="utf-8"), max_size=12) | st.sampled_from(["75", " 0 %", "\n25"]))
def test_a_typed_score_is_read_or_refused(tmp_path_factory, typed):
    path = tmp_path_factory.getbasetemp() / "typed.txt"
    text = f"idxCl1_TO_idxCl2: a < - > b\n#human-score {{…}}:{typed}\nCluster1->a: x;\n"
    path.write_text(text, encoding="utf-8")
    try:
        scores = list(cluster_pairs.read_scores(path))
    except Mistake as refusal:
        assert "a < - > b" in str(refusal)
    else:
        digits = re.sub(r"\D", "", typed)
        assert scores == ([("a < - > b", int(digits) / 100)] if digits not in ("", "1") else [])
