"""The ``tevo`` command."""

import io
import os
import sys
from importlib import import_module

COMMANDS = "demo ingest serve worker search names senses evaluate rebuild remove backup restore"
_NEED_NO_DATABASE = {"help", "check", "version", "--version", "migrate", "makemigrations"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal has every character
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError, OSError) as error:
        hint = ". Install the extra `servers`." if "psycopg" in str(error) else ""
        sys.exit(f"A setting is wrong: {error}{hint}")
    if arguments in ([], ["-h"], ["--help"]):
        _usage()
        return
    if arguments[0] not in _NEED_NO_DATABASE and not {"-h", "--help"} & set(arguments):
        try:
            prepare_database()
        except django.db.DatabaseError as error:
            sys.exit(f"The database cannot be opened: {error}")
    try:
        execute_from_command_line(["tevo", *arguments])
        sys.stdout.flush()
    except BrokenPipeError:  # whatever read the output has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


def prepare_database() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    with FileLock(settings.TEVO_HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and not executor.loader.applied_migrations:
                # Only a new file can be made able to shrink when a collection is removed.
                connection.cursor().executescript("PRAGMA auto_vacuum=INCREMENTAL; VACUUM")
            call_command("migrate", verbosity=0, skip_checks=True)


def _usage() -> None:
    from django.core.management import get_commands

    print("usage: tevo COMMAND ...\n")
    for name in COMMANDS.split():
        module = import_module(f"{get_commands()[name]}.management.commands.{name}")
        print(f"  {name:10}{module.Command.help}")
    print("\n`tevo COMMAND --help` explains one; `tevo help` also lists Django's own.")
