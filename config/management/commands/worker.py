import threading
from argparse import ArgumentParser
from typing import Any

from config import workers
from core.errors import Mistake
from ingest import commands, pool


class Command(commands.Command):
    help = "Do the site's builds and on-request work, beside any other workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--builds",
            type=commands.count,
            default=pool.cores(),
            metavar="N",
            help="the most processes for ingests and discovery (default: one for each core)",
        )
        parser.add_argument(
            "--requests",
            type=commands.count,
            default=1,
            metavar="N",
            help="processes for the work that readers wait for (default: 1)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from config import celery

        if not options["builds"] and not options["requests"]:
            raise Mistake("With --builds 0 and --requests 0 there is nothing to do.")
        celery.prepare()
        with workers.running(options["builds"], options["requests"]):
            self.say("The worker is waiting for work. Stop it with Ctrl-C.")
            self.stdout.flush()
            threading.Event().wait()
