from importlib import import_module

from django.apps import AppConfig


class FokasConfig(AppConfig):
    name = "fokas"

    def ready(self) -> None:
        import_module("fokas.stages")
