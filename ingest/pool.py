"""Do a run on this machine's cores, without a broker.

The processes are spawned, so this module must load before Django is set up.
"""

import gc
import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ingest.models import Run

# Each process is one of as many as there are cores; threads of its own would only contend.
ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

_MOST_DEATHS = 20
_REPORT_SECONDS = 0.5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def complete(run: "Run", workers: int, report: Callable[["Run"], None]) -> None:
    """Work until the run has ended, after finishing any runs that stand before it."""
    from core.errors import Unavailable

    os.environ.update(ONE_THREAD)
    context = multiprocessing.get_context("spawn")
    processes: list[BaseProcess] = []
    reported = -math.inf
    try:
        while run.unfinished:
            if sum(process.is_alive() for process in processes) < workers:
                if len(processes) > workers + _MOST_DEATHS:
                    raise Unavailable("The worker processes keep dying; their errors are above.")
                processes.append(context.Process(target=_work, args=[run.collection_id]))
                processes[-1].start()
                continue
            if time.monotonic() > reported + _REPORT_SECONDS:
                report(run)
                reported = time.monotonic()
            time.sleep(0.1)
            run.refresh_from_db()
    finally:
        for process in processes:
            process.kill()
            process.join()


def _work(collection_id: int) -> None:
    import django

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # Libraries leave a million objects, which the collector would otherwise walk again and again.
    gc.set_threshold(100_000)
    django.setup()
    from ingest import runs, stages

    warm = False
    while True:
        ready = runs.ready_steps().filter(run__collection_id=collection_id)
        steps = sorted(ready.values_list("pk", "stage"), key=lambda row: -stages.urgency(row[1]))
        if any(runs.run_step(pk) for pk, _ in steps[:8]):
            continue
        if not warm and (run := runs.queue(collection_id).first()) and "read" in run.planned:
            warm = True
            _load_tagger()
        else:
            time.sleep(0.02)


def _load_tagger() -> None:
    """Use the wait for a stage of one step. If this fails, the step that tags will say why."""
    from django.conf import settings

    from core.text import tagger

    with suppress(Exception):
        tagger.load(settings.TEVO_TAGGER)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
