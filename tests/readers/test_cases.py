"""Old text and dates, from a file to a search."""

import io

import pytest
from django.core.management import CommandError, call_command

from ingest.models import Collection, Document, Problem
from tests.readers.making import alto, tei, write


def get(client, path, **query):
    response = client.get(f"/api/collections/test/{path}", query)
    assert response.status_code == 200
    return response


def found(client, q, **query):
    return get(client, "search/", q=q, **query).json()


def test_words_broken_over_lines_are_one_and_strings_without_a_space_are_two(
    ingest, client, tmp_path
):
    lines = (
        '<TextLine><String CONTENT="Corn"/><String CONTENT="laws"/><SP/>'
        '<String CONTENT="Parlia" SUBS_TYPE="HypPart1" SUBS_CONTENT="Parliament"/>'
        '<HYP CONTENT="-"/></TextLine><TextLine>'
        '<String CONTENT="ment" SUBS_TYPE="HypPart2" SUBS_CONTENT="Parliament"/></TextLine>'
    )
    files = {
        "page.xml": alto(lines=lines),
        "letter.txt": "Then the Parlia-\r\nment rose, and General Car\r\nranza rode north.",
        "other.txt": "They say that Carranza has the town. Carranza denies it.",
    }
    ingest(write(tmp_path / "in", files))
    answer = found(client, "parliament")
    assert (answer["count"], answer["occurrences"]) == (2, 2)
    assert found(client, "carranza")["occurrences"] == 3
    assert found(client, '"corn laws"')["count"] == 1
    assert found(client, "cornlaws")["count"] == 0
    assert get(client, "documents/in/page/").json()["text"] == "Corn laws Parlia-\nment"


def test_dates_pass_through_filter_chart_api_and_export_with_their_precision(
    ingest, client, tmp_path
):
    dates = ["1899-12-31", "1665-11-07", "0987", "1848", "1848-03", "1840s", ""]
    rows = "".join(f"{number};{date};Corn rose\n" for number, date in enumerate(dates))
    ingest(write(tmp_path, {"t.csv": "id;date;text\n" + rows}) / "t.csv")
    answer = found(client, "corn")
    wanted = {str(number): date or None for number, date in enumerate(dates)}
    assert {result["id"]: result["date"] for result in answer["results"]} == wanted
    charted = {row["year"] for row in answer["timeline"] if row["documents"]}
    assert charted >= {987, 1665, 1848, 1899}
    assert answer["undated"]["documents"] == 1
    exported = b"".join(get(client, "search/export.csv", q="corn").streaming_content).decode()
    for number, date in enumerate(dates[:3]):
        within = found(client, "corn", **{"from": date, "to": date})
        assert [result["id"] for result in within["results"]] == [str(number)]
        assert get(client, f"documents/{number}/").json()["date"] == date
        assert date in exported


def test_mending_a_file_that_was_cut_short_gives_exactly_three_documents(ingest, tmp_path):
    files = {f"{word}.xml": tei(f"<p>{word} rose</p>") for word in ("corn", "salt", "tea")}
    folder = write(tmp_path / "in", files | {"salt.xml": files["salt.xml"][:-20]})
    assert ingest(folder).collection.documents.count() == 2
    (problem,) = Problem.objects.all()
    assert (problem.file, problem.cause[:21]) == ("in/salt.xml", "The file is cut short")
    assert ingest(write(folder, files)).collection.documents.count() == 3


def test_a_dry_run_shows_what_it_finds_and_stores_nothing(db, tmp_path):
    folder = write(tmp_path / "in", {"t.csv": "Datum;Text\n3. März 1848;Corn rose\n", "p.png": ""})
    call_command(
        "ingest", folder, "--collection", "test", "--dry-run", stdout=(out := io.StringIO())
    )
    for line in ("1 × CSV or TSV", "1 × image", "date from “Datum”", "1848-03-03", "Corn rose"):
        assert line in out.getvalue()
    assert not Collection.objects.exists() and not Document.objects.exists()
    write(folder, {"bad.xml": "<alto>"})
    with pytest.raises(CommandError, match="would be refused"):
        call_command("ingest", folder, "--dry-run", stdout=out, stderr=(err := io.StringIO()))
    assert "in/bad.xml: The file is cut short" in err.getvalue()
