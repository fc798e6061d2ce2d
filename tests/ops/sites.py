"""A whole installation, driven from outside through its commands and its port."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import psycopg
import requests

ROOT = Path(__file__).parents[2]


def until(condition, patience=180):
    """The condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not come about."
        time.sleep(0.05)
    return value


def gone(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


class Site:
    def __init__(self, folder, **settings):
        self.folder, self.home = folder, folder / "home"
        folder.mkdir(exist_ok=True)
        self.prefix = []
        own = {
            name: value for name, value in os.environ.items() if name != "TEVO_COSTLY_PER_MINUTE"
        }
        self.env = own | {
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "PYTHONPATH": str(ROOT),
            "TEVO_HOME": str(self.home),
            "TEVO_LEASE_SECONDS": "3",
            "TEVO_DISCOVERY": "off",
            **settings,
        }

    def python(self, *arguments, code=0, **options):
        command = [*self.prefix, sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=600, **options
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout if code == 0 else done.stderr

    def tevo(self, *arguments, **options):
        """What a command printed: its errors, if it is to fail."""
        return self.python(ROOT / "manage.py", *arguments, **options)

    def ingest(self, *paths, workers=1, **options):
        return self.tevo(*ingesting(*paths, workers=workers), **options)

    @contextmanager
    def started(self, *arguments):
        """A command in the background. Its ``said()`` is all that it has printed."""
        log = self.folder / f"{arguments[0]}-{time.monotonic_ns()}.log"
        command = [*self.prefix, sys.executable, ROOT / "manage.py", *map(str, arguments)]
        with log.open("w") as file:
            process = subprocess.Popen(command, env=self.env, stdout=file, stderr=file)
        process.said = log.read_text
        try:
            yield process
        finally:
            process.kill()
            process.wait()
            print(log.name, log.read_text(), sep="\n")

    @contextmanager
    def serving(self, *arguments, command="serve"):
        """The site's process, whose ``get(path)`` asks it for a page."""
        with self.started(command, "--port", 0, *arguments) as process:
            until(lambda: "The site is at" in process.said() or process.poll() is not None)
            process.url = re.search(r"http://127\.0\.0\.1:\d+", process.said())[0]
            with requests.Session() as session:
                session.trust_env = False
                process.get = lambda path, **more: session.get(
                    process.url + path, timeout=60, **more
                )
                yield process

    def rows(self, query):
        url = self.env.get("TEVO_DATABASE_URL")
        database = psycopg.connect(url) if url else sqlite3.connect(self.home / "tevo.sqlite3")
        with closing(database):
            return database.execute(query).fetchall()

    def runs(self):
        return [status for (status,) in self.rows("SELECT status FROM ingest_run ORDER BY id")]

    def running(self):
        """The stages that some process is at."""
        query = "SELECT stage FROM ingest_step WHERE status = 'running'"
        return {stage for (stage,) in self.rows(query)}

    def results(self):
        return json.loads(self.python("-m", "tests.ops.results"))


def ingesting(*paths, workers=1):
    return ["ingest", *paths, "--collection", "test", "--public", "--workers", workers]
