"""Run ``tevo`` as a user would, and watch all of its processes."""

import math
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from benchmarks.tables import note
from core.build import Build

# One caller asks far more than a reader may, and discovery would take a core meanwhile.
_SETTINGS = {"TEVO_COSTLY_PER_MINUTE": "1000000", "TEVO_DISCOVERY": "off"}
# Nothing is put in the servers of a real site.
_SETTINGS |= {f"TEVO_{name}_URL": "" for name in ("DATABASE", "BROKER", "SEARCH", "SITE")}
_PATIENCE_SECONDS = 120


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    memory: int  # the peak of the resident bytes of all its processes together


class Home(NamedTuple):
    """A data folder with one collection in it."""

    folder: Path
    slug: str

    def run(self, *arguments: object) -> Cost:
        with tempfile.TemporaryFile("w+") as output:
            began, peak = time.perf_counter(), [0]
            process = self._start(arguments, output)
            threading.Thread(target=_watch, args=[process.pid, peak], daemon=True).start()
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - began, status
            if status:
                output.seek(0)
                raise RuntimeError(f"tevo {arguments} failed:\n{output.read()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, peak[0])

    def ingest(self, path: Path, *options: object) -> Cost:
        return self.run("ingest", path, "--collection", self.slug, "--public", *options)

    @contextmanager
    def serving(self, command: str = "serve") -> Iterator["Site"]:
        with self._start([command, "--port", 0, "--builds", 0], subprocess.PIPE) as process:
            try:
                assert process.stdout
                said = []
                for line in process.stdout:
                    if address := re.search(r"The site is at http://([\d.:]+)", line):
                        threading.Thread(target=process.stdout.read, daemon=True).start()
                        yield Site(address[1])
                        return
                    said.append(line)
                raise RuntimeError(f"tevo {command} failed:\n{''.join(said)}")
            finally:
                process.terminate()

    @property
    def build(self) -> Build:
        with closing(sqlite3.connect(self.folder / "tevo.sqlite3")) as database:
            query = "SELECT key, build FROM ingest_collection WHERE slug = ?"
            key, build = database.execute(query, [self.slug]).fetchone()
        return Build(self.folder / "collections" / key / "builds" / build)

    def _start(self, arguments: Sequence[object], output: IO[str] | int) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, "-c", "from config.cli import main; main()", *map(str, arguments)],
            env=os.environ | _SETTINGS | {"TEVO_HOME": str(self.folder)},
            stdout=output,
            stderr=subprocess.STDOUT,
            text=True,
        )


class Site(NamedTuple):
    address: str

    def time(self, path: str) -> float:
        """The seconds until the whole answer is read, asking again while it is being made.

        A page that says so is asked for as its own script would ask. A failure is NaN.
        """
        began, headers = time.perf_counter(), dict[str, str]()
        waiting = re.compile(rf'class="waiting"[^>]* hx-get="{re.escape(path.partition("?")[0])}\?')
        while time.perf_counter() - began < _PATIENCE_SECONDS:
            with closing(HTTPConnection(self.address, timeout=_PATIENCE_SECONDS)) as connection:
                connection.request("GET", path, headers=headers)
                response = connection.getresponse()
                body = response.read()
            seconds = time.perf_counter() - began
            if response.status not in (200, 202):
                break
            if waiting.search(body.decode()):
                headers["HX-Request"] = "true"
            elif response.status == 200:
                return seconds
            time.sleep(0.05)
        note(f"{path} gave {response.status}: {body[:300]!r}")
        return math.nan


def disk_used(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _watch(pid: int, peak: list[int]) -> None:
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        while root.is_running():
            resident = 0
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    resident += process.memory_info().rss
            peak[0] = max(peak[0], resident)
            time.sleep(0.1)
