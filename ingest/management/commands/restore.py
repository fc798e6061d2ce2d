import uuid
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction

from ingest import backups, runs
from ingest.commands import RunCommand
from ingest.models import Collection


class Command(RunCommand):
    help = "Fill a new site from a backup, and rebuild its collections."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, help="made by `tevo backup`")

    def handle(self, *args: Any, **options: Any) -> None:
        self.say(f"Restored. {backups.summary(backups.restore(options['file']))}")
        rebuilds = []
        with transaction.atomic():
            for collection in Collection.objects.all():
                # A key of its own keeps this site's folders and indexes apart from the old site's.
                collection.key, collection.build = uuid.uuid4(), ""
                collection.save()
                runs.abandon(collection, "The backup was made before this run had ended.")
                if collection.documents.exists():
                    rebuilds.append(runs.start(collection, rebuild=True))
        failed = []
        for run in rebuilds:
            self.say(f"Rebuilding “{run.collection.slug}”.")
            try:
                self.complete(run, options["workers"])
            except CommandError as error:
                failed.append(
                    f"{error} Its documents are safe: run `tevo rebuild {run.collection.slug}`."
                )
        if failed:
            raise CommandError("\n".join(failed))
