"""Whole builds of real text: the same however they are made, and cheap to add to."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import orjson
import pytest

from benchmarks.corpora import misread
from config import sotu
from core.names.profiles import make_profiles
from fokas.search import Query, Search
from ingest import building, planning, runs, stages
from ingest.access import archive_of
from tests.building.contents import contents

TABLES = ("corpus", "lexicon", "lists", "graphs", "clusters", "mentions", "types", "forms")
QUERIES = ("congress", '"united states"', "treat* -spain", "zanzibar", "war OR peace")
NEWS = {
    "id": "news",
    "date": "1805",
    "text": "Ships from Zanzibar brought marimbas, kazoos and drums. We met the envoy of Zanzibar. "
    "They praised Congress, and traded in marimbas, kazoos and drums.",
}


@pytest.fixture(scope="module")
def speeches():
    with tempfile.TemporaryDirectory() as folder:
        sotu.write_records(path := Path(folder, "sotu.jsonl"))
        records = list(map(orjson.loads, path.read_bytes().splitlines()))
    return [record | {"text": record["text"][:5000]} for record in records[:24]]


@pytest.fixture
def extending(monkeypatch):
    monkeypatch.setattr(planning, "SMALLEST_EXTENDED", 0)


def tables(archive, names=TABLES):
    return {name: contents(getattr(archive.build, name), without={"version"}) for name in names}


def hits(archive):
    searches = {query: Search([archive], Query(query)) for query in QUERIES}
    return {
        query: [(hit["id"], hit["occurrences"]) for hit in search.results(search.ordered("date"))]
        for query, search in searches.items()
    }


def places(archive, name):
    mentions = archive.build.mentions
    number = mentions.find(name)
    return [] if number is None else mentions.position[mentions.of(number)].tolist()


def parts(archive, stage):
    return archive.collection.runs.last().steps.filter(stage=stage).count()


def finish(collection, **fields):
    run = runs.start(collection, **fields)
    while step := runs.ready_steps().first():
        runs.run_step(step.pk)
    run.refresh_from_db()
    assert run.status == "done", run.error
    collection.refresh_from_db()
    return archive_of(collection)


def test_the_order_of_records_and_the_size_of_parts_change_nothing(ingest, speeches, monkeypatch):
    random = np.random.default_rng(0)
    noisy = [record | {"text": misread(record["text"], random)} for record in speeches]
    monkeypatch.setattr(building, "MOST_WORDS_STUDIED", 12_000)
    whole = ingest(*noisy, slug="whole")
    monkeypatch.setattr(planning, "SMALLEST_SHARD", 1)
    monkeypatch.setattr(planning, "LARGEST_SHARD", 25_000)
    monkeypatch.setattr(stages, "WORDS_PER_SCAN", 7_000)
    cut = ingest(*noisy[::-1], slug="cut")
    assert (parts(whole, "tokenise"), parts(whole, "lists"), parts(whole, "graphs")) == (1, 1, 1)
    assert min(parts(cut, "tokenise"), parts(cut, "lists"), parts(cut, "graphs")) >= 3
    assert len(cut.build.corpus.vocabulary.repaired) > 20 and len(cut.build.clusters.period) > 0
    assert tables(cut, (*TABLES, "profiles")) == tables(whole, (*TABLES, "profiles"))


def test_an_addition_reads_only_what_is_new_and_finds_what_a_full_build_does(
    ingest, speeches, extending
):
    first = ingest(*speeches[:5], *speeches[6:])
    before = hits(first)
    added = ingest(speeches[5], NEWS)
    full = ingest(*speeches, NEWS, slug="full")
    assert added.build.manifest.extends == first.build.folder.name
    assert added.build.manifest.shards[:-1] == first.build.manifest.shards
    assert (parts(added, "tokenise"), parts(added, "correct")) == (1, 1)

    assert tables(added, ["corpus"]) == tables(full, ["corpus"])
    assert hits(added) == hits(full) != before == hits(first)
    for name in ("Zanzibar", "Congress", "United States", "House of Representatives"):
        assert places(added, name) == places(full, name) != []
    mentions = added.build.mentions
    assert added.build.types.votes[[mentions.find("Zanzibar"), mentions.find("Spain")]].any(1).all()
    assert added.build.lists.terms.find("kazoos") is not None
    ours, theirs = (set(archive.build.lists.start.tolist()) for archive in (added, full))
    assert len(ours & theirs) > 0.85 * len(theirs)


def test_names_keep_their_company_through_an_addition(ingest, speeches, extending):
    ingest(*speeches)
    build = ingest(NEWS).build
    carried, afresh = build.profiles, make_profiles(build, build.mentions, build.forms)
    assert np.array_equal(carried.name, afresh.name)
    assert np.array_equal(carried.evidence, afresh.evidence)
    for ours, theirs in zip(carried.views, afresh.views, strict=True):
        width = min(ours.shape[1], theirs.shape[1])
        likeness = ours[:, :width].multiply(theirs[:, :width]).sum(axis=1)
        assert np.quantile(likeness[np.diff(theirs.indptr) > 0], 0.05) > 0.97


def test_a_withdrawal_leaves_no_trace_and_brings_back_what_was_replaced(
    ingest, speeches, extending, tmp_path
):
    def save(*records):
        (path := tmp_path / "speeches.jsonl").write_bytes(b"\n".join(map(orjson.dumps, records)))
        return path

    first = ingest(save(*speeches))
    expected = tables(first, ("corpus", "lists", "graphs", "clusters")), hits(first)
    congress = places(first, "Congress")
    changed = ingest(save(speeches[3] | {"text": NEWS["text"]}))
    assert [id for id, _ in hits(changed)["zanzibar"]] == [speeches[3]["id"]]
    assert len(changed.build.corpus.catalogue) == len(speeches)

    undone = finish(changed.collection, undoes=changed.collection.runs.last())
    assert undone.build.manifest.extends == changed.build.folder.name
    assert (tables(undone, expected[0]), hits(undone)) == expected
    assert (places(undone, "Congress"), places(undone, "Zanzibar")) == (congress, [])


def test_growth_by_a_fifth_learns_the_model_afresh(ingest, speeches, extending):
    ingest(*speeches[:12])
    assert ingest(*speeches[12:14]).build.manifest.extends
    grown = ingest(speeches[14])
    assert not grown.build.manifest.extends
    assert tables(grown) == tables(ingest(*speeches[:15], slug="full"))


def test_a_small_collection_or_a_change_of_settings_is_learned_afresh(
    ingest, speeches, monkeypatch
):
    ingest(*speeches[:8])
    assert not ingest(NEWS).build.manifest.extends
    monkeypatch.setattr(planning, "SMALLEST_EXTENDED", 0)
    assert not ingest(NEWS | {"id": "more"}, repair=False).build.manifest.extends
    assert ingest(NEWS | {"id": "yet more"}, repair=False).build.manifest.extends


def test_lost_shards_are_made_again(ingest, speeches, extending):
    shutil.rmtree(ingest(*speeches[:8]).collection.folder / "shards")
    assert hits(ingest(NEWS))["zanzibar"] == [("news", 2)]


def test_a_collection_can_lose_all_its_documents(ingest):
    collection = ingest(NEWS).collection
    emptied = finish(collection, undoes=collection.runs.last())
    assert emptied.build.corpus.size == 0 and hits(emptied)["congress"] == []
