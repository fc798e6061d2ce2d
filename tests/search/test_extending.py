"""An index is made from an earlier one, which must go on answering unchanged."""

from types import SimpleNamespace

import pytest

from fokas.engines import engine as current_engine
from ingest.access import Archive
from ingest.models import Collection


@pytest.mark.django_db
def test_extending_adds_and_withdraws_and_may_be_repeated(engine, tmp_path):
    def build(name, documents):
        corpus = SimpleNamespace(sizes=range(documents))
        return Archive(collection, SimpleNamespace(folder=tmp_path / name, corpus=corpus))

    def found(archive):
        return sorted(engine.search(archive, ["tea"]).tolist())

    engine, collection = current_engine(), Collection()
    first, second, third = build("first", 3), build("second", 3), build("third", 3)
    try:
        engine.index(first, [(1, "tea"), (2, "tea cake"), (3, "cake")])
        for _ in range(2):
            engine.extend(second, first, [(4, "tea")], [1])
        engine.extend(third, second, [(5, "tea"), (6, "tea")], [3, 4])
        assert list(map(found, (first, second, third))) == [[1, 2], [2, 4], [2, 5, 6]]
    finally:
        engine.tidy(collection, ())
