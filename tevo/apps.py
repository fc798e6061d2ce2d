from importlib import import_module

from django.apps import AppConfig


class TevoConfig(AppConfig):
    name = "tevo"

    def ready(self) -> None:
        import_module("tevo.stages")
