import pytest

from tests.search.shared import Api

RECORDS = [
    {
        "id": "pt/73 #1",
        "date": "1783",
        "title": "Experiments on Acids.",
        "text": "Solution of iron in the vitriolic acid.",
        "author": "Richard Kirwan",
        "publication": "Philosophical Transactions",
        "volume": 73,
        "page": "15-84",
        "url": "https://scans.example/73?page=15&size=large",
    },
    {
        "id": "news",
        "date": "1916-06-26",
        "title": "Will There Be War?",
        "text": "The note reached Carranza.",
        "publication": "The Daily Ardmoreite.",
        "page": 1,
    },
    {"id": "bare", "text": "An undated scrap."},
    {
        "id": "odd",
        "date": "1840s",
        "title": '=100% of {A} & B} <b>"_$#\\</b>\nER  - ',
        "text": "acid",
        "author": ["Müller, Anna", "Society of Arts and Trades"],
        "url": "javascript:alert(1)",
    },
]


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock():
        api = Api("shelf", tmp_path_factory.mktemp("records"))
        try:
            yield api.ingest(RECORDS)
        finally:
            api.remove()


@pytest.fixture
def api(built, db, client):
    built.client = client
    built.collection.refresh_from_db()
    return built
