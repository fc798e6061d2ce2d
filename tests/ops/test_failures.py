"""Whatever fails, readers keep the last build, and running again equals a clean run."""

import subprocess
from contextlib import contextmanager

import psutil

from ingest import stages
from tests.ops.sites import Site, gone, ingesting, until

SEARCH = "/api/collections/test/search/?q=the"


def test_a_death_in_every_stage_changes_nothing(site, texts, clean):
    with site.started(*ingesting(texts[1], workers=0)) as command:
        until(lambda: len(site.runs()) == 2)
        died_in = site.python("-m", "tests.ops.dying").split()
        assert command.wait(60) == 0
        assert "10 added" in command.said()
    planned = {stage for (stage,) in site.rows("SELECT stage FROM ingest_step WHERE run_id = 2")}
    assert set(died_in) == planned >= {"find", "read", "admit", "tag", "index", "publish"}
    assert planned <= set(stages.STAGES)
    assert site.rows("SELECT count(*) FROM ingest_document") == [(20,)]
    assert site.results() == clean


def test_a_killed_command_is_resumed_by_the_next(site, texts, clean):
    with site.serving("--builds", 0, "--requests", 0) as server:
        with site.started(*ingesting(texts[1])) as command:
            until(lambda: "tag" in site.running())
            children = psutil.Process(command.pid).children()
        until(lambda: gone(children))
        done = "SELECT id, attempts, finished FROM ingest_step WHERE status = 'done'"
        before = site.rows(done)
        assert server.get(SEARCH).json()["count"] == 10
        site.ingest(texts[1])
        assert server.get(SEARCH).json()["count"] == 20
    assert set(before) < set(site.rows(done))
    assert site.runs() == ["done"] * 3
    assert site.results() == clean


def test_a_killed_worker_is_replaced(site, texts, clean):
    with (
        site.serving("--builds", 1, "--requests", 0) as server,
        site.started(*ingesting(texts[1], workers=0)) as command,
    ):
        until(lambda: "tag" in site.running())
        for child in psutil.Process(server.pid).children():
            if "spawn_main" in child.cmdline()[-2]:
                child.kill()
        assert server.get(SEARCH).json()["count"] == 10
        assert command.wait(180) == 0
        assert "A builds worker died" in server.said()
        children = psutil.Process(server.pid).children()
    until(lambda: gone(children))
    assert site.rows("SELECT stage FROM ingest_step WHERE attempts > 1") == [("tag",)]
    assert site.results() == clean


@contextmanager
def own_disk(site):
    """Put a site on a small file system, and yield a function that leaves it so many kB free.

    Where users may not mount one, a limit on the size of files has to stand in for it.
    """
    site.home.mkdir()
    mount = 'mount -t tmpfs -o size=200m none "$0" && echo mounted && cat'
    command = ["sh", "-c", 'exec unshare -rm sh -c "$0" "$1"', mount, site.home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        mounted = holder.stdout.readline()
        if mounted:
            site.prefix = ["nsenter", f"-t{holder.pid}", "-U", "-m", "--preserve-credentials"]

        def leave(room):
            if mounted:
                fill = f"cat /dev/zero > $0/filler; truncate -s -{room}K $0/filler"
                script = "rm $0/filler" if room is None else fill
                subprocess.run([*site.prefix, "sh", "-c", script, site.home], check=True)
            else:
                site.prefix = ["sh", "-c", f'ulimit -f {2 * room}; exec "$@"', "-"] if room else []

        yield leave


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, half_built, texts, clean):
    site = Site(tmp_path)
    with own_disk(site) as leave:
        subprocess.run([*site.prefix, "cp", "-a", f"{half_built.home}/.", site.home], check=True)
        with site.serving("--builds", 0, "--requests", 0) as server:
            for room in (400, 1500):
                leave(room)
                assert "The disk is full" in site.ingest(texts[1], code=1)
                assert server.get(SEARCH).json()["count"] == 10
            leave(0)
            assert server.get(SEARCH).json()["count"] == 10
            assert server.get("/api/collections/test/senses/?q=war&method=lists").ok
            leave(None)
            site.ingest(texts[1])
            assert server.get(SEARCH).json()["count"] == 20
        assert site.results() == clean
