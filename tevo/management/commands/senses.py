from argparse import ArgumentParser
from typing import Any

from ingest.access import Archive
from ingest.commands import QueryCommand

_BARS = " ▁▂▃▄▅▆▇█"


class Command(QueryCommand):
    help = "Show a word's senses over time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        self.add_scope_arguments(parser)
        parser.add_argument("--method", help="usage (the default) or lists")
        parser.add_argument("--width", help="of a period: 10 for ten years, 6m for six months")
        parser.add_argument("--similarity", help="tahmasebi, jaccard, asenov1, asenov2 or asenov3")
        parser.add_argument("--degree", help="0 or 1")

    def answer(self, archive: Archive, options: dict[str, Any]) -> dict[str, Any]:
        from tevo import senses
        from tevo.parameters import SenseParameters

        return senses.public(senses.senses(archive, SenseParameters.read(options).arguments()))

    def show(self, answer: dict[str, Any]) -> None:
        self.say(answer["summary"])
        for path in answer["paths"]:
            bars = "".join(
                "·" if share is None else _BARS[round(share * 8)] for share in path["shares"]
            )
            self.say(f"\n{path['label']} (from {path['first_year']})")
            self.say(f"  {answer['periods'][0]['start']} |{bars}| {answer['periods'][-1]['end']}")
            self.say(f"  {', '.join(path['terms'])}")
