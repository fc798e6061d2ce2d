import sys
from argparse import ArgumentParser
from typing import Any

from core.errors import Mistake
from ingest import commands, housekeeping
from ingest.models import Document


class Command(commands.Command):
    help = "Delete a collection, its documents and everything derived from them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")

    def handle(self, *args: Any, **options: Any) -> None:
        collection = self.collection(options["slug"])
        if not options["yes"]:
            count = collection.documents.filter(state=Document.State.LIVE).count()
            self.stdout.write(
                f"Delete “{collection.slug}” and its {count:,} documents? [y/N] ", ending=""
            )
            self.stdout.flush()
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise Mistake("Nothing was deleted. Answer yes, or give --yes.")
        housekeeping.remove(collection)
        self.say(f"Deleted “{collection.slug}”.")
