import itertools
from collections import Counter
from dataclasses import dataclass

import pytest

from core.readers import reading
from core.readers.record import Options, Record
from core.readers.survey import survey
from tests.readers.making import write


@dataclass
class Result:
    records: list[Record]
    refused: list[str]
    passed_over: Counter[str]

    @property
    def only(self):
        assert self.refused == []
        (record,) = self.records
        return record

    @property
    def refusal(self):
        (refusal,) = self.refused
        return refusal

    def each(self, field):
        return [getattr(record, field) for record in self.records]


@pytest.fixture(scope="session")
def read_paths(tmp_path_factory):
    def read_paths(*paths, **given):
        options = Options(**given)
        found = survey([(path, str(path)) for path in paths], options, next(scratches))
        result = Result(
            [], [f"{file}: {cause}" for file, cause in found.refused], found.passed_over
        )
        for source in found.sources:
            for record in reading.read(source, options, result.passed_over):
                if isinstance(record, Record):
                    result.records.append(record)
                else:
                    line = f", line {record.line}" if record.line else ""
                    result.refused.append(f"{source.name}{line}: {record.cause}")
        return result

    base = tmp_path_factory.mktemp("scratch")
    scratches = (base / str(number) for number in itertools.count())
    return read_paths


@pytest.fixture(scope="session")
def read(tmp_path_factory, read_paths):
    """Write files into a new folder called ``in``, and read that."""
    base, numbers = tmp_path_factory.mktemp("given"), itertools.count()

    def read(files, **options):
        return read_paths(write(base / f"case{next(numbers)}" / "in", files), **options)

    return read
