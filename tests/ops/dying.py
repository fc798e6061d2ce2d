"""Do the waiting steps, each in a process that is killed twice before one is let finish.

The first dies as it is about to put a file in its place, and the second when its work is done but
not yet recorded. Prints the stages in which one died.
"""

import os
import signal
import sys
from dataclasses import replace

import django


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def attempt(step):
    stage = stages.STAGES[step.stage]
    if step.attempts == 0:
        sys.addaudithook(lambda event, _: event == "os.rename" and die())
    if step.attempts < 2:
        stages.STAGES[step.stage] = replace(stage, work=lambda *given: (stage.work(*given), die()))
    runs.run_step(step.pk)
    os._exit(0)


if __name__ == "__main__":
    django.setup()
    import spacy  # noqa: F401  (loaded once, for all the forks)
    from django.db import connection
    from django.utils import timezone

    import core.build  # noqa: F401
    from ingest import runs, stages
    from ingest.models import Step

    while step := runs.ready_steps().first():
        connection.close()
        if not (child := os.fork()):
            attempt(step)
        if os.waitpid(child, 0)[1]:
            print(step.stage, flush=True)
            Step.objects.filter(pk=step.pk).update(lease=timezone.now())
