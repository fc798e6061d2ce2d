"""JSON: one record, a list of them, or such a list anywhere inside an API's answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeAlias

import ijson

from core.errors import Mistake
from core.readers import trove
from core.readers.fields import match_columns, recognised
from core.readers.record import LARGEST_RECORD, Options, Refusal, Row, Rows, Source, too_long

DEEPEST = 50
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

Events: TypeAlias = Iterator[tuple[str, str, Any]]


def rows(source: Source, options: Options) -> Rows:
    paths = _paths_of_records(source, options)
    with _opened(source, options) as file:
        events, number, key = _events(file), 0, ""
        for path, event, value in events:
            if path in paths and not event.startswith("end"):
                number += 1
                item = _built(event, value, events)
                file.taken = 0
                if not isinstance(item, dict):
                    yield Refusal(f"Record {number} is not a JSON object.")
                    continue
                if len(paths) > 1 and not _is_listed(path):
                    item = item if "id" in match_columns(item, options) else {"id": key} | item
                yield Row(trove.flattened(item), None, f"Record {number}: ")
            elif event == "map_key":
                key = value


def _built(event: str, value: Any, events: Events) -> Any:
    builder, depth = ijson.ObjectBuilder(), 0
    while True:
        builder.event(event, value)
        depth += _STEPS.get(event, 0)
        if not depth:
            return builder.value
        _, event, value = next(events)


def _paths_of_records(source: Source, options: Options) -> set[str]:
    """Where the objects with a text are; or failing any, those with the most usual names.

    Where some are in lists, a lone one beside them is a note about the file.
    """
    paths: set[str] = set()
    best = 0, "item"
    with _opened(source, options) as file:
        try:
            for path, names in _objects(file):
                if "text" not in match_columns(names, options):
                    merit = sum(recognised(name, options) for name in names) + (path == "item")
                    best = max(best, (merit, path), key=lambda choice: choice[0])
                elif path in ("", "item"):
                    return {path}
                else:
                    paths.add(path)
        except (ijson.JSONError, EOFError):
            pass  # the reading will come to it, after the records that are whole
    outermost = {path for path in paths if not _is_inside(path, paths)}
    return set(filter(_is_listed, outermost)) or outermost or {best[1]}


def _objects(file: "_Utf8") -> Iterator[tuple[str, list[str]]]:
    """Each object's path, with the names of those fields that hold no further objects."""
    names: list[list[str]] = []
    for path, event, value in _events(file):
        if event == "map_key":
            names[-1].append(value)
        elif event == "start_map":
            if names:
                names[-1][-1] = ""
            names.append([])
        elif event == "end_map":
            file.taken = 0
            yield path, names.pop()


def _is_listed(path: str) -> bool:
    return path.endswith(".item")


def _is_inside(path: str, paths: set[str]) -> bool:
    return any(path[:at] in paths for at, letter in enumerate(path) if letter == ".")


def _events(file: "_Utf8") -> Events:
    depth = 0
    for event in ijson.parse(file, multiple_values=True, use_float=True):
        depth += _STEPS.get(event[1], 0)
        if depth > DEEPEST:
            raise Mistake(f"Its JSON is nested more than {DEEPEST} deep.")
        yield event


class _Utf8:
    """Text as the bytes that the parser wants, with a count of those taken for one record."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.taken = text, 0

    def read(self, size: int) -> bytes:
        # The parser scans an unfinished string afresh with each block, so blocks grow with it.
        block = self.text.read(size and max(size, self.taken // 8))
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
            near = f" Near: {' '.join(lines[1].split())}" if len(lines) > 1 else ""
            raise Mistake(f"This is not valid JSON: {lines[0].rstrip('.')}.{near}") from None
