"""A collection that tests fill through the real stages and question through the API."""

import csv
import io

import orjson
from django.test import Client

from ingest import housekeeping, runs
from ingest.access import archive_of
from ingest.models import Collection


class Api:
    def __init__(self, slug, folder, public=True):
        self.collection = Collection.objects.create(slug=slug, public=public)
        self.file = folder / f"{slug}.jsonl"
        self.client = Client()

    @property
    def archive(self):
        self.collection.refresh_from_db()
        return archive_of(self.collection)

    def ingest(self, records):
        self.file.write_bytes(b"\n".join(map(orjson.dumps, records)))
        return self._run(roots=[[str(self.file)] * 2])

    def rebuild(self):
        return self._run(rebuild=True)

    def remove(self):
        housekeeping.remove(self.collection)

    def request(self, route, **parameters):
        parameters = {name.rstrip("_"): value for name, value in parameters.items()}
        return self.client.get(f"/api/collections/{self.collection.slug}/{route}", parameters)

    def get(self, route, **parameters):
        response = self.request(route, **parameters)
        assert response.status_code == 200, response.content
        return response.json()

    def search(self, q, **parameters):
        return self.get("search/", q=q, **parameters)

    def ids(self, q, **parameters):
        return {hit["id"] for hit in self.search(q, page_size=1000, **parameters)["results"]}

    def mistake(self, route="search/", status=400, **parameters):
        response = self.request(route, **parameters)
        assert response.status_code == status, response.content
        return response.json()["detail"]

    def download(self, route, **parameters):
        response = self.request(route, **parameters)
        assert response.status_code == 200 and response.streaming
        return response.getvalue()

    def rows(self, route="search/export.csv", **parameters):
        content = self.download(route, **parameters)
        if route.endswith(".jsonl"):
            return list(map(orjson.loads, content.splitlines()))
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))

    def _run(self, **fields):
        self.collection.refresh_from_db()
        run = runs.start(self.collection, **fields)
        while step := runs.ready_steps().first():
            runs.run_step(step.pk)
        run.refresh_from_db()
        assert run.status == "done", run.error
        return self


def marked(hit):
    return [s["text"][a:b] for s in hit["snippets"] for a, b in s["marks"]]


def points(answer, measure="documents"):
    """The timeline's dates that have something."""
    return {row["date"]: row[measure] for row in answer["timeline"] if row[measure]}


def filler(words):
    return " ".join(["lorem"] * words)
