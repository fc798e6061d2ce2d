"""A site of its own for the benchmarks that put requests to one."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

TEVO = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


@dataclass(frozen=True)
class Site:
    url: str
    env: dict[str, str]
    log: Path

    def errors(self) -> list[str]:
        """The entries of the server's log that report a fault, each with its traceback."""
        entries = re.split(r"\n(?=\d{4}-\d\d-\d\d )", self.log.read_text())
        return [entry for entry in entries if re.match(r"\S+ \S+ (ERROR|CRITICAL)", entry)]


def session() -> requests.Session:
    made = requests.Session()
    made.trust_env = False  # no proxy
    return made


@contextmanager
def fresh_site(corpus: Path | None = None) -> Iterator[Site]:
    """Serve a new home with a corpus as the collection `corpus`, or else with the demo.

    All callers share one address here, so the limit on one caller's costly requests is lifted.
    """
    with tempfile.TemporaryDirectory() as folder:
        own = {"TEVO_HOME": folder, "TEVO_COSTLY_PER_MINUTE": "1000000", "TEVO_DISCOVERY": "off"}
        env = {k: v for k, v in os.environ.items() if not re.fullmatch("TEVO_.*_URL", k)} | own
        if corpus:
            ingest = [*TEVO, "ingest", str(corpus), "--collection", "corpus", "--public"]
            subprocess.run(ingest, env=env, check=True)
        log = Path(folder, "server.log")
        with log.open("w") as file:
            server = subprocess.Popen(
                [*TEVO, "serve" if corpus else "demo", "--port", "0"],
                env=env,
                stdout=file,
                stderr=file,
            )
        try:
            while not (found := re.search(r"site is at (http://[\d.:]+)", log.read_text())):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            yield Site(found[1], env, log)
        finally:
            server.terminate()
            server.wait()
