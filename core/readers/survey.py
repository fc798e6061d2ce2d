"""Find the sources in the files and folders that a user named."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from core.readers import formats, naming
from core.readers.doubles import key_of, without_doubles
from core.readers.fields import match_columns, no_text, plain
from core.readers.packages import Package, packages
from core.readers.path_dates import dates_in
from core.readers.reading import first_rows
from core.readers.record import Options, Source
from core.readers.sheets import Descriptions, Index, file_column
from core.readers.streams import DAMAGE, cause_of
from core.readers.walking import File, Walk

_DOUBLE = "other form of a document that was read"
_MANIFEST = re.compile(r"(?i)(manifest|config|package|ro-crate-metadata|/pages)\.jsonl?$")
# A day and something more, as in ``0002647_18240217``.
_NAMES_AN_ISSUE = re.compile(r"\w{4}.*[12]\d{3}-?[01]\d-?[0-3]\d")


class Header(NamedTuple):
    file: str
    columns: tuple[str, ...]
    file_column: str | None  # if it is a metadata sheet


@dataclass
class Survey:
    sources: list[Source] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    refused: list[tuple[str, str]] = field(default_factory=list)
    headers: list[Header] = field(default_factory=list)
    complete: bool = True


def survey(
    roots: Iterable[tuple[Path, str]], options: Options, scratch: Path, quick: bool = False
) -> Survey:
    """Each root comes with its origin. Archives are unpacked into ``scratch``.

    A quick survey stops after the first files.
    """
    walk = Walk(options, scratch, quick)
    walk.add(roots)
    issues, listed = packages(walk)
    found = Survey([], walk.passed_over, walk.refused, complete=not walk.stopped)
    read_as_parts = {path for issue in issues for path in issue.texts}
    pages = [file for file in listed if file.format != "mets"]
    unused = sum(
        file.path not in read_as_parts and file.format not in formats.OCR for file in pages
    )
    rest = [file for file in walk.files if file not in listed]
    candidates = [file for file in rest if file.format in (*formats.SINGLE, "warc")]
    documents = without_doubles(candidates, pages + [issue.mets for issue in issues], options)
    found.passed_over[_DOUBLE] += unused + len(candidates) - len(documents)

    keys = set(map(key_of, candidates + pages))
    for file in (file for file in rest if file.format == "xml"):
        if key_of(file) in keys:
            found.passed_over[_DOUBLE] += 1
        else:
            found.refused.append((file.name, _unknown_xml(file, options)))
    described = Descriptions()
    tables = _sort_tables(rest, documents, described, found, options)
    found.refused += described.refused
    files = [file for file in documents if file not in described.withheld]
    files += tables + [file for file in rest if file.format == "gale"]
    found.sources = _sources(files, issues, described, options)
    found.passed_over = +found.passed_over
    return found


def _unknown_xml(file: File, options: Options) -> str:
    from core.readers.markup import root_of

    try:
        if file.size < 1_000_000:
            root_of(file.source(), options)
    except DAMAGE as error:
        return cause_of(error)
    return "This XML is not METS, ALTO, PAGE, hOCR, TEI, NITF or Gale's."


def _sort_tables(
    files: list[File],
    documents: list[File],
    described: Descriptions,
    found: Survey,
    options: Options,
) -> list[File]:
    """Return the tables that hold texts, and take in those that describe other files."""
    index = Index(file for file in documents if file.format != "warc")
    stems = {naming.stem(file.place) for file in documents}
    tables = []
    for file in (file for file in files if file.format in formats.TABULAR):
        # Latin-1 reads any bytes, which is enough to tell a sheet that will be refused.
        first = first_rows(file.source(), options) or (
            first_rows(file.source(), replace(options, encoding="latin-1")) if index.files else []
        )
        names = tuple(dict.fromkeys(name for row in first for name in row))
        columns = match_columns(names, options)
        column = file_column(file, first, index, options)
        sidecar = len(first) == 1 and naming.stem(file.place) in stems and "text" not in columns
        if not (file.named or sidecar or column or "text" in columns) and _MANIFEST.search(
            file.name
        ):
            found.passed_over["catalogue or batch file"] += 1
            continue
        found.headers += [Header(file.name, names, column)] if names else []
        if column or sidecar:
            described.add(file, None if sidecar else column, index, options)
        elif names and "text" not in columns:
            found.refused.append((file.name, _textless(names, columns, options)))
        else:
            tables.append(file)
    return _with_chosen_columns(tables, described, found, options)


def _textless(names: tuple[str, ...], columns: dict[str, str], options: Options) -> str:
    hint = " If it describes other files, ingest them with it." if "file" in columns else ""
    return no_text(names, options) + hint


def _with_chosen_columns(
    tables: list[File], described: Descriptions, found: Survey, options: Options
) -> list[File]:
    """A column that the user named and no table has is a slip: nothing is read without it."""
    present = {plain(name) for header in found.headers for name in header.columns}
    missing = [name for name in options.columns.values() if plain(name) not in present]
    if not missing or not found.headers:
        return tables
    for header in found.headers:
        cause = f"There is no column “{missing[0]}”. Its columns are: {', '.join(header.columns)}."
        if header.file_column or any(table.name == header.file for table in tables):
            found.refused.append((header.file, cause[:400]))
    described.withheld.update(described.rows)
    return []


def _sources(
    files: list[File], issues: list[Package], described: Descriptions, options: Options
) -> list[Source]:
    parts = {issue.mets: issue for issue in issues}
    files = sorted([*files, *parts], key=lambda file: file.name)
    stems = [naming.stem(file.place) for file in files]
    sharers = Counter(
        s for s, f in zip(stems, files, strict=True) if f.format not in formats.TABULAR
    )
    namesakes = Counter(stem.rpartition("/")[2] for stem in stems)
    sources = []
    for file, stem, date in zip(files, stems, dates_in(stems, options.date_order), strict=True):
        id = stem if sharers[stem] == 1 else file.place
        source = replace(file.source(), id=id, date=date, row=described.rows.get(file))
        if file in parts:
            size = sum(page.size for page in parts[file].claimed if page.format != "pdf")
            name = stem.rpartition("/")[2]
            id = name if namesakes[name] == 1 and _NAMES_AN_ISSUE.match(name) else id
            id = re.sub(r"(?i)(?<=.)[-_./]mets$", "", id)
            source = replace(source, id=id, parts=parts[file].parts, size=file.size + size)
        elif sharers[stem] == 1 and (page := naming.chronicling_page(stem.lower())):
            row = {"lccn": page["lccn"], "page": page["sequence"]} | (source.row or {})
            source = replace(source, id=naming.page_id(**page), row=row)
        sources.append(source)
    return sources
