"""The API as outside scripts meet it: its schema, its manual and its command."""

import io
import re
from pathlib import Path

import orjson
import pytest
from django.core.management import call_command
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from config import sotu
from tests.search.shared import Api

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
PREFIX = "/api/collections/{slug}/"


@pytest.fixture(scope="module")
def schema():
    GENERATOR_STATS.reset()
    schema = SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS, "The generator's warnings are in the captured output."
    return schema


def test_the_schema_is_valid_and_has_the_parameters_of_a_search(schema):
    validate_schema(schema)
    parameters = {one["name"] for one in schema["paths"][f"{PREFIX}search/"]["get"]["parameters"]}
    assert parameters >= {"q", "also", "from", "to", "filter", "interval", "with", "page"}
    download = schema["paths"][f"{PREFIX}search/export.jsonl"]["get"]["responses"]["200"]
    assert list(download["content"]) == ["application/x-ndjson"]


def test_the_manual_names_only_routes_that_exist(schema):
    table = MANUAL[MANUAL.index("| Route |") : MANUAL.index("## Conventions")]
    named = {PREFIX + route.replace("ID", "{id}") for route in re.findall("`(.+?)`", table)}
    assert len(named) > 20 and named <= set(schema["paths"])


def test_the_manuals_example_runs(live_server, tmp_path, capsys):
    sotu.write_records(tmp_path / "all.jsonl")
    records = map(orjson.loads, (tmp_path / "all.jsonl").read_bytes().splitlines())
    # The paragraphs about the island are enough, and are built at once.
    about = [
        record | {"text": "\n".join(re.findall(r".*Rico.*", record["text"]))}
        for record in records
        if "Rico" in record["text"]
    ]
    Api("sotu", tmp_path).ingest(about)
    code = "\n".join(re.findall(r"(?s)```python\n(.*?)```", MANUAL))
    made = {}
    exec(code.replace("http://127.0.0.1:8000", live_server.url), made)

    answer, line = made["answer"], made["line"]
    assert len({hit["id"] for hit in made["hits"]}) == answer["count"] > 20
    assert len(made["lines"]) == made["timeline"]["occurrences"].sum() == answer["occurrences"]
    assert answer["added"][0]["documents"] > 0 and line["title"] in made["citation"]
    assert f"{line['date']} {line['match']}" in capsys.readouterr().out


def test_the_command_gives_the_apis_answer(new_api):
    def printed(*options):
        call_command(
            "search", "fresh", "te*", "--page-size=2", *options, stdout=(out := io.StringIO())
        )
        return out.getvalue()

    api = new_api().ingest(
        [{"id": f"n{n}", "date": "1900", "text": "Tea for two."} for n in range(3)]
    )
    answer = orjson.loads(printed("--json"))
    assert answer["results"] == api.search("te*", page_size=2)["results"]
    assert [hit["id"] for hit in api.client.get(answer["next"]).json()["results"]] == ["n2"]
    assert printed().startswith("3 documents, 3 occurrences: “te*”\nte*: tea\n")
