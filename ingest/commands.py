"""What the management commands share."""

import re
from argparse import ArgumentParser
from typing import Any

import orjson
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from core.errors import Mistake, Unavailable
from ingest import disk, pool, presence
from ingest.access import Archive, archive_of
from ingest.models import Collection, Run, Status
from ingest.progress import hindrance, problems_of, progress_of


class Command(BaseCommand):
    """Mistakes end the command with a message instead of a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (Mistake, Unavailable) as error:
            raise CommandError(printable(str(error))) from error
        except (OperationalError, OSError) as error:
            if disk.filled_by(error):
                raise CommandError(disk.FULL) from error
            if isinstance(error, OSError):
                raise
            raise CommandError(f"The database is failing: {error}") from error

    def say(self, text: str = "") -> None:
        self.stdout.write(printable(text))

    def collection(self, slug: str) -> Collection:
        if collection := Collection.objects.filter(slug=slug).first():
            return collection
        slugs = ", ".join(Collection.objects.values_list("slug", flat=True)) or "none"
        raise Mistake(f"There is no collection “{slug}”. Collections: {slugs}.")


class QueryCommand(Command):
    """``SLUG TEXT [--json]``: the API's answer in a terminal."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("q", metavar="text")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def add_scope_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", metavar="DATE")
        parser.add_argument("--to", metavar="DATE")
        parser.add_argument("--filter", action="append", metavar="FIELD:VALUE")

    def handle(self, *args: Any, **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        answer = self.answer(archive_of(self.collection(options["slug"])), given)
        if options["json"]:
            self.stdout.write(orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY).decode())
        else:
            self.show(answer)

    def answer(self, archive: Archive, options: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def show(self, answer: dict[str, Any]) -> None:
        raise NotImplementedError


class RunCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--workers",
            type=count,
            default=pool.cores(),
            metavar="N",
            help="processes to start (default: one for each core); 0 leaves it to `tevo worker`",
        )

    def complete(self, run: Run, workers: int) -> None:
        """Do a run with a progress bar, and report it. Anything refused is an error."""
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        console = Console(stderr=True)
        columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
        with Progress(*columns, console=console, refresh_per_second=4) as bar:
            task, announced = bar.add_task("Waiting", total=1), {"Waiting"}

            def report(run: Run) -> None:
                if workers:
                    presence.announce(presence.BUILDS)
                elif (why := hindrance(run)) and why not in announced:
                    announced.add(why)
                    console.print(why, soft_wrap=True)
                progress = progress_of(run)
                bar.update(task, completed=progress.share, description=f"{progress.doing:32.32}")
                if not console.is_terminal and progress.doing not in announced:
                    announced.add(progress.doing)
                    console.print(f"{progress.share:4.0%} {progress.doing}")

            try:
                pool.complete(run, workers, report)
            except Run.DoesNotExist:
                raise Mistake("The collection has been removed.") from None
            progress = progress_of(run)
            bar.update(task, completed=progress.share, description=run.status.capitalize())
        for problem in problems_of(run).iterator():
            self.stderr.write(printable(str(problem)))
        for what, number in progress.passed_over.items():
            self.say(f"Passed over: {number:,} × {what}.")
        size = f" The collection has {progress.words:,} words." if progress.words else ""
        self.say(f"{progress.summary}{size} {progress.seconds:.1f} s.")
        if run.status != Status.DONE:
            raise CommandError(printable(run.error) or "The run was cancelled.")
        if refused := progress.counts["refused"]:
            raise CommandError(f"{refused:,} refused, as listed above. The rest was kept.")


def count(text: str) -> int:
    """An argument that is a whole number, zero or more."""
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def printable(text: str) -> str:
    """Keep an archive's control characters from steering the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)
