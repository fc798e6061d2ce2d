from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ingest import backups, commands


class Command(commands.Command):
    help = "Save all that cannot be recomputed to one file, while the site goes on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as tevo-backup.jsonl.gz")

    def handle(self, *args: Any, **options: Any) -> None:
        counts = backups.write(options["file"])
        self.say(f"Saved to {options['file']}. {backups.summary(counts)}")
