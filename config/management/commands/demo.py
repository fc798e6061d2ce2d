from typing import Any

from django.conf import settings

from config import sotu
from config.management.commands import serve
from ingest import commands, pool, runs
from ingest.models import UNFINISHED, Collection


class Command(serve.Command):
    help = "Ingest the State of the Union addresses if they are absent, and serve the site."

    def prepare(self, options: dict[str, Any]) -> None:
        if Collection.objects.filter(slug="sotu").exclude(build="").exists():
            return
        path = settings.TEVO_HOME / "demo" / "sotu.jsonl"
        sotu.write_records(path)
        collection, _ = Collection.objects.get_or_create(slug="sotu", defaults=sotu.FIELDS)
        self.say("Ingesting the State of the Union addresses. This is done once.")
        run = collection.runs.filter(status__in=UNFINISHED).last() or runs.start(
            collection, roots=[[str(path), "sotu.jsonl"]]
        )
        commands.RunCommand().complete(run, pool.cores())
        path.unlink()
