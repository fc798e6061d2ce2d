from importlib import import_module

from django.apps import AppConfig
from django.conf import settings


class FokasConfig(AppConfig):
    name = "fokas"

    def ready(self) -> None:
        from ingest.questions import after_each_build

        import_module("fokas.stages")
        # In this order, the quickest first.
        after_each_build("fokas.discovery.find", lambda: {"kind": "names"})
        after_each_build("fokas.discovery.find", lambda: {"kind": "words"})
        after_each_build("tevo.discovery.find", lambda: {"encoder": settings.TEVO_ENCODER})
