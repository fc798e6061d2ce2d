"""Keep Celery workers running: some for readers' requests, and others for builds.

Each is a spawned process that does one task at a time, since Polars and ONNX Runtime hang after
a fork. This module must therefore load before Django is set up.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess

from ingest import pool, presence
from ingest.presence import BUILDS, REQUESTS

SWEEP_SECONDS = 0.5
# Builders hold much memory, so they are started when there is work and stopped when there is none.
IDLE_SECONDS = 15
RESTART_SECONDS = 2
TIDY_SECONDS = 60

logger = logging.getLogger(__name__)


class Crew:
    """The processes of one queue."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.processes: list[BaseProcess] = []
        self.needed_at = self.died_at = float("-inf")

    def staff(self, wanted: int) -> None:
        now = time.monotonic()
        for process in [process for process in self.processes if not process.is_alive()]:
            self.processes.remove(process)
            if process.exitcode not in (0, -signal.SIGTERM):
                self.died_at = now
                logger.warning("A %s worker died with code %s.", self.queue, process.exitcode)
        while len(self.processes) < wanted and now > self.died_at + RESTART_SECONDS:
            self.processes.append(_spawn(_consume, self.queue))
        if wanted:
            self.needed_at = now
        elif now > self.needed_at + IDLE_SECONDS:
            self.needed_at = now
            for process in self.processes:
                process.terminate()  # Celery first finishes a task that has just come in


@contextmanager
def running(builders: int, answerers: int) -> Iterator[None]:
    """Keep the workers going, and send them the work whose message was lost or lease has lapsed."""
    crews, finished = [Crew(BUILDS), Crew(REQUESTS)], threading.Event()

    def keep() -> None:
        from django.db import close_old_connections

        from config.celery import prune
        from ingest import runs, tasks

        complaint, tidied = "", time.monotonic()
        while not finished.is_set():
            try:
                for queue, most in ((BUILDS, builders), (REQUESTS, answerers)):
                    if most:
                        presence.announce(queue)
                crews[1].staff(answerers)
                close_old_connections()
                crews[0].staff(tasks.builders_needed(builders))
                tasks.send_waiting()
                prune()
                if time.monotonic() > tidied + TIDY_SECONDS:
                    tidied = time.monotonic()
                    runs.tidy_idle()
                complaint = ""
            except Exception as error:
                if complaint != str(error):
                    logger.warning("Work cannot be handed out, and waits: %s", error)
                complaint = str(error)
            finished.wait(SWEEP_SECONDS)

    if "TEVO_LOG_LEVEL" not in os.environ:  # a server tells what it does; other commands do not
        os.environ["TEVO_LOG_LEVEL"] = "INFO"
        for name in ("config", "ingest"):
            logging.getLogger(name).setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        finished.set()
        keeper.join(1)
        for process in multiprocessing.active_children():
            process.kill()
            process.join()


def _spawn(work: Callable[[str], None], argument: str) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_child, args=[work, argument])
    process.start()
    return process


def _child(work: Callable[[str], None], argument: str) -> None:
    import django

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)  # Ctrl-C is for the parent alone
    threading.Thread(target=watch, daemon=True).start()
    if argument == BUILDS:
        os.environ.update(pool.ONE_THREAD)
        if hasattr(os, "nice"):
            os.nice(10)  # readers come first
    django.setup()
    work(argument)


def _consume(queue: str) -> None:
    from config import celery

    if queue == REQUESTS:
        threading.Thread(target=_load_encoder, daemon=True).start()
    celery.consume(queue, polling_seconds=0.05 if queue == REQUESTS else 0.2)


def _load_encoder() -> None:
    """Make the first reader's answer as quick as the next one's."""
    from importlib import import_module

    from django.conf import settings

    from core.senses import encoder

    if not encoder.is_ready(settings.TEVO_ENCODER):
        _spawn(_fetch_encoder, settings.TEVO_ENCODER).join()  # converting it takes much memory
    for module in ("answer", "by_usage", "change"):
        import_module(f"core.senses.{module}")
    if encoder.is_ready(settings.TEVO_ENCODER):
        with suppress(Exception):  # whoever needs it is told the cause
            encoder.load(settings.TEVO_ENCODER)


def _fetch_encoder(name: str) -> None:
    from core.errors import Unavailable
    from core.senses import encoder

    print(f"Fetching the language model {name}. This is done once.", file=sys.stderr)
    try:
        encoder.prepare(name)
    except Unavailable as error:
        print(f"{error} The rest of the site works without it.", file=sys.stderr)
    else:
        print("The language model is ready.", file=sys.stderr)
