"""JSON: one record, a list of them, or such a list anywhere inside an API's answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import ijson

from core.errors import Mistake
from core.readers import trove
from core.readers.fields import match_columns, recognised
from core.readers.record import LARGEST_RECORD, Options, Refusal, Row, Rows, Source, too_long

DEEPEST = 50
_EVENTS_SEARCHED = 200_000


def rows(source: Source, options: Options) -> Rows:
    prefix, keyed = _place_of_records(source, options)
    with _opened(source, options) as file:
        events = _bounded(ijson.parse(file, multiple_values=True, use_float=True))
        if keyed:
            pairs = ijson.kvitems(events, prefix)
            items = ({"id": key} | item for key, item in pairs if isinstance(item, dict))
        else:
            items = ijson.items(events, prefix)
        for number, item in enumerate(items, 1):
            file.taken = 0
            if isinstance(item, dict):
                yield Row(trove.flattened(item), None, f"Record {number}: ")
            else:
                yield Refusal(f"Record {number} is not a JSON object.")


def _place_of_records(source: Source, options: Options) -> tuple[str, bool]:
    """The path of the outermost objects with a text, or failing that, with the most usual names.

    The flag says that they are the values of the object at that path, keyed by id.
    """
    names: dict[tuple[str, bool], dict[str, None]] = {}
    # For each open array or object: its path, and its place as a record if it is an object.
    inside: list[tuple[str, tuple[str, bool] | None]] = []
    key = ""

    def has_text(place: tuple[str, bool]) -> bool:
        return "text" in match_columns(names[place], options)

    with _opened(source, options) as file:
        events = _bounded(ijson.parse(file, multiple_values=True, use_float=True))
        try:
            for path, event, value in islice(events, _EVENTS_SEARCHED):
                if event == "map_key":
                    key = value
                elif event.startswith("end"):
                    inside.pop()
                    if file.taken > 1 << 20 and any(map(has_text, names)):
                        break
                elif event == "start_map":
                    keyed = len(inside) == 1 and inside[0][1] is not None
                    inside.append((path, ("", True) if keyed else (path, False)))
                elif event == "start_array":
                    inside.append((path, None))
                elif inside and (place := inside[-1][1] or (inside[-2:][0][1])):
                    names.setdefault(place, {})[key] = None
        except (ijson.JSONError, EOFError):
            if not names:
                raise

    def merit(place: tuple[str, bool]) -> tuple[int, int]:
        if has_text(place):
            return 1, -len(place[0]) - place[1]
        return 0, sum(recognised(name, options) for name in names[place])

    return max(names, key=merit, default=("item", False))


def _bounded(events: Iterator[tuple[str, str, Any]]) -> Iterator[tuple[str, str, Any]]:
    depth = 0
    for event in events:
        depth += event[1].startswith("start") - event[1].startswith("end")
        if depth > DEEPEST:
            raise Mistake(f"Its JSON is nested more than {DEEPEST} deep.")
        yield event


class _Utf8:
    """Text as the bytes that the parser wants, with a count of those taken for one record."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.taken = text, 0

    def read(self, size: int) -> bytes:
        block = self.text.read(size)
        self.taken += len(block)
        if self.taken > LARGEST_RECORD:
            raise Mistake(too_long("A record"))
        return block.encode()


@contextmanager
def _opened(source: Source, options: Options) -> Iterator[_Utf8]:
    with source.open_text(options) as text:
        try:
            yield _Utf8(text)
        except ijson.JSONError as error:
            told = error.args[0]
            lines = (told.decode(errors="replace") if isinstance(told, bytes) else told).split("\n")
            if "premature EOF" in lines[0]:
                raise EOFError from None
            near = f" Near: {lines[1].strip()}" if len(lines) > 1 else ""
            raise Mistake(f"This is not valid JSON: {lines[0].rstrip('.')}.{near}") from None
