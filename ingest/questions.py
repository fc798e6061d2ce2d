"""Answers that take a while: worked out once, and kept with the build they came from."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import orjson
from django.conf import settings
from django.dispatch import receiver
from django.utils.module_loading import import_string

from core.errors import Unavailable
from core.storage import write_whole
from ingest import housekeeping, leases
from ingest.access import Archive
from ingest.models import Collection, Question, Status

if TYPE_CHECKING:
    from core.build import Build

# A function of a build and JSON keyword arguments, which returns JSON.
Function: TypeAlias = Callable[..., Any]

# How long a request waits for a worker before it tells the caller to ask again.
PATIENCE_SECONDS = 2.5

MOST_KEPT = 5000

_AFTER_EACH_BUILD: list[tuple[Function | str, Callable[[], dict[str, Any]]]] = []
_WAITERS = threading.Semaphore(4)
_VERSION = version("tevo-fokas")

logger = logging.getLogger(__name__)


class NotYet(Exception):
    """The answer is being worked out. The message says what is happening."""


def remembered(build: "Build", function: Function, **arguments: Any) -> Any:
    """The answer, worked out in this process if it is not yet known."""
    path = _path(build, function, arguments)
    with suppress(FileNotFoundError):
        return orjson.loads(path.read_bytes())
    content = orjson.dumps(function(build, **arguments), option=orjson.OPT_SERIALIZE_NUMPY)
    # An answer that cannot be kept, on a full disk say, is an answer all the same.
    with suppress(OSError):
        write_whole(path, content)
        if path.name.startswith("00"):
            _prune(path.parent)
    return orjson.loads(content)


def known(build: "Build", function: Function | str, **arguments: Any) -> bool:
    return _path(build, function, arguments).exists()


def asked(
    archive: Archive,
    charge: Callable[[], None],
    patient: bool,
    function: Function,
    **arguments: Any,
) -> Any:
    """The answer, from a worker. However many ask, it is worked out and charged for once."""
    from ingest.tasks import dispatch

    path = _path(archive.build, function, arguments)
    if not path.exists():
        question = Question.objects.filter(key=path.stem).first()
        if question is None:
            charge()
            question = _put(archive, function, arguments, background=False)
            dispatch()
        _wait(question, path, PATIENCE_SECONDS if patient else 0.1)
    return orjson.loads(path.read_bytes())


def in_background(archive: Archive, function: Function, **arguments: Any) -> Any:
    """The answer to work of minutes, which a worker does once for each build, between ingests."""
    path = _path(archive.build, function, arguments)
    if not path.exists():
        _wait(_put(archive, function, arguments, background=True), path, 0)
    return orjson.loads(path.read_bytes())


def after_each_build(
    function: Function | str, arguments: Callable[[], dict[str, Any]] = dict
) -> None:
    """Have ``in_background``'s work begun whenever a build goes live, before anyone asks.

    ``function`` may be named by its dotted path, so that registering it loads nothing.
    """
    _AFTER_EACH_BUILD.append((function, arguments))


@receiver(housekeeping.went_live)
def _begin_background_work(collection: Collection, build: "Build", **_: Any) -> None:
    earlier = Question.objects.filter(collection=collection).exclude(build=build.folder.name)
    earlier.filter(background=True).delete()
    for function, arguments in _AFTER_EACH_BUILD if settings.TEVO_DISCOVERY else []:
        if not known(build, function, **arguments()):
            _put(Archive(collection, build), function, arguments(), background=True)


def _put(
    archive: Archive, function: Function | str, arguments: dict[str, Any], background: bool
) -> Question:
    fields = {
        "collection": archive.collection,
        "build": archive.build.folder.name,
        "function": _name(function),
        "arguments": arguments,
        "background": background,
    }
    key = _path(archive.build, function, arguments).stem
    return Question.objects.get_or_create(key=key, defaults=fields)[0]


def answer(pk: int) -> None:
    """Work out a question's answer, unless another process has it."""
    from core.build import open_build

    question = leases.claim(Question.objects.select_related("collection"), pk)
    if question is None:
        return
    started = time.monotonic()
    try:
        with leases.renewing(question):
            build = open_build(question.collection.folder / "builds" / question.build)
            function = import_string(question.function)
            remembered(build, function, **question.arguments)
            if not known(build, function, **question.arguments):
                raise Unavailable("The answer could not be saved. The disk may be full.")
    except Exception as error:
        if leases.still_held(question).exists():
            cause = leases.explain(question, error)
            leases.still_held(question).update(status=Status.FAILED, error=cause)
    else:
        logger.info("%s took %.1f s", question, time.monotonic() - started)
        question.delete()
    housekeeping.drop_if_removed(question.collection)


def _wait(question: Question, path: Path, seconds: float) -> None:
    """Wait a little for the answer. Only a few requests may, or they would take all threads."""
    if _WAITERS.acquire(blocking=False):
        deadline = time.monotonic() + seconds
        while (
            question.status != Status.FAILED and time.monotonic() < deadline and not path.exists()
        ):
            time.sleep(0.02)
        _WAITERS.release()
    now = Question.objects.filter(pk=question.pk).first()
    if path.exists():
        return
    if now and now.status == Status.FAILED:
        # The failure is told once, and the next request tries again.
        now.delete()
        raise Unavailable(now.error)
    waiting = now and now.status == Status.WAITING
    if question.background:
        raise NotYet(
            "This is worked out once for the whole collection, which can take some minutes. "
            + ("It is waiting its turn." if waiting else "It is under way.")
        )
    raise NotYet("Waiting for a worker." if waiting else "Reading the passages.")


def _prune(folder: Path) -> None:
    answers = sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
    for path in answers[:-MOST_KEPT]:
        path.unlink(missing_ok=True)


def _name(function: Function | str) -> str:
    return function if isinstance(function, str) else f"{function.__module__}.{function.__name__}"


def _path(build: "Build", function: Function | str, arguments: dict[str, Any]) -> Path:
    question = [_VERSION, build.folder.name, _name(function), arguments]
    key = hashlib.sha256(orjson.dumps(question, option=orjson.OPT_SORT_KEYS)).hexdigest()
    return build.folder / "answers" / f"{key}.json"
