"""Repair as readers and admins meet it: in the API, the quality figures and the commands."""

import io

import orjson
import pytest
from django.core.management import CommandError, call_command

from core.text.quality import quality

RECORDS = [
    {"id": "a", "date": "1790", "text": "The Congrefs met the Parlia-\nment in 1790."},
    {"id": "b", "date": "1790", "text": "The Congreſs heard of his fame."},
    {"id": "c", "date": "1792", "text": "General Car\nranza spoke."},
    {"id": "d", "text": "Xqzzy."},
]


def evaluate(*arguments):
    call_command("evaluate", *map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def test_both_readings_are_found_and_the_print_is_shown(ingest, client):
    def get(address, **query):
        return client.get(f"/api/collections/test/{address}/", query).json()

    ingest(*RECORDS)
    expected = {"congress": 2, "congrefs": 1, "parliament": 1, "carranza": 1, "fame": 1, "same": 0}
    assert {q: get("search", q=q)["occurrences"] for q in expected} == expected
    document = get("documents/a")
    assert document["text"] == RECORDS[0]["text"]
    assert document["repaired_text"] == "The Congress met the Parliament in 1790."

    ingest({"id": "e", "date": "1793", "text": "The Senate and the Houfe."})
    assert get("documents/e")["repaired_text"] == "The Senate and the House."


def test_quality_figures_are_those_counted_by_hand(ingest):
    figures = quality(ingest(*RECORDS).build)
    first, gap, last = figures["periods"]
    assert (first["label"], first["documents"], first["words"]) == ("1790", 2, 13)
    assert first["repaired_words"] == 2
    # As printed there are 13 terms. *The* is three of them, and three are not English words.
    assert first["unique_term_rate"] == {"before": 11 / 13, "after": 9 / 12}
    assert first["recognition_rate"] == {"before": 10 / 13, "after": 1}
    assert (gap["documents"], gap["recognition_rate"]) == (0, {"before": None, "after": None})
    assert last["recognition_rate"] == {"before": 3 / 4, "after": 1}
    assert figures["undated_documents"] == 1
    assert figures["total"]["recognition_rate"]["after"] == 15 / 16
    assert "76.92% → 100.00%" in evaluate("quality", "test")


def test_clusters_of_listed_words_are_counted_apart(ingest):
    lists = ["We sell apples, pears and plums.", "We sell zorbles, quaggles and wumps."]
    records = ({"date": "1900", "text": f"Day {n}. {lists[n % 2]}"} for n in range(12))
    (period,) = quality(ingest(*records).build)["periods"]
    assert (period["clusters"], period["recognised_clusters"]) == (2, 1)


def test_an_unrepaired_undated_collection_has_only_totals(ingest):
    figures = quality(ingest({"text": "The Congrefs met."}, repair=False).build)
    assert figures["periods"] == []
    assert figures["total"]["recognition_rate"] == {"before": 2 / 3, "after": 2 / 3}


def test_evaluation_follows_the_gold_rules(ingest, tmp_path):
    ingest(*({"text": f"{n}. The mayor of Wollongarra spoke."} for n in range(30)))
    article = {
        "ocr_text": "Tbe Parlia-\nment of Wollongnrra aud tbe King sat on 8 May.",
        "ground_truth": "The Parlia¬\nment of Wollongarra and the King sat on 3 May.",
    }
    (gold := tmp_path / "gold.jsonl").write_bytes(b"\xef\xbb\xbf" + orjson.dumps(article) + b"\r\n")
    assert "7 before, 2 after" in evaluate("ocr", gold)
    report = evaluate("ocr", gold, "--beside", "test")
    assert "7 before, 1 after" in report
    assert "Reduction: 85.71%" in report
    assert "Harm: 0.00%" in report


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no articles"),
        (b'\n{"ocr_text": "a"', "Line 2 .* is not JSON"),
        (b'{"ocr_text": "a"}', "Line 1 .* needs the texts"),
        (b"\xff\xfe{\x00", "cannot be read as UTF-8"),
    ],
)
def test_a_bad_gold_file_is_named(tmp_path, content, message):
    (gold := tmp_path / "gold.jsonl").write_bytes(content)
    with pytest.raises(CommandError, match=message):
        evaluate("ocr", gold)
