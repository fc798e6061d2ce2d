"""Every test that asks for ``engine`` runs twice: on Tantivy and on a real search server."""

import pytest
from django.test import override_settings

from tests.search.shared import Api


@pytest.fixture(scope="module", params=["tantivy", "elasticsearch"])
def engine(request):
    url = request.getfixturevalue("opensearch") if request.param == "elasticsearch" else ""
    with override_settings(TEVO_SEARCH_URL=url):
        yield request.param


@pytest.fixture(scope="module")
def api(request, engine, django_db_setup, django_db_blocker, tmp_path_factory):
    """The API of one collection, built once for each engine from the module's ``RECORDS``."""
    with django_db_blocker.unblock():
        api = Api("shared", tmp_path_factory.mktemp("records"))
        try:
            api.ingest(request.module.RECORDS)
            assert api.archive.build.manifest.engine == engine
            yield api
        finally:
            api.remove()


@pytest.fixture
def new_api(db, settings, tmp_path):
    """Makes empty collections for one test."""
    made = []

    def make(slug="fresh", **fields):
        made.append((Api(slug, tmp_path, **fields), settings.TEVO_SEARCH_URL))
        return made[-1][0]

    yield make
    for api, settings.TEVO_SEARCH_URL in made:
        api.remove()
