"""Help and a search must not wait for the libraries that only builds and senses need."""

import os
import subprocess
import sys

import pytest

HEAVY = {"celery", "networkx", "onnx", "onnxruntime", "plotly", "polars", "scipy", "sklearn"}
HEAVY |= {"spacy", "sqlalchemy", "thinc", "tokenizers"}
SCRIPT = """
import atexit, sys
atexit.register(lambda: print("\\n", *sys.modules))
from config.cli import main
main()
"""


@pytest.fixture(scope="module")
def tevo(tmp_path_factory):
    """Runs a command beside a small collection, and gives its output and the modules it loaded."""
    home = tmp_path_factory.mktemp("home")
    settings = {"TEVO_HOME": str(home), "DJANGO_SETTINGS_MODULE": "config.settings"}

    def tevo(*arguments):
        command = [sys.executable, "-c", SCRIPT, *arguments]
        output = subprocess.check_output(command, env=os.environ | settings, text=True)
        said, _, modules = output.rstrip().rpartition("\n")
        return said, set(modules.split())

    (home / "one.jsonl").write_text('{"date": "1900", "text": "A long peace in Ceylon."}')
    tevo("ingest", str(home / "one.jsonl"), "--collection", "one", "--workers", "1")
    return tevo


def test_help_loads_nothing_heavy(tevo):
    said, modules = tevo("--help")
    assert "search" in said and "django" in modules
    assert not modules & {*HEAVY, "tantivy"}


def test_a_search_loads_nothing_heavy(tevo):
    said, modules = tevo("search", "one", '"long pea*"')
    assert "Ceylon" in said and "tantivy" in modules
    assert not modules & HEAVY
