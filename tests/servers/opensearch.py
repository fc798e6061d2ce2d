"""A real OpenSearch. `python -m tests.servers.opensearch` keeps one up between test runs."""

import json
import os
import shutil
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.servers.conda import install
from tests.servers.running import free_port, server_folder, serving

VERSION = "3.5"
_JAVA = "-Xms128m -Xmx512m -XX:TieredStopAtLevel=1 -Xlog:disable"


@pytest.fixture(scope="session")
def opensearch():
    """The address of a search server: that in TEST_SEARCH_URL, or else one of our own."""
    if url := os.environ.get("TEST_SEARCH_URL"):
        yield url
    else:
        with running() as (url, _):
            yield url


@contextmanager
def running(version=VERSION):
    prefix = install(f"opensearch-{version}", f"opensearch={version}", "openjdk=21")
    home, port = prefix / "libexec" / "opensearch", free_port()
    (home / "plugins").mkdir(exist_ok=True)
    url = f"http://127.0.0.1:{port}"
    with server_folder() as folder:
        config = shutil.copytree(home / "config", folder / "config")
        options = (config / "jvm.options").read_text()
        (config / "jvm.options").write_text(options.replace("logs/", f"{folder}/"))
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "path.data": str(folder / "data"),
            "path.logs": str(folder / "logs"),
            # A developer's disk is often fuller than a server's should be.
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        lines = (f"{name}: {json.dumps(value)}\n" for name, value in settings.items())
        (config / "opensearch.yml").write_text("".join(lines))
        env = {
            "OPENSEARCH_JAVA_HOME": prefix / "lib" / "jvm",
            "OPENSEARCH_JAVA_OPTS": _JAVA,
            "OPENSEARCH_PATH_CONF": config,
            "OPENSEARCH_TMPDIR": folder,
        }
        with serving([home / "bin" / "opensearch"], folder, lambda: _healthy(url), env) as process:
            yield url, process


def _healthy(url):
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/_cluster/health", timeout=10):
            return True
    except OSError:
        return False


if __name__ == "__main__":
    with running(*sys.argv[1:]) as (address, server):
        print(f"export TEST_SEARCH_URL={address}", flush=True)
        server.wait()
