"""Walk every address in the URL conf, so that a new route is covered without being listed here."""

import re

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.urls import URLResolver, get_resolver
from rest_framework.authtoken.models import Token

from ingest import questions
from ingest.models import Collection, Question, Run

# No request has these words, so an answer that has one took it from the closed collection.
SECRETS = ("zanzibar", "clandestine", "hushed")
TEXT = "Tea, cloves and nutmeg came from Zanzibar. The tea of Zanzibar and Ceylon was clandestine."
QUERIES = [
    "",
    "q=tea",
    "q=Ceylon&method=lists",
    "q=za&collection=closed&slug=closed",
    "q=tea&method=lists&other=closed&with=closed&collection=closed&b_collection=closed",
]


def routes(patterns=None, above=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = above + str(pattern.pattern).lstrip("^").rstrip("$")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def address(route, slug):
    values = {"slug": slug, "id": "a", "app_label": "auth"}
    number = str(Run.objects.get(collection__slug="closed").pk)

    def value(found):
        return values.get(found[1] or found[2], number)

    return "/" + re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", value, route)


def body(response):
    return response.getvalue().decode(errors="replace")


@pytest.fixture
def closed(ingest):
    ingest({"id": "a", "date": "1900", "text": "Tea from Ceylon."}, slug="open")
    records = [
        {"id": id, "date": str(year), "title": "Hushed", "text": TEXT, "author": "Hushed"}
        for id, year in zip("abcdef", range(1900, 1960, 10), strict=True)
    ]
    return ingest(*records, slug="closed", public=False, title="Hushed", note="Hushed").collection


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def with_token(user):
    return Client(headers={"Authorization": f"Token {Token.objects.create(user=user).key}"})


def test_no_address_tells_an_outsider_anything_of_a_closed_collection(closed, monkeypatch):
    monkeypatch.setattr(questions, "PATIENCE_SECONDS", 0)
    reader, outsider = User.objects.create_user("reader"), User.objects.create_user("outsider")
    closed.readers.add(reader)
    own = [route for route in routes() if "slug>" in route]
    assert len(own) > 30

    # The reader goes first: this fills every cache, and shows that the requests do reach the text.
    insider, told = signed_in(reader), set()
    for route in own:
        for query in QUERIES[:3]:
            if SECRETS[0] in body(insider.get(f"{address(route, 'closed')}?{query}")).lower():
                told.add(route)
    assert len(told) > 8
    Question.objects.all().delete()

    for client in (Client(), signed_in(outsider), with_token(outsider)):
        for route in routes():
            if route in ("sign-out/", "account/token/", "admin/logout/"):
                continue
            for slug in ("closed", "open") if route in own else ("",):
                path = address(route, slug)
                queries = QUERIES[:1] if re.match("admin|manage|api/schema", route) else QUERIES
                responses = [client.get(f"{path}?{query}") for query in queries]
                responses.append(client.post(path, {"slug": "closed", "q": "tea"}))
                for response in responses:
                    assert response.status_code < 500 or route == "health/", path
                    assert not [word for word in SECRETS if word in body(response).lower()], path
                    if slug == "closed" or route.startswith("manage/"):
                        asks_who = response.get("Location", "").startswith("/sign-in/")
                        assert asks_who or response.status_code in (401, 403, 404, 405), path
                if slug == "closed":
                    absent = client.get(address(route, "absent"))
                    assert absent.status_code == responses[0].status_code, path
    assert not Question.objects.filter(collection=closed).exists()
    assert not any(closed.key.hex in str(one.arguments) for one in Question.objects.all())
    assert (Collection.objects.count(), Run.objects.count()) == (2, 2)


def test_rights_come_from_a_name_a_group_or_being_staff_and_end_at_once(closed):
    path = "/api/collections/closed/search/?q=tea"
    named, member = User.objects.create_user("named"), User.objects.create_user("member")
    group = closed.groups.create(name="historians")
    closed.readers.add(named)
    member.groups.add(group)
    staff = User.objects.create_user("staff", is_staff=True)
    clients = [with_token(named), signed_in(member), signed_in(staff)]
    assert [client.get(path).json()["count"] for client in clients] == [6, 6, 6]
    closed.readers.clear()
    Group.objects.all().delete()
    User.objects.filter(is_staff=True).update(is_active=False)
    assert [client.get(path).status_code for client in clients] == [404, 404, 404]
