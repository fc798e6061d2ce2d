from argparse import ArgumentParser
from typing import Any

from core.parameters import PRESETS
from ingest import runs
from ingest.commands import RunCommand


class Command(RunCommand):
    help = "Recompute all of a collection's derived data from the database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("slug")
        parser.add_argument("--preset", choices=list(PRESETS))

    def handle(self, *args: Any, **options: Any) -> None:
        collection = self.collection(options["slug"])
        if options["preset"]:
            collection.preset = options["preset"]
            collection.save(update_fields=["preset"])
        self.complete(runs.start(collection, rebuild=True), options["workers"])
