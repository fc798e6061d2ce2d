from argparse import ArgumentParser
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from ingest.access import Archive, archive_of
from ingest.commands import QueryCommand


class Command(QueryCommand):
    help = "Search a collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        self.add_scope_arguments(parser)
        for name, value, meaning in [
            ("--also", "NAME", "a name to add, as in 'Ceylon>Sri Lanka@1972-'"),
            ("--not-in", "NAME", "a longer name inside which no hit counts"),
            ("--with", "SLUG", "another collection to search too"),
            ("--compare", "QUERY", "another query for the timeline"),
        ]:
            parser.add_argument(name, action="append", metavar=value, help=meaning)
        parser.add_argument("--within", metavar="N", help="the most words among those of an AND")
        parser.add_argument("--sort", help="relevance, date, or --sort=-date")
        parser.add_argument("--interval", help="month, year or decade")
        parser.add_argument("--by", metavar="FIELD", help="a field to stack the timeline by")
        parser.add_argument("--page", metavar="N")
        parser.add_argument("--page-size", metavar="N")

    def answer(self, archive: Archive, options: dict[str, Any]) -> dict[str, Any]:
        from fokas import answers
        from fokas.parameters import SearchParameters
        from fokas.search import Search

        given, slug = SearchParameters.read(options), options["slug"]
        others = [archive_of(self.collection(other)) for other in given["with"] if other != slug]
        answer = answers.everything(Search([archive, *others], given.query), given)
        following = {name: options[name] for name in given.validated_data if name in options}
        query = urlencode(following | {"page": given["page"] + 1}, doseq=True)
        more = given.rows.stop < answer["count"]
        return answer | {"next": f"{reverse('api-search', args=[slug])}?{query}" if more else None}

    def show(self, answer: dict[str, Any]) -> None:
        counts = f"{answer['count']:,} documents, {answer['occurrences']:,} occurrences"
        self.say(f"{counts}: {answer['read_as']}")
        for pattern in answer["stands_for"]:
            self.say(f"{pattern['word']}: {', '.join(pattern['forms']) or 'no such word'}")
        for hit in answer["results"]:
            star = f"  ★ {', '.join(hit['added_by'])}" if hit["added_by"] else ""
            title = " ".join(hit["title"].split())
            self.say(f"\n{hit['date'] or 'undated'}  {title}  [{hit['id']}]{star}")
            for snippet in hit["snippets"][:1]:
                self.say(f"  …{' '.join(snippet['text'].split())}…")
        if answer["next"]:
            self.say("\nThere are more: use --page or --page-size.")
