from importlib import import_module

from django.apps import AppConfig


class IngestConfig(AppConfig):
    name = "ingest"

    def ready(self) -> None:
        import_module("ingest.reading")
        import_module("ingest.planning")
        import_module("ingest.building")
        import_module("ingest.tagging")
        import_module("ingest.questions")
