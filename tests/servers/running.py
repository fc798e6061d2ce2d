"""Run a server on loopback for the length of a test session."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.servers.conda import AS_ROOT

# OpenSearch and PostgreSQL refuse to run as root.
_NOBODY = 65534
_USER = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if AS_ROOT else {}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def server_folder():
    """An empty folder for a server's data. pytest's own folders are closed to other users."""
    folder = Path(tempfile.mkdtemp(prefix="tevo-server-", dir="/tmp" if AS_ROOT else None))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def run(command, folder, env=None):
    """Run a set-up command, such as ``initdb``, as the servers' user."""
    with _start(command, folder, env) as process:
        if process.wait():
            raise RuntimeError(f"{command[0]} failed:\n{_log(folder)}")


@contextmanager
def serving(command, folder, ready, env=None, patience=300):
    """Start a server in its folder, wait until ``ready()`` is true, and stop it afterwards."""
    with _start(command, folder, env) as process:
        try:
            deadline = time.monotonic() + patience
            while not ready():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start:\n{_log(folder)}")
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()


def _start(command, folder, env):
    with (folder / "server.log").open("ab") as log:
        for path in [folder, *folder.rglob("*")] if AS_ROOT else []:
            os.chown(path, _NOBODY, _NOBODY, follow_symlinks=False)
        return subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            env={"PATH": os.defpath, "HOME": folder, "LC_ALL": "C"} | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **_USER,
        )


def _log(folder):
    return (folder / "server.log").read_text(errors="replace")[-4000:]
