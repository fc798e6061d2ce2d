"""Answers that take a while: worked out once, and kept with the build they came from."""

import hashlib
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import orjson
from django.utils.module_loading import import_string

from core.errors import Unavailable
from core.storage import write_whole
from ingest import leases
from ingest.models import Collection, Question, Status

if TYPE_CHECKING:
    from core.build import Build

# A function of a build and JSON keyword arguments, which returns JSON.
Function: TypeAlias = Callable[..., Any]

# How long a request waits for a worker before it tells the caller to ask again.
PATIENCE_SECONDS = 2.5

_VERSION = version("tevo-fokas")


class NotYet(Exception):
    """The answer is being worked out. The message says what is happening."""


def remembered(build: "Build", function: Function, **arguments: Any) -> Any:
    """The answer, worked out in this process if it is not yet known."""
    path = _path(build, function, arguments)
    if not path.exists():
        answer = function(build, **arguments)
        write_whole(path, orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY))
    return orjson.loads(path.read_bytes())


def known(build: "Build", function: Function, **arguments: Any) -> bool:
    return _path(build, function, arguments).exists()


def asked(collection: Collection, build: "Build", function: Function, **arguments: Any) -> Any:
    """The answer, from a worker. However many ask at once, it is worked out once."""
    from ingest.tasks import dispatch

    path = _path(build, function, arguments)
    if not path.exists():
        fields = {"collection": collection, "build": build.folder.name, "arguments": arguments}
        fields["function"] = _name(function)
        question, new = Question.objects.get_or_create(key=path.stem, defaults=fields)
        if new:
            dispatch()
        _wait(question, path, PATIENCE_SECONDS if new else 0.3)
    return orjson.loads(path.read_bytes())


def answer(pk: int) -> None:
    """Work out a question's answer, unless another process has it."""
    from core.build import open_build

    question = leases.claim(Question.objects.select_related("collection"), pk)
    if question is None:
        return
    try:
        with leases.renewing(question):
            build = open_build(question.collection.folder / "builds" / question.build)
            remembered(build, import_string(question.function), **question.arguments)
    except Exception as error:
        cause = leases.explain(question, error)
        leases.still_held(question).update(status=Status.FAILED, error=cause)
    else:
        question.delete()


def _wait(question: Question, path: Path, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while question.status != Status.FAILED and time.monotonic() < deadline:
        if path.exists():
            return
        time.sleep(0.02)
    if question.status == Status.FAILED:
        # The failure is told once, and the next request tries again.
        question.delete()
        raise Unavailable(question.error)
    waiting = Question.objects.filter(pk=question.pk, status=Status.WAITING).exists()
    raise NotYet("Waiting for a worker." if waiting else "Reading the passages.")


def _name(function: Function) -> str:
    return f"{function.__module__}.{function.__name__}"


def _path(build: "Build", function: Function, arguments: dict[str, Any]) -> Path:
    question = [_VERSION, build.folder.name, _name(function), arguments]
    key = hashlib.sha256(orjson.dumps(question, option=orjson.OPT_SORT_KEYS)).hexdigest()
    return build.folder / "answers" / f"{key}.json"
