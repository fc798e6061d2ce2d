import pytest
from django.contrib.auth.models import User
from django.test import Client

from ingest import questions
from ingest.models import Question
from tests.pages.archive import records
from tests.search.shared import Api


class Site:
    """A client that does a worker's share whenever it is told to ask again."""

    def __init__(self, built, user=None):
        self.built, self.client = built, Client()
        if user:
            self.client.force_login(User.objects.get_or_create(username=user)[0])

    def work(self):
        for question in Question.objects.all():
            questions.answer(question.pk)

    def get(self, url, **parameters):
        for _ in range(5):
            response = self.client.get(url, parameters)
            if not Question.objects.exists():
                return response
            self.work()
        raise AssertionError(f"{url} was never answered")

    def api(self, path, **parameters):
        response = self.get(f"/api/collections/news/{path}", **parameters)
        assert response.status_code == 200, response.content
        if response.streaming:
            return b"".join(response.streaming_content).decode("utf-8-sig")
        return response.json()

    def page(self, path, **parameters):
        response = self.get(f"/c/news/{path}", **parameters)
        assert response.status_code == 200, response.content
        return response.content.decode()

    def post(self, path, **fields):
        return self.client.post(f"/c/news/{path}", fields)


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock():
        api = Api("news", tmp_path_factory.mktemp("records"))
        try:
            yield api.ingest(list(records()))
        finally:
            api.remove()


@pytest.fixture
def stranger(built, db, monkeypatch):
    monkeypatch.setattr(questions, "PATIENCE_SECONDS", 0)
    Question.objects.all().delete()
    built.collection.refresh_from_db()
    return Site(built)


@pytest.fixture
def historian(built, stranger):
    return Site(built, "historian")
