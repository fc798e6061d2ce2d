"""Fixtures that every test may use."""

import itertools
from dataclasses import asdict

import orjson
import pytest
from hypothesis import settings

from tests.servers.opensearch import opensearch  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def ingest(db, tmp_path):
    """Ingest records or files in this process, through every real stage, and return the archive."""
    from core.readers.record import Options
    from ingest import runs
    from ingest.access import archive_of
    from ingest.models import Collection

    numbers = itertools.count()

    def ingest(*given, slug="test", options=None, **fields):
        paths = [one for one in given if not isinstance(one, dict)]
        if records := [one for one in given if isinstance(one, dict)]:
            paths.append(tmp_path / f"records-{next(numbers)}.jsonl")
            paths[-1].write_bytes(b"\n".join(map(orjson.dumps, records)))
        collection, _ = Collection.objects.update_or_create(
            slug=slug, defaults={"public": True} | fields
        )
        roots = [[str(path)] * 2 for path in paths]
        run = runs.start(collection, roots=roots, options=asdict(options or Options()))
        while step := runs.ready_steps().first():
            runs.run_step(step.pk)
        run.refresh_from_db()
        assert run.status == "done", run.error
        collection.refresh_from_db()
        return archive_of(collection)

    return ingest
