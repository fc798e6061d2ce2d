import gzip
import shutil

import orjson
import pytest

from tests.ops.sites import Site

# A reader with a token and a group, and a document as awkward as the database allows.
FURNISH = """
from django.contrib.auth.models import Group, Permission, User
from rest_framework.authtoken.models import Token
from ingest.models import Collection
user = User.objects.create_user("Åsa", password="a long way")
user.groups.create(name="historians").permissions.add(Permission.objects.get(codename="add_user"))
Token.objects.create(user=user)
collection = Collection.objects.create(slug="closed", note="„Müller“\\n\\u2028 \\\\N \\U0001f30d")
collection.readers.add(user)
collection.groups.add(Group.objects.get())
"""
ADD_MORE = "from django.contrib.auth.models import User; User.objects.create_user('next')"


def tables(path):
    found, rows, fields = {}, [], []
    for line in map(orjson.loads, gzip.decompress(path.read_bytes()).splitlines()):
        if isinstance(line, list):
            rows.append(dict(zip(fields, line, strict=True)))
        elif "model" in line:
            rows, fields = found.setdefault(line["model"], []), line["fields"]
    return found


@pytest.fixture(scope="module")
def backup(tmp_path_factory, half_built):
    site = Site(tmp_path_factory.mktemp("backed-up"))
    shutil.copytree(half_built.home, site.home)
    site.tevo("shell", "-c", FURNISH)
    assert "document versions: 10" in site.tevo("backup", site.folder / "backup")
    return site.folder / "backup"


def test_a_backup_of_sqlite_restores_to_postgresql(backup, half_built, new_database, tmp_path):
    site = Site(tmp_path, TEVO_DATABASE_URL=new_database())
    site.tevo("restore", backup, "--workers", 1)
    assert site.results() == half_built.results()
    site.tevo("shell", "-c", ADD_MORE)
    site.tevo("backup", tmp_path / "again")
    before, after = tables(backup), tables(tmp_path / "again")
    assert before.keys() == after.keys() >= {"authtoken.token", "ingest.collection_readers"}
    for row in before["ingest.collection"] + after["ingest.collection"]:
        del row["key"], row["build"]
    for model, rows in before.items():
        assert after[model][: len(rows)] == rows, model
    assert backup.stat().st_mode & 0o077 == 0
    assert "already has collections" in site.tevo("restore", backup, code=1)


def test_a_bad_backup_restores_nothing_and_says_why(backup, tmp_path):
    site, path = Site(tmp_path), tmp_path / "bad"
    whole = gzip.decompress(backup.read_bytes())
    for content, cause in [
        (backup.read_bytes()[:-2000], "cut short"),
        (gzip.compress(whole[: whole.rindex(b'{"end"')]), "cut short"),
        (gzip.compress(whole.replace(b'["ingest","0', b'["ingest","9')), "later version"),
        (gzip.compress(whole.replace(b'"slug"', b'"slag"')), "damaged"),
        (gzip.compress(b'{"text": "A corpus."}'), "not a backup"),
    ]:
        path.write_bytes(content)
        assert cause in site.tevo("restore", path, code=1)
        assert site.rows("SELECT count(*) FROM ingest_collection") == [(0,)]
    assert "is not a backup" in site.tevo("backup", path, code=1)
    assert path.read_bytes() == content


def test_a_backup_from_an_earlier_version_is_migrated(tmp_path):
    site, path = Site(tmp_path), tmp_path / "old"
    lines = [
        {"kind": "tevo-fokas backup", "version": 1, "migrations": [["auth", "0001_initial"]]},
        {"model": "auth.group", "fields": ["id", "name"]},
        [7, "historians"],
        {"end": True},
    ]
    path.write_bytes(gzip.compress(b"\n".join(map(orjson.dumps, lines))))
    site.tevo("restore", path)
    assert site.rows("SELECT id, name FROM auth_group") == [(7, "historians")]
    assert site.rows("SELECT count(*) FROM ingest_question WHERE background") == [(0,)]
    assert site.rows("SELECT 1 FROM auth_permission WHERE codename = 'add_collection'")
