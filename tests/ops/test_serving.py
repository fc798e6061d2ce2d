"""The commands that serve, as a user starts them."""

import re

import psutil

from tests.ops.sites import Site, gone, until

HTTPS = {"X-Forwarded-Proto": "https", "Host": "archive.example.org"}


def test_the_site_serves_without_its_language_model(site):
    site.env["TEVO_ENCODER"] = str(site.folder)  # a folder with no model in it
    with site.serving() as server:
        port = server.url.rpartition(":")[2]
        assert f"Port {port} is already in use" in site.tevo("serve", "--port", port, code=1)
        listening = [one for one in psutil.Process(server.pid).net_connections() if not one.raddr]
        assert [one.laddr.ip for one in listening] == ["127.0.0.1"]
        assert server.get(re.search("/first-admin/.+", server.said())[0]).status_code == 200
        until(lambda: "The rest of the site works without it." in server.said())
        senses = "/api/collections/test/senses/?q=commerce&method="
        assert server.get(f"{senses}lists").status_code == 200
        until(lambda: "could not be fetched" in server.get(f"{senses}usage").text)
        assert server.get("/", headers={"Host": "other.example.org"}).status_code == 400
        children = psutil.Process(server.pid).children()
        server.terminate()
        assert server.wait(30) == 0
        until(lambda: gone(children))


def test_behind_a_tls_proxy(tmp_path):
    site = Site(tmp_path, TEVO_SITE_URL="https://archive.example.org", TEVO_LOG_LEVEL="debug")
    assert "no issues" in site.tevo("check", "--deploy", "--fail-level", "WARNING")
    with site.serving("--builds", 0, "--requests", 0) as server:
        plain = server.get("/sign-in/", headers={"Host": HTTPS["Host"]}, allow_redirects=False)
        assert plain.headers["Location"] == "https://archive.example.org/sign-in/"
        page = server.get("/sign-in/", headers=HTTPS, allow_redirects=False)
        assert page.status_code == 200
        assert "Strict-Transport-Security" in page.headers
        assert "Secure" in page.headers["Set-Cookie"]
        assert server.get("/health/", allow_redirects=False).json()["status"] == "degraded"
