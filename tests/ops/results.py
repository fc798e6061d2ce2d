"""Print what a site answers about its collection `test`, to be compared with another's."""

import json
from urllib.parse import quote

import django

QUESTIONS = [
    "",
    "documents/",
    "search/?q=commerce&sort=date",
    'search/?q="public debt" -war&sort=date',
    "names/?q=Great Britain",
    "senses/?q=commerce&method=lists",
    "senses/?q=peace&method=lists",
]

if __name__ == "__main__":
    django.setup()
    from django.test import Client

    client, answers = Client(SERVER_NAME="localhost"), {}
    for question in QUESTIONS:
        response = client.get(f"/api/collections/test/{quote(question, safe='/?=&')}")
        assert response.status_code == 200, (question, response.content)
        answers[question] = response.json()
    answers[""] = [answers[""][key] for key in ("documents", "words", "first_year", "last_year")]
    print(json.dumps(answers))
