"""The stages that take files into the database."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import orjson
from django.db import connection, transaction
from django.db.models import Model, OuterRef, QuerySet, Subquery

from core.errors import Unavailable
from ingest import leases
from ingest.models import Document, Problem, Step, Text
from ingest.stages import Job, Json, stage

if TYPE_CHECKING:
    from core.readers.record import Record, Source

BYTES_PER_STEP = 8_000_000
CHARACTERS_PER_WRITE = 8_000_000
ROWS_PER_WRITE = 900

_HOW_TO_REPLACE = " To replace that one, give --replace, or tick Replace in the form."

State = Document.State
T = TypeVar("T")


def batches(
    items: Iterable[T], size: Callable[[T], int], most: int, count: int
) -> Iterator[list[T]]:
    """Group items into lists that end on reaching a total size or a count."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= most or len(batch) >= count:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


@contextmanager
def holding(step: Step) -> Iterator[None]:
    """A transaction that only the step's present holder may make."""
    with transaction.atomic():
        if not leases.still_held(step).select_for_update().exists():
            raise Unavailable("The step was cancelled, or passed to another worker.")
        yield


@stage("Finding files", after=(), weight=1, plan=lambda job: [{}] if job.run.roots else [])
def find(job: Job, step: Step) -> Json:
    from core.readers.record import Options
    from core.readers.survey import survey

    roots = [(Path(path), origin) for path, origin in job.run.roots]
    scratch = job.run.scratch / f"unpacked-{step.attempts}"
    found = survey(roots, Options(**job.run.options), scratch)
    with holding(step):
        step.problems.all().delete()
        Problem.objects.bulk_create(_problem(step, f, None, c) for f, c in found.refused)
    groups = list(batches(found.sources, lambda source: source.size, BYTES_PER_STEP, 500))
    job.run.scratch.mkdir(parents=True, exist_ok=True)
    for number, group in enumerate(groups):
        (job.run.scratch / f"sources-{number}.json").write_bytes(
            orjson.dumps(list(map(asdict, group)))
        )
    return {"groups": len(groups), "passed_over": dict(found.passed_over)}


def _groups(job: Job) -> list[Json]:
    return [{"group": number} for number in range(job.result("find").get("groups", 0))]


@stage("Reading", after=("find",), weight=18, plan=_groups)
def read(job: Job, step: Step) -> Json:
    from core.readers import reading
    from core.readers.record import Options, Record, Source
    from ingest.namesakes import tell_apart

    with holding(step):
        step.problems.all().delete()
        discard(step.documents.all())
    group = orjson.loads((job.run.scratch / f"sources-{step.part['group']}.json").read_bytes())
    options = Options(**job.run.options)
    passed_over: Counter[str] = Counter()
    records = (
        (source, record)
        for source in (Source(**fields) for fields in group)
        for record in reading.read(source, options, passed_over)
    )
    unchanged = documents = 0
    for batch in batches(
        records,
        lambda pair: len(getattr(pair[1], "text", "")),
        CHARACTERS_PER_WRITE,
        ROWS_PER_WRITE,
    ):
        pairs = [(s, r) for s, r in batch if isinstance(r, Record)]
        tell_apart(_live(job), pairs, job.run.replace)
        good = [(s, r, reading.digest(r)) for s, r in pairs]
        held = _live(job).filter(identifier__in=[record.id for _, record, _ in good])
        same = set(held.values_list("identifier", "digest"))
        new = [(s, r, digest) for s, r, digest in good if (r.id, digest) not in same]
        unchanged += len(good) - len(new)
        documents += len(good)
        with holding(step):
            _store(job, step, new)
            Problem.objects.bulk_create(
                _problem(step, source.name, record.line, record.cause)
                for source, record in batch
                if not isinstance(record, Record)
            )
    return {"unchanged": unchanged, "read": documents, "passed_over": dict(passed_over)}


@stage("Checking ids", after=("read",), weight=1, plan=lambda job: [{}])
def admit(job: Job, step: Step) -> Json:
    """Make what was read live, all at once. Where ids clash, the first source by name wins."""
    with holding(step):
        # The counts are saved with the changes, so that a second attempt finds both or neither.
        if counts := Step.objects.get(pk=step.pk).result:
            return counts
        counts = _undo(job) if job.run.undoes else _admit(job, step)
        discard(job.collection.documents.filter(state=State.READ))
        Step.objects.filter(pk=step.pk).update(result=counts)
    return counts


def discard(documents: QuerySet[Document]) -> None:
    """Delete versions without loading them."""
    Text.objects.filter(document__in=documents).delete()
    documents._raw_delete(documents.db)


def _problem(step: Step, file: str, line: int | None, cause: str) -> Problem:
    """A cause may quote a NUL from its file, which PostgreSQL cannot hold."""
    file, cause = (text.replace("\0", "\ufffd") for text in (file, cause))
    return Problem(step=step, file=file, line=line, cause=cause)


def _live(job: Job) -> QuerySet[Document]:
    return job.collection.documents.filter(state=State.LIVE)


def _store(job: Job, step: Step, new: list[tuple["Source", "Record", str]]) -> None:
    documents = [
        {
            "collection_id": job.collection.pk,
            "step_id": step.pk,
            "state": State.READ.value,
            "identifier": record.id or "",
            "digest": digest,
            "origin": source.origin,
            "line": record.line,
            "characters": len(record.text),
            "date": record.date or "",
            "title": record.title,
            "metadata": orjson.dumps(record.metadata).decode(),
        }
        for source, record, digest in new
    ]
    _insert(Document, documents)
    # Only this step's holder writes its documents, so its latest are these.
    pks = sorted(step.documents.order_by("-pk").values_list("pk", flat=True)[: len(new)])
    texts = zip(pks, (record.text for _, record, _ in new), strict=True)
    _insert(Text, [{"document_id": pk, "printed": text} for pk, text in texts])


def _insert(model: type[Model], rows: list[Json]) -> None:
    """``bulk_create`` takes five times as long, and no other step can write meanwhile."""
    if rows:
        table, *columns = map(connection.ops.quote_name, [model._meta.db_table, *rows[0]])
        places = ", ".join(["%s"] * len(columns))
        with connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})",
                [tuple(row.values()) for row in rows],
            )


def _admit(job: Job, step: Step) -> Json:
    counts = Counter(added=0)
    fresh = Document.objects.filter(step__run=job.run, state=State.READ)
    fields = ("identifier", "origin", "line", "digest", "pk")
    live = _live(job).filter(identifier__in=fresh.values("identifier"))
    held = {row.identifier: row for row in live.values_list(*fields, named=True)}
    admitted, withdrawn, problems = [], [], []
    rows = sorted(fresh.values_list(*fields, named=True), key=lambda row: row[:2])
    for identifier, rivals in groupby(rows, key=lambda row: row.identifier):
        holder, settled = held.get(identifier), False
        for row in rivals:
            if holder is None:
                counts["added"] += 1
            elif row.digest == holder.digest:
                counts["unchanged"] += 1
                continue
            elif not settled and (row.origin == holder.origin or job.run.replace):
                counts["replaced"] += 1
                withdrawn.append(holder.pk)
                Document.objects.filter(pk=row.pk).update(replaces=holder.pk)
            else:
                advice = "" if settled else _HOW_TO_REPLACE
                cause = f"The id “{identifier}” belongs to a document from {holder.origin}.{advice}"
                problems.append(Problem(step=step, file=row.origin, line=row.line, cause=cause))
                continue
            admitted.append(row.pk)
            holder, settled = row, True
    _set_state(withdrawn, State.WITHDRAWN)
    _set_state(admitted, State.LIVE)
    Problem.objects.bulk_create(problems)
    return dict(counts)


def _undo(job: Job) -> Json:
    """Withdraw what an earlier run added, and bring back the versions that it replaced."""
    assert job.run.undoes
    added = list(_live(job).filter(step__run=job.run.undoes).values_list("pk", "replaces"))
    _set_state([pk for pk, _ in added], State.WITHDRAWN)
    earlier = [old for _, old in added if old]
    _set_state(earlier, State.LIVE)
    # A later version of one of these must not bring it back when that is undone in its turn.
    own = Document.objects.filter(step__run=job.run.undoes)
    job.collection.documents.filter(replaces__in=own.values("pk")).update(
        replaces=Subquery(Document.objects.filter(pk=OuterRef("replaces")).values("replaces"))
    )
    return {"withdrawn": len(added), "restored": len(earlier)}


def _set_state(pks: list[int], state: int) -> None:
    for at in range(0, len(pks), ROWS_PER_WRITE):
        Document.objects.filter(pk__in=pks[at : at + ROWS_PER_WRITE]).update(state=state)
