"""Signing in, tokens, limits and the headers that guard every page."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from ingest import first_admin
from ingest.models import Collection

PASSWORD = "a long way to Tipperary"


@pytest.fixture
def reader(db):
    return User.objects.create_user("reader", password=PASSWORD)


def sign_in(client, password, name="reader", at="/sign-in/", **more):
    return client.post(at, {"username": name, "password": password}, **more)


@pytest.mark.parametrize("at", ["/sign-in/", "/admin/login/"])
def test_guessing_passwords_is_throttled(client, reader, at):
    assert [sign_in(client, "wrong", at=at).status_code for _ in range(6)] == [200] * 5 + [429]
    refused = sign_in(client, PASSWORD, name="READER ")
    assert refused.status_code == 429 and int(refused["Retry-After"]) > 0
    assert sign_in(client, PASSWORD, at=at, REMOTE_ADDR="127.0.0.2").status_code == 302


def test_one_address_cannot_try_name_after_name(client, reader):
    codes = [sign_in(client, "wrong", name=f"user{n}").status_code for n in range(31)]
    assert codes == [200] * 30 + [429]


def test_signing_in_rightly_is_never_throttled(client, reader):
    assert {sign_in(client, PASSWORD).status_code for _ in range(35)} == {302}


def test_signing_in_leads_to_no_other_site(client, reader):
    assert sign_in(client, PASSWORD, at="/sign-in/?next=//example.org/").url == "/"


def test_the_first_admin_link_works_once(client, db):
    link = f"/first-admin/{first_admin.offer()}/"
    assert link == f"/first-admin/{first_admin.offer()}/"
    assert client.get("/first-admin/güess/").status_code == 404
    form = {"username": "owner", "password1": "12345", "password2": "12345"}
    assert b"too short" in client.post(link, form).content
    form |= {"password1": PASSWORD, "password2": PASSWORD}
    assert client.post(link, form, follow=True).redirect_chain == [("/manage/", 302)]
    assert first_admin.offer() is None
    User.objects.all().delete()
    assert Client().post(link, form).status_code == 404


def test_a_token_opens_the_api_until_it_is_revoked(client, reader):
    def status(key):
        response = Client().get("/api/collections/", headers={"Authorization": f"Token {key}"})
        return response.status_code

    client.force_login(reader)
    old = client.post("/account/token/", follow=True).context["token"].key
    new = client.post("/account/token/", follow=True).context["token"].key
    assert (status(old), status(new)) == (401, 200)
    assert Client().get("/account/", headers={"Authorization": f"Token {new}"}).status_code == 302
    client.post("/account/token/", {"revoke": ""})
    assert status(new) == 401


def test_a_password_can_be_changed(client, reader):
    client.force_login(reader)
    new = {"new_password1": "the sweetest girl", "new_password2": "the sweetest girl"}
    assert client.post("/account/", {"old_password": "wrong"} | new).status_code == 200
    assert client.post("/account/", {"old_password": PASSWORD} | new).status_code == 302
    assert sign_in(Client(), "the sweetest girl").status_code == 302


def test_costly_requests_are_throttled_for_each_caller(client, ingest, reader, settings):
    ingest({"text": "Tea."})
    settings.TEVO_RATES = settings.TEVO_RATES | {"costly requests": (2, 60)}
    path = "/api/collections/test/search/export.csv?q=tea"
    responses = [client.get(path) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60
    client.force_login(reader)
    assert client.get(path).status_code == 200


def test_a_form_from_another_site_is_refused(admin_user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin_user)
    assert client.post("/manage/new/", {"slug": "planted"}).status_code == 403
    assert not Collection.objects.exists()


@pytest.mark.parametrize("path", ["/", "/sign-in/", "/api/collections/", "/no-such-page/"])
def test_every_answer_has_the_security_headers(client, db, path):
    response = client.get(path)
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
    assert "private" in response["Cache-Control"]
    assert response["X-Content-Type-Options"] == "nosniff"
