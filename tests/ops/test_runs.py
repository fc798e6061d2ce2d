"""Runs in one process: turns, versions, cancelling, withdrawing and cleaning up."""

import io
from datetime import timedelta

import orjson
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from ingest import housekeeping, leases, questions, runs, stages, tasks
from ingest.access import archive_of
from ingest.models import Collection, Document, Question, Run, Step, Text
from ingest.progress import problems_of, progress_of

API = "/api/collections/test/"


def work(until=None):
    while (step := runs.ready_steps().first()) and step.stage != until:
        runs.run_step(step.pk)


@pytest.fixture
def queue(db, tmp_path):
    """Write texts by their ids to a file, and queue a run of it."""
    collection = Collection.objects.create(slug="test", public=True)

    def queue(name, replace=False, **texts):
        path = tmp_path / f"{name}.jsonl"
        records = ({"id": id, "date": "1900", "text": text} for id, text in texts.items())
        path.write_bytes(b"\n".join(map(orjson.dumps, records)))
        return runs.start(collection, roots=[[str(path)] * 2], replace=replace)

    return queue


@pytest.fixture
def shown(client):
    """The text of each document that readers see."""

    def shown():
        ids = [row["id"] for row in client.get(f"{API}documents/").json()["results"]]
        return {id: client.get(f"{API}documents/{id}/").json()["text"] for id in ids}

    return shown


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def test_two_runs_on_one_collection_take_turns(queue, shown):
    first, second = queue("one", a="Tea."), queue("two", b="Coffee.")
    work(until="publish")
    assert (fresh(first).status, fresh(second).status) == ("running", "waiting")
    assert not second.steps.exists()
    work()
    assert shown() == {"a": "Tea.", "b": "Coffee."}


def test_a_task_delivered_twice_does_no_harm(queue, shown):
    run = queue("one", a="Tea.")
    while step := runs.ready_steps().first():
        assert runs.run_step(step.pk)
        assert not runs.run_step(step.pk)
    assert {step.attempts for step in run.steps.all()} == {1}
    assert not runs.run_step(10**9)
    assert shown() == {"a": "Tea."}


def test_a_worker_that_wakes_after_losing_its_lease_changes_nothing(queue, shown):
    run = queue("one", a="Tea.")
    work(until="read")
    sleeper = leases.claim(Step.objects.all(), runs.ready_steps().get().pk)
    assert not runs.run_step(sleeper.pk)
    Step.objects.filter(pk=sleeper.pk).update(lease=timezone.now())
    work()
    with pytest.raises(RuntimeError, match="passed to another worker"):
        stages.STAGES["read"].work(stages.Job(run), sleeper)
    assert shown() == {"a": "Tea."}


def test_a_step_that_keeps_killing_its_process_fails_the_run(queue):
    run = queue("one", a="Tea.")
    for _ in range(leases.MOST_ATTEMPTS):
        leases.claim(Step.objects.all(), runs.ready_steps().get().pk)
        run.steps.update(lease=timezone.now())
    work()
    assert "died 3 times" in fresh(run).error
    again = runs.again(fresh(run))
    work()
    assert fresh(again).status == "done"


def test_only_the_same_source_replaces_a_document(queue, shown):
    queue("one", a="Tea.", b="Rice.")
    work()
    changed, clash = queue("one", a="Green tea.", b="Rice."), queue("two", b="Oats.", c="Rye.")
    work()
    assert progress_of(fresh(changed)).summary == "Documents: 1 replaced, 1 unchanged."
    assert "The id “b” belongs to a document from" in problems_of(clash).get().cause
    assert shown() == {"a": "Green tea.", "b": "Rice.", "c": "Rye."}
    queue("two", replace=True, b="Oats.")
    work()
    assert shown()["b"] == "Oats."


def test_the_same_file_again_adds_and_builds_nothing(queue):
    run = queue("one", a="Tea.")
    work()
    queue("one", a="Tea.")
    work()
    assert Document.objects.count() == 1
    assert Collection.objects.get().build == run.key.hex


@pytest.mark.parametrize("stage", ["find", "admit", "publish"])
def test_a_cancelled_run_leaves_nothing(queue, shown, stage):
    queue("one", a="Tea.")
    work()
    run = queue("one", a="Green tea.", b="Rice.")
    work(until=stage)
    runs.cancel(fresh(run))
    work()
    assert shown() == {"a": "Tea."}
    assert list(Document.objects.exclude(state=2).values_list("text__printed")) == [("Tea.",)]
    assert not run.scratch.exists()
    assert not (run.collection.folder / "builds" / run.key.hex).exists()


def test_a_run_behind_a_cancelled_one_keeps_the_documents_they_share(queue, shown):
    first, _ = queue("one", a="Tea."), queue("one", a="Tea.")
    work(until="prepare")
    runs.cancel(fresh(first))
    work()
    assert shown() == {"a": "Tea."}


def test_withdrawing_brings_back_the_versions_that_a_run_replaced(queue, shown, client):
    queue("one", a="Tea.")
    work()
    run = queue("one", a="Coffee.", b="Rice.")
    work()
    runs.start(run.collection, undoes=run)
    work()
    assert shown() == {"a": "Tea."}
    assert client.get(f"{API}search/?q=coffee OR rice").json()["count"] == 0
    assert not runs.can_withdraw(fresh(run))


def test_old_builds_are_cleaned_up(queue):
    for name in "abc":
        last = queue(name, **{name: "Tea."})
        work()
    builds = last.collection.folder / "builds"
    runs.tidy_idle()
    assert len(list(builds.iterdir())) == 2
    Run.objects.update(finished=timezone.now() - runs.GRACE - timedelta(seconds=1))
    runs.tidy_idle()
    assert [folder.name for folder in builds.iterdir()] == [last.key.hex]
    assert len(archive_of(Collection.objects.get()).build.corpus.catalogue) == 3


def test_a_build_of_another_format_is_rebuilt_and_not_read(queue, shown, client):
    run = queue("one", a="Tea.")
    work()
    path = run.collection.folder / "builds" / run.key.hex / "manifest.json"
    path.write_bytes(orjson.dumps({"format": 0, "layout": "unknown"}))
    for shard in run.collection.folder.glob("shards/*/*.npy"):
        shard.write_bytes(b"unreadable")
    for _ in range(2):
        response = client.get(f"{API}search/?q=tea")
        assert response.status_code == 503 and "rebuild" in response.json()["detail"]
    assert Run.objects.filter(rebuild=True).count() == 1
    work()
    assert shown() == {"a": "Tea."}


def test_remove_asks_and_then_deletes_everything(queue, monkeypatch):
    folder = queue("one", a="Tea.").collection.folder
    work()
    monkeypatch.setattr("sys.stdin", io.StringIO("\ny\n"))
    with pytest.raises(CommandError, match="Nothing was deleted"):
        call_command("remove", "test")
    assert folder.exists()
    call_command("remove", "test")
    assert not folder.exists()
    assert not any(model.objects.exists() for model in (Collection, Run, Step, Text, Question))


def test_a_step_under_way_leaves_nothing_of_a_removed_collection(queue, monkeypatch):
    collection = queue("one", a="Tea.").collection
    folder = collection.folder

    def work_on(job, step):
        housekeeping.remove(collection)
        job.run.scratch.mkdir(parents=True)

    monkeypatch.setitem(stages.STAGES, "find", stages.Stage("find", "", (), work_on, None, 1))
    work()
    assert not folder.exists()


def count_documents(build):
    return len(build.corpus.catalogue)


def test_background_work_is_done_once_for_each_build_and_between_runs(queue, monkeypatch):
    monkeypatch.setattr(questions, "_AFTER_EACH_BUILD", [])
    questions.after_each_build(f"{__name__}.count_documents")
    sent = []
    monkeypatch.setattr(tasks.run_step, "delay", lambda pk: None)
    monkeypatch.setattr(tasks.answer_in_background, "delay", sent.append)
    queue("one", a="Tea.")
    work()
    queue("two", b="Rice.")
    tasks.send_waiting()
    assert Question.objects.count() == 1 and sent == []
    work()
    archive = archive_of(Collection.objects.get())
    with pytest.raises(questions.NotYet, match="waiting its turn"):
        questions.in_background(archive, count_documents)
    tasks.send_waiting()
    assert sent == [Question.objects.get().pk]
    questions.answer(sent[0])
    assert questions.in_background(archive, count_documents) == 2
    assert tasks.builders_needed(4) == 0
