import pkgutil
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from config import evaluations
from ingest import commands


class Command(commands.Command):
    help = "Score the methods against gold data, and train the name ranker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        subcommands = parser.add_subparsers(required=True, metavar="WHAT")
        for module in pkgutil.iter_modules(evaluations.__path__):
            import_module(f"{evaluations.__name__}.{module.name}").add_to(subcommands)

    def handle(self, *args: Any, **options: Any) -> None:
        options["run"](self, options)
