"""What only a search server can do wrong."""

import base64
import inspect
import ssl
from copy import copy
from urllib.parse import parse_qs, urlsplit

import orjson
import pytest
import trustme
from django.test import override_settings
from elasticsearch import Elasticsearch

from core.errors import Unavailable
from fokas.engines import connection, elastic
from fokas.engines.elastic import Elastic
from tests.search.gateway import gateway_to
from tests.servers.running import free_port

pytestmark = pytest.mark.django_db

RECORDS = [{"id": str(n), "date": "1900", "text": f"walrus number {n}"} for n in range(5)]


@pytest.fixture(scope="module")
def engine(opensearch):
    with override_settings(TEVO_SEARCH_URL=opensearch):
        yield "elasticsearch"


@pytest.fixture
def gateway(opensearch):
    with gateway_to(opensearch) as gateway:
        yield gateway


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    for module in (connection, elastic):
        monkeypatch.setattr(module, "sleep", taken.append)
    return taken


@pytest.fixture
def spare(api, opensearch):
    """The shared collection's documents as another build, whose index is dropped afterwards."""
    build = copy(api.archive.build)
    build.corpus  # noqa: B018
    build.folder = build.folder.with_name("spare")
    yield api.archive._replace(build=build)
    Elastic(opensearch, "", "").tidy(api.collection, {api.collection.build})


def texts(archive):
    return [(version, "walrus") for version in archive.build.corpus.catalogue.version.tolist()]


def indexes(gateway, api):
    found = orjson.loads(gateway.forward("GET", f"/tevo-{api.collection.key.hex}-*/_alias")[1])
    return {name.rpartition("-")[2]: list(index["aliases"]) for name, index in found.items()}


def test_a_rebuild_swaps_the_alias_and_removal_drops_the_indexes(engine, gateway, new_api):
    api = new_api().ingest(RECORDS)
    first, alias = api.archive.collection.build, [f"tevo-{api.collection.key.hex}"]
    assert indexes(gateway, api) == {first: alias}
    second = api.rebuild().archive.collection.build
    assert indexes(gateway, api) == {first: [], second: alias}
    Elastic(gateway.url, "", "").tidy(api.collection, {second})
    assert indexes(gateway, api) == {second: alias} and api.search("walrus")["count"] == 5
    Elastic(gateway.url, "", "").tidy(api.collection, ())
    assert "Rebuild it" in api.mistake(status=503, q="walrus")


def test_a_busy_server_is_waited_for(gateway, spare, pauses):
    refusals = iter([(429, b"{}")] * 3)
    gateway.interfere = lambda _, path, body: "_bulk" in path and next(refusals, None)
    engine = Elastic(gateway.url, "", "")
    engine.index(spare, texts(spare))
    assert pauses == [0.2, 0.5, 1] and len(engine.search(spare, ["walrus"])) == 5


def test_only_the_items_that_it_was_too_busy_for_are_sent_again(gateway, spare, pauses):
    def drop_the_last(method, path, body):
        lines = body.splitlines(keepends=True)
        if "_bulk" in path and len(lines) > 2:
            answer = orjson.loads(gateway.forward(method, path, b"".join(lines[:-2]))[1])
            answer["items"].append({"index": {"status": 429, "error": {"reason": "queue full"}}})
            return 200, orjson.dumps(answer)
        return None

    gateway.interfere = drop_the_last
    engine = Elastic(gateway.url, "", "")
    engine.index(spare, texts(spare))
    assert [body.count(b"\n") for _, path, body in gateway.requests if "_bulk" in path] == [10, 2]
    assert len(pauses) == 1 and len(engine.search(spare, ["walrus"])) == 5


@pytest.mark.parametrize(
    ("block", "cause", "waits"),
    [("read_only_allow_delete", "too busy.*disk usage", 9), ("write", "refused a document", 0)],
)
def test_items_that_the_server_refuses_fail_the_build(gateway, spare, pauses, block, cause, waits):
    def close_the_index(method, path, body):
        if "_bulk" in path:
            setting = orjson.dumps({f"index.blocks.{block}": True})
            gateway.forward("PUT", path.replace("_bulk", "_settings"), setting)

    gateway.interfere = close_the_index
    with pytest.raises(Unavailable, match=cause):
        Elastic(gateway.url, "", "").index(spare, texts(spare))
    assert len(pauses) == waits


def test_an_index_that_lacks_a_document_fails_the_build(gateway, spare):
    with pytest.raises(Unavailable, match="4 of 5"):
        Elastic(gateway.url, "", "").index(spare, texts(spare)[1:])


def test_a_server_that_is_down_is_never_hidden(api, settings):
    assert api.search("walrus")["count"] == 5
    settings.TEVO_SEARCH_URL = f"http://reader:hunter2@127.0.0.1:{free_port()}"
    for route, q in [("search/", "walrus"), ("search/", "-walrus"), ("search/export.csv", "x")]:
        assert api.mistake(route, 503, q=q) == "The search server cannot be reached."


@pytest.mark.parametrize("answer", [(502, b"<h1>Bad gateway</h1>"), (200, b"<h1>Welcome</h1>")])
def test_an_answer_from_something_else_is_no_result(api, gateway, settings, answer):
    settings.TEVO_SEARCH_URL, gateway.interfere = gateway.url, lambda *_: answer
    assert "no usable answer" in api.mistake(status=503, q="walrus")


def test_a_change_of_engine_asks_for_a_rebuild(api, settings):
    settings.TEVO_SEARCH_URL = ""
    assert "tevo rebuild shared" in api.mistake(status=503, q="walrus")


def test_a_password(api, gateway, settings):
    gateway.authorization = "Basic " + base64.b64encode("reader:p@ß/word".encode()).decode()
    settings.TEVO_SEARCH_URL = gateway.url.replace("//", "//reader:p%40ß%2Fword@")
    assert api.search("number 1")["count"] == 1
    settings.TEVO_SEARCH_URL = gateway.url.replace("//", "//reader:wrong@")
    assert "credentials (401)" in api.mistake(status=503, q="number 1")


def test_an_api_key(api, gateway, settings):
    gateway.authorization = "ApiKey c2VjcmV0"
    settings.TEVO_SEARCH_URL, settings.TEVO_SEARCH_API_KEY = gateway.url, "c2VjcmV0"
    assert api.search("number 2")["count"] == 1


def test_tls_is_verified_against_the_ca_file(api, opensearch, settings, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ours.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    (tmp_path / "empty.pem").touch()
    with gateway_to(opensearch, tls) as gateway:
        settings.TEVO_SEARCH_URL = gateway.url
        for name in ("", "other.pem", "empty.pem", "missing.pem"):
            settings.TEVO_SEARCH_CA_FILE = name and str(tmp_path / name)
            assert "TEVO_SEARCH_CA_FILE" in api.mistake(status=503, q="number 3")
        assert not gateway.requests
        settings.TEVO_SEARCH_CA_FILE = str(tmp_path / "ours.pem")
        assert api.search("number 3")["count"] == 1


@pytest.mark.parametrize("url", ["127.0.0.1:1", "http://", "http://reader:12/hunter2@127.0.0.1:1"])
def test_a_malformed_address_is_explained_without_its_password(url):
    with pytest.raises(Unavailable, match="must look like") as raised:
        Elastic(url, "", "")
    assert "hunter2" not in str(raised.value)


def test_every_request_is_one_that_elasticsearchs_own_client_knows(api, gateway, spare):
    """That client is generated from Elasticsearch's specification of its API."""
    engine = Elastic(gateway.url, "", "")
    engine.index(spare, texts(spare))
    engine.tidy(api.collection, {api.collection.build})
    engine.extend(spare, api.archive, texts(spare)[:1], [texts(spare)[0][0]])
    engine.search(spare, ["walrus"])
    engine.go_live(spare)
    client = Elasticsearch(gateway.url)
    calls = {
        ("PUT", ""): client.indices.create,
        ("DELETE", ""): client.indices.delete,
        ("PUT", "_block"): client.indices.add_block,
        ("PUT", "_clone"): client.indices.clone,
        ("POST", "_bulk"): client.bulk,
        ("POST", "_refresh"): client.indices.refresh,
        ("GET", "_count"): client.count,
        ("POST", "_search"): client.search,
        ("GET", "_alias"): client.indices.get_alias,
        ("POST", "_aliases"): client.indices.update_aliases,
    }
    used = set()
    for method, address, body in gateway.requests:
        parts = urlsplit(address)
        used.add(call := (method, next((p for p in parts.path.split("/") if p[:1] == "_"), "")))
        fields = orjson.loads(body) if body and "_bulk" not in call else {}
        names = {*parse_qs(parts.query), *fields}
        assert names <= set(inspect.signature(calls[call]).parameters)
    assert used == set(calls)
