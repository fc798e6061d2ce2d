import shutil

import pytest

from config import sotu
from tests.ops.sites import Site
from tests.servers import postgresql


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    """Two files of early State of the Union addresses."""
    folder = tmp_path_factory.mktemp("texts")
    sotu.write_records(folder / "all")
    lines = (folder / "all").read_bytes().splitlines(keepends=True)
    files = {folder / "first.jsonl": lines[0:20:2], folder / "second.jsonl": lines[1:20:2]}
    for path, own in files.items():
        path.write_bytes(b"".join(own))
    return list(files)


@pytest.fixture(scope="session")
def half_built(tmp_path_factory, texts):
    site = Site(tmp_path_factory.mktemp("half"))
    site.ingest(texts[0])
    return site


@pytest.fixture(scope="session")
def clean(tmp_path_factory, texts):
    """The results of one process that was left in peace with both files."""
    site = Site(tmp_path_factory.mktemp("clean"))
    site.ingest(*texts)
    results = site.results()
    assert results["search/?q=commerce&sort=date"]["count"] > 10
    assert results["senses/?q=commerce&method=lists"]["paths"]
    return results


@pytest.fixture
def site(tmp_path, half_built):
    """A site that has ingested the first file."""
    site = Site(tmp_path / "site")
    shutil.copytree(half_built.home, site.home)
    return site


@pytest.fixture(scope="session")
def new_database():
    with postgresql.running() as new_database:
        yield new_database
