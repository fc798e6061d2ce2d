"""The demo, served by ``tevo demo`` itself, and a real browser."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.browser.visitor import PASSWORD, Visitor
from tests.servers.browser import open_browser

TEVO = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
ACCOUNTS = f"""
from django.contrib.auth.models import User
User.objects.create_superuser("admin", password="{PASSWORD}")
User.objects.create_user("reader", password="{PASSWORD}")
"""


@dataclass
class Site:
    env: dict
    url: str = ""

    def tevo(self, *arguments):
        done = subprocess.run([*TEVO, *arguments], env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """It has the public collection ``sotu``, and the accounts ``admin`` and ``reader``."""
    own = {
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "TEVO_HOME": str(tmp_path_factory.mktemp("site")),
        "TEVO_DISCOVERY": "off",
        "TEVO_COSTLY_PER_MINUTE": "10000",
    }
    site = Site(os.environ | own)
    site.tevo("shell", "--command", ACCOUNTS)
    command = [*TEVO, "demo", "--port", "0"]
    with subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            ready = next(line for line in server.stdout if "The site is at" in line)
            site.url = re.search(r"http://[\d.:]+", ready)[0]
            yield site
        finally:
            server.terminate()


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")
def driver(downloads):
    driver = open_browser(downloads)
    yield driver
    driver.quit()


@pytest.fixture
def visitor(site, driver, downloads):
    """A stranger at a desktop. The test fails if it leaves an error in the console."""
    driver.set_window_size(1280, 900)
    driver.get(f"{site.url}/sign-in/")
    driver.delete_all_cookies()
    driver.console_errors.clear()
    yield Visitor(driver, site.url, downloads)
    assert driver.console_errors == []
