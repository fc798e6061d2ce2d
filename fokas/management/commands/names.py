from argparse import ArgumentParser
from typing import Any

from ingest.access import Archive
from ingest.commands import QueryCommand


class Command(QueryCommand):
    help = "Find a name's former and later names."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--method", help="ranker, cooccurrence, neer, corr, df or forest")
        parser.add_argument(
            "--period", action="append", metavar="YEARS", help="a known change period"
        )

    def answer(self, archive: Archive, options: dict[str, Any]) -> dict[str, Any]:
        from fokas.names import names
        from fokas.parameters import NameParameters

        return names(archive.build, **NameParameters.read(options).arguments)

    def show(self, answer: dict[str, Any]) -> None:
        self.say(answer["summary"])
        for kind in ("indirect", "direct"):
            self.say(f"\n{kind.capitalize()}:" if answer[kind] else f"\n{kind.capitalize()}: none")
            for entry in answer[kind]:
                verdict = "likely" if entry["likely"] else "weak"
                change = f"{entry['relation']} {entry['change_year'] or ''}".strip()
                self.say(f"  {entry['confidence']:.2f} {verdict:6} {entry['name']} ({change})")
