"""Show what an ingest would find, before anything is stored."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from core.readers import formats
from core.readers.fields import match_columns
from core.readers.reading import read
from core.readers.record import Options, Record, Source
from core.readers.survey import Header, survey

RECORDS_SHOWN = 10
CHARACTERS_SHOWN = 300
# Further records are read than are shown, to meet the trouble that the first few do not have.
_RECORDS_TRIED = 200
_SOURCES_TRIED = 20


@dataclass(frozen=True)
class Sample:
    file: str
    id: str
    date: str | None
    title: str
    text: str
    metadata: dict[str, Any]


@dataclass(frozen=True)
class Table:
    """A header, which several files may share."""

    file: str
    columns: list[str]
    mapping: dict[str, str]
    files: int
    sheet: bool


@dataclass(frozen=True)
class Preview:
    formats: dict[str, int]
    passed_over: dict[str, int]
    refused: list[tuple[str, str]]
    records: list[Sample]
    tables: list[Table]
    needs_date_order: bool
    needs_encoding: bool
    complete: bool  # False if only the first files were looked at


def preview(
    roots: Iterable[tuple[Path, str]], options: Options, scratch: Path, quick: bool = False
) -> Preview:
    found = survey(roots, options, scratch, quick)
    refused, samples = list(found.refused), []
    tried = _of_each_format(found.sources)
    for source in tried:
        first = list(islice(read(source, options), _RECORDS_TRIED // len(tried)))
        samples.append([_sample(source, r) for r in first if isinstance(r, Record)])
        refused += [
            (source.name, f"Line {r.line}: {r.cause}" if r.line else r.cause)
            for r in first
            if not isinstance(r, Record)
        ]
    if not found.complete:  # what seems absent may lie among the files that were not reached
        refused = [r for r in refused if not re.search("is missing|There is no file", r[1])]
    counts = Counter(formats.NAMES[source.format] for source in found.sources)
    counts["Metadata sheet"] = sum(bool(header.file_column) for header in found.headers)
    in_turn = [sample for turn in zip_longest(*samples) for sample in turn if sample]
    return Preview(
        formats=dict((+counts).most_common()),
        passed_over=dict(found.passed_over.most_common()),
        refused=refused,
        records=sorted(in_turn[:RECORDS_SHOWN], key=lambda sample: sample.file),
        tables=_tables(found.headers, options),
        needs_date_order=any("Choose the date order" in cause for _, cause in refused),
        needs_encoding=any("--encoding" in cause for _, cause in refused),
        complete=found.complete,
    )


def _of_each_format(sources: list[Source]) -> list[Source]:
    """The first sources, taking the formats in turn."""
    by_format: dict[str, list[Source]] = {}
    for source in sources:
        by_format.setdefault(source.format, []).append(source)
    in_turn = (source for turn in zip_longest(*by_format.values()) for source in turn if source)
    return list(islice(in_turn, _SOURCES_TRIED))


def _sample(source: Source, record: Record) -> Sample:
    text = record.text[:CHARACTERS_SHOWN]
    return Sample(source.name, record.id or "", record.date, record.title, text, record.metadata)


def _tables(headers: list[Header], options: Options) -> list[Table]:
    alike: dict[tuple[str, ...], list[Header]] = {}
    for header in headers:
        alike.setdefault(header.columns, []).append(header)
    tables = []
    for columns, (first, *others) in alike.items():
        mapping = dict(match_columns(columns, options))
        if first.file_column:
            mapping.pop("text", None)
            mapping["file"] = first.file_column
        sheet = bool(first.file_column)
        tables.append(Table(first.file, list(columns), mapping, 1 + len(others), sheet))
    return tables
