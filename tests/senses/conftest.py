"""Collections that are built once and shared by the tests of senses."""

import shutil

import pytest
from django.conf import settings

from core.build import Build
from core.senses.answer import senses_of
from tests.senses import texts

_BUILDS, _ANSWERS = {}, {}


@pytest.fixture
def built(ingest, tmp_path_factory):
    """The build of a function's records. It is copied out, as each test empties the database."""

    def built(records, **fields):
        key = (records, *fields.items())
        if key not in _BUILDS:
            folder = ingest(*records(), slug=f"senses-{len(_BUILDS)}", **fields).build.folder
            copy = tmp_path_factory.getbasetemp() / f"senses/{len(_BUILDS)}/builds/only"
            _BUILDS[key] = Build(shutil.copytree(folder, copy))
        return _BUILDS[key]

    return built


@pytest.fixture
def addresses(built):
    return built(texts.addresses)


@pytest.fixture
def decades(built):
    return built(texts.decades)


@pytest.fixture(scope="session")
def ask():
    def ask(build, q, **asked):
        key = (build, q, repr(asked))
        if key not in _ANSWERS:
            _ANSWERS[key] = senses_of(build, q=q, **{"encoder": settings.TEVO_ENCODER} | asked)
        return _ANSWERS[key]

    return ask
