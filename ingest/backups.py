"""Carry all that cannot be recomputed to a file and back, between any two databases.

A backup is gzipped JSON Lines: a header, then for each table a line that names its fields and a
line for each row, then a closing line. The header names the migrations that the tables were at,
so a later version restores it by loading it at those and migrating on.
"""

import base64
import gzip
import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from django.apps import apps
from django.apps.registry import Apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from core.errors import Mistake
from ingest.models import Collection

KIND, VERSION = "tevo-fokas backup", 1
BYTES_PER_WRITE = 8_000_000

# Every other table of every app is carried.
_PASSING = {"ingest.allowance", "ingest.question", "sessions.session"}
_END = {"end": True}


def write(path: Path) -> Counter[str]:
    """Save one moment's state while the site goes on. Only its owner may read the file."""
    if path.exists() and not _is_backup(path):
        raise Mistake(f"“{path}” exists and is not a backup. Choose another name.")
    counts: Counter[str] = Counter()
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}-") as folder:
            scratch = Path(folder, path.name)
            scratch.touch(mode=0o600)
            with scratch.open("wb") as file:
                with gzip.open(file, "wb", compresslevel=1) as packed, _snapshot():
                    for line in _lines(counts):
                        packed.write(orjson.dumps(line, default=_as_text) + b"\n")
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(path)
    except OSError as error:
        raise Mistake(f"“{path}” cannot be written: {error.strerror}.") from None
    return counts


def restore(path: Path) -> Counter[str]:
    """Fill an empty database, wholly or not at all."""
    lines = _read(path)
    header = _header(path, lines)
    if Collection.objects.exists() or User.objects.exists():
        raise Mistake(
            "This site already has collections or users, and nothing was changed. "
            "Restore into a new TEVO_HOME, or a new database."
        )
    executor = MigrationExecutor(connection)
    nodes = [(app, name) for app, name in header["migrations"]]
    if header["version"] != VERSION or not all(node in executor.loader.graph for node in nodes):
        raise Mistake(f"“{path}” was made by a later version. Install that one to restore it.")
    if set(nodes) != set(executor.loader.graph.leaf_nodes()):
        executor.migrate([(app, None) for app in executor.loader.migrated_apps])
        MigrationExecutor(connection).migrate(nodes)
    try:
        with transaction.atomic():
            return _load(executor.loader.project_state(nodes).apps, lines)
    except Mistake:
        raise
    except (LookupError, TypeError, ValueError, ValidationError) as error:
        raise Mistake(f"“{path}” is damaged ({error}). Nothing was restored.") from error
    except DatabaseError as error:
        raise Mistake(f"Nothing was restored. The database said: {error}") from error
    finally:
        call_command("migrate", verbosity=0, skip_checks=True)


def summary(counts: Counter[str]) -> str:
    return (
        f"Collections: {counts['ingest.collection']:,}; "
        f"document versions: {counts['ingest.document']:,}; users: {counts['auth.user']:,}."
    )


def _carried(registry: Apps) -> list[type[Model]]:
    return [
        model
        for model in registry.get_models(include_auto_created=True)
        if not model._meta.proxy and model._meta.label_lower not in _PASSING
    ]


def _lines(counts: Counter[str]) -> Iterator[Any]:
    migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
    yield {"kind": KIND, "version": VERSION, "migrations": migrations}
    for model in _carried(apps):
        label = model._meta.label_lower
        fields = [field.attname for field in model._meta.local_concrete_fields]
        yield {"model": label, "fields": fields}
        for row in model._base_manager.order_by("pk").values_list(*fields).iterator(100):
            counts[label] += 1
            yield row
    yield _END


def _as_text(value: Any) -> str:
    """In the form that the value's field reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one state and keeps no writer waiting."""
    connection.ensure_connection()
    usual = getattr(connection, "transaction_mode", None)
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.transaction_mode = usual  # type: ignore[attr-defined]


def _read(path: Path) -> Iterator[tuple[Any, int]]:
    """Each line and its size. Reading to the end checks the file's checksum."""
    try:
        with gzip.open(path) as file:
            for line in file:
                yield orjson.loads(line), len(line)
    except (gzip.BadGzipFile, EOFError, zlib.error, orjson.JSONDecodeError):
        raise Mistake(
            f"“{path}” is cut short, damaged or not a backup. Nothing was restored."
        ) from None
    except OSError as error:
        raise Mistake(f"“{path}” cannot be read: {error.strerror}.") from None


def _header(path: Path, lines: Iterator[tuple[Any, int]]) -> dict[str, Any]:
    header, _ = next(lines, (None, 0))
    if not isinstance(header, dict) or header.get("kind") != KIND:
        raise Mistake(f"“{path}” is not a backup made by `tevo backup`.")
    return header


def _is_backup(path: Path) -> bool:
    try:
        return bool(_header(path, _read(path)))
    except Mistake:
        return False


def _load(registry: Apps, lines: Iterator[tuple[Any, int]]) -> Counter[str]:
    """Foreign keys are checked at the commit, so the tables may come in any order."""
    counts: Counter[str] = Counter()
    with connection.cursor() as cursor:
        for model in _carried(registry):  # migrating has made permissions and content types
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        table: dict[str, Any] = {}
        rows, held = [], 0
        for line, size in lines:
            if isinstance(line, list):
                rows.append(line)
                held += size
            if rows and (isinstance(line, dict) or held > BYTES_PER_WRITE):
                _insert(registry.get_model(table["model"]), table["fields"], rows)
                counts[table["model"]] += len(rows)
                rows, held = [], 0
            if isinstance(line, dict):
                table = line
        if table != _END:
            raise Mistake("The backup is cut short. Nothing was restored.")
        for statement in connection.ops.sequence_reset_sql(no_style(), _carried(registry)):
            cursor.execute(statement)
    return counts


def _insert(model: type[Model], names: list[str], rows: list[list[Any]]) -> None:
    """Plain SQL, since saving a model would stamp it with the present time."""
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields, quote = [by_name[name] for name in names], connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    values = [
        [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows
    ]
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
        cursor.executemany(statement, values)
