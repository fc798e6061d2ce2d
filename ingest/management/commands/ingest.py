from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from core.errors import Mistake
from core.parameters import PRESETS
from core.readers.fields import USUAL_NAMES
from core.readers.record import Options
from ingest import runs
from ingest.commands import RunCommand, printable
from ingest.filters import listed
from ingest.models import Collection


class Command(RunCommand):
    help = "Add files, folders and archives to a collection, and build it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH")
        add("--collection", metavar="SLUG", help="made if it does not exist")
        add("--dry-run", action="store_true", help="show what would be read, and store nothing")
        add("--title", help="the collection's title")
        add("--public", action="store_true", help="let anyone who reaches the site read it")
        add("--preset", choices=list(PRESETS), help="`thesis` uses the published parameters")
        add("--no-repair", action="store_true", help="leave OCR errors and broken words unrepaired")
        add(
            "--replace", action="store_true", help="let these records replace others of the same id"
        )
        add("--encoding", default="utf-8", help="of files that do not declare theirs")
        add("--date-order", choices=["dmy", "mdy"], help="how to read a date like 03/04/1850")
        for part in USUAL_NAMES:
            add(
                f"--{part}-column",
                metavar="NAME",
                help=f"the column or field that holds the {part}",
            )

    def handle(self, *args: Any, **given: Any) -> None:
        columns = {part: given[f"{part}_column"] for part in USUAL_NAMES if given[f"{part}_column"]}
        options = Options.checked(given["encoding"], given["date_order"], columns)
        options = replace(options, follow_links=True)
        for path in given["paths"]:
            if not path.exists():
                raise Mistake(f"There is no file or folder “{path}”.")
        roots = [[str(path.resolve())] * 2 for path in given["paths"]]
        if given["dry_run"]:
            self._preview(roots, options)
            return
        if not given["collection"]:
            raise Mistake(
                "Name the collection with --collection SLUG, or look first with --dry-run."
            )
        run = runs.start(
            self._collection(given), roots=roots, options=asdict(options), replace=given["replace"]
        )
        self.complete(run, given["workers"])

    def _preview(self, roots: list[list[str]], options: Options) -> None:
        from core.readers.preview import preview

        with TemporaryDirectory() as scratch:
            found = preview(
                [(Path(path), origin) for path, origin in roots], options, Path(scratch)
            )
        for format, count in found.formats.items():
            self.say(f"Found: {count:,} × {format}.")
        for what, count in found.passed_over.items():
            self.say(f"Passed over: {count:,} × {what}.")
        for table in found.tables[:10]:
            others = f" and {table.files - 1:,} more" if table.files > 1 else ""
            mapping = ", ".join(f"{part} from “{name}”" for part, name in table.mapping.items())
            self.say(f"\nColumns of {table.file}{others}: {', '.join(table.columns)}")
            self.say(f"  Taking {mapping or 'none of them'}.")
        for record in found.records:
            self.say(f"\n{record.date or 'undated'}  {record.id}  {record.title}".rstrip())
            fields = (f"{name}: {listed(value)[:80]}" for name, value in record.metadata.items())
            self.say(f"  {'; '.join([f'from {record.file}', *fields])}")
            self.say(f"  {' '.join(record.text.split())[:160]}")
        for file, cause in found.refused:
            self.stderr.write(printable(f"{file}: {cause}"))
        self.say("\nOnly the first records were read, and nothing was stored.")
        if found.refused:
            raise CommandError(
                f"At least {len(found.refused):,} would be refused, as listed above."
            )
        if not found.formats:
            raise CommandError("There is nothing here to read.")

    def _collection(self, given: dict[str, Any]) -> Collection:
        slug = given["collection"]
        try:
            Collection._meta.get_field("slug").clean(slug, None)
        except ValidationError:
            raise Mistake(
                f"“{slug}” cannot name a collection: use up to 50 letters, digits and hyphens."
            ) from None
        changes = {name: given[name] for name in ("title", "public", "preset") if given[name]}
        changes |= {"repair": False} if given["no_repair"] else {}
        return Collection.objects.update_or_create(slug=slug, defaults=changes)[0]
