from argparse import ArgumentParser
from typing import Any

from ingest.access import Archive, archive_of
from ingest.commands import QueryCommand


class Command(QueryCommand):
    help = "Search a collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        self.add_scope_arguments(parser)
        parser.add_argument(
            "--also", action="append", metavar="NAME", help="as in Ceylon>Sri Lanka@1972-"
        )
        parser.add_argument(
            "--not-in", action="append", metavar="NAME", help="a longer name to leave out"
        )
        parser.add_argument("--with", action="append", metavar="SLUG", help="another collection")
        parser.add_argument(
            "--within", metavar="N", help="the most words between those joined by AND"
        )
        parser.add_argument("--sort", help="relevance, date, or --sort=-date")
        parser.add_argument("--interval", help="month, year or decade")
        parser.add_argument("--page")
        parser.add_argument("--page-size")

    def answer(self, archive: Archive, options: dict[str, Any]) -> dict[str, Any]:
        from fokas import answers
        from fokas.parameters import SearchParameters
        from fokas.search import Search

        given = SearchParameters.read(options)
        others = [
            archive_of(self.collection(slug)) for slug in given["with"] if slug != options["slug"]
        ]
        return answers.everything(Search([archive, *others], given.query), given) | {"next": None}

    def show(self, answer: dict[str, Any]) -> None:
        self.say(
            f"{answer['count']:,} documents, {answer['occurrences']:,} occurrences: {answer['read_as']}"
        )
        for hit in answer["results"]:
            star = f"  ★ {', '.join(hit['added_by'])}" if hit["added_by"] else ""
            self.say(f"\n{hit['date'] or 'undated'}  {hit['title']}  [{hit['id']}]{star}")
            for snippet in hit["snippets"][:1]:
                self.say(f"  …{' '.join(snippet['text'].split())}…")
