"""PostgreSQL, Valkey and OpenSearch together."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.ops.sites import Site, until
from tests.servers import valkey
from tests.servers.relay import Relay
from tests.servers.running import free_port

API = "/api/collections/test/"
SEARCH = f"{API}search/?q=the"


class Service:
    def __init__(self, running):
        self.running, self.stack = running, ExitStack()
        self.start()

    def start(self):
        self.stack.enter_context(self.running())

    def stop(self):
        self.stack.close()


@pytest.fixture(scope="module")
def library(tmp_path_factory, new_database, opensearch, texts):
    """A site and two workers, which have ingested both files."""
    broker_port, search_port = free_port(), free_port()
    site = Site(
        tmp_path_factory.mktemp("library"),
        TEVO_DATABASE_URL=new_database(),
        TEVO_BROKER_URL=f"redis://127.0.0.1:{broker_port}/0",
        TEVO_SEARCH_URL=f"http://127.0.0.1:{search_port}",
    )
    with ExitStack() as stack:
        site.broker = Service(lambda: valkey.running(broker_port))
        stack.callback(site.broker.stop)
        site.search = Relay(search_port, opensearch)
        stack.callback(site.search.stop)
        site.server = stack.enter_context(site.serving("--builds", 0, "--requests", 1))
        site.workers = [
            stack.enter_context(site.started("worker", "--builds", 1, "--requests", 0))
            for _ in range(2)
        ]
        site.ingest(*texts, workers=0)
        yield site
        site.tevo("remove", "test", "--yes")


def health(library):
    return library.server.get("/health/").json()


def answered(library, path):
    return until(lambda: (response := library.server.get(path)).status_code != 202 and [response])[
        0
    ]


def test_two_workers_share_an_ingest_and_equal_one_machine(library, clean):
    shares = [worker.said().count(" of Run 1 took ") for worker in library.workers]
    assert min(shares) > 0
    assert [(sum(shares),)] == library.rows("SELECT count(*) FROM ingest_step WHERE run_id = 1")
    assert library.results() == clean
    assert health(library)["status"] == "ok"


def test_many_requests_for_one_word_compute_it_once(library):
    path = f"{API}senses/?q=public&method=usage"
    with ThreadPoolExecutor(10) as threads:
        answers = list(threads.map(lambda _: answered(library, path).json(), range(10)))
    assert answers[0]["paths"]
    assert answers == answers[:1] * 10
    assert until(lambda: library.server.said().count("senses_of) took")) == 1


def test_work_waits_for_a_broker_that_is_down(library, clean):
    path = f"{API}senses/?q=state&method=usage"
    with library.started("rebuild", "test", "--workers", 0) as command:
        until(library.running)
        library.broker.stop()
        until(lambda: not health(library)["checks"]["broker"])
        assert health(library)["status"] == "degraded"
        assert library.server.get(SEARCH).json()["count"] == 20
        assert library.server.get(path).status_code == 202
        until(lambda: "broker is not taking work" in command.said())
        library.broker.start()
        assert command.wait(180) == 0
    assert answered(library, path).json()["paths"]
    assert library.results() == clean


def test_a_run_says_that_the_search_server_is_down(library, clean):
    library.search.cut_at = b"/_bulk"
    said = library.tevo("rebuild", "test", "--workers", 0, code=1)
    assert "Indexing failed. The search server cannot be reached" in said
    assert library.runs()[-1] == "failed"
    assert library.server.get(f"{API}documents/").json()["count"] == 20
    assert library.server.get(f"{API}senses/?q=war&method=lists").status_code == 200
    refused = library.server.get(f"{API}search/?q=treaty")
    assert refused.status_code == 503 and "search server" in refused.json()["detail"]
    until(lambda: health(library)["status"] == "down")
    library.search.start()
    assert library.server.get(SEARCH).json()["count"] == 20
    library.tevo("rebuild", "test", "--workers", 0)
    assert library.results() == clean
