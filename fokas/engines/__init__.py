"""The search engines. Each indexes the keys that ``core`` made, and answers a ``Clause``."""

from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Protocol

from django.conf import settings

from ingest.access import Archive
from ingest.models import Collection

if TYPE_CHECKING:
    from core.arrays import Array
    from core.query.plan import Clause


class Engine(Protocol):
    name: str

    def index(self, archive: Archive, texts: Iterable[tuple[int, str]]) -> None:
        """Make a build's index from each version's keys."""

    def extend(
        self,
        archive: Archive,
        base: Archive,
        texts: Iterable[tuple[int, str]],
        withdrawn: Sequence[int],
    ) -> None:
        """Make a build's index from that of an earlier one, which goes on answering unchanged."""

    def search(self, archive: Archive, clause: "Clause") -> "Array":
        """Every version that meets the clause."""

    def go_live(self, archive: Archive) -> None: ...

    def tidy(self, collection: Collection, keep: Container[str]) -> None:
        """Delete the indexes of all builds but some."""

    def check(self, archive: Archive | None = None) -> None:
        """Raise ``Unavailable`` if the engine cannot answer, at all or about one build."""


def engine() -> Engine:
    return _engine(
        settings.TEVO_SEARCH_URL, settings.TEVO_SEARCH_API_KEY, settings.TEVO_SEARCH_CA_FILE
    )


@cache
def _engine(url: str, api_key: str, ca_file: str) -> Engine:
    if url:
        from fokas.engines.elastic import Elastic

        return Elastic(url, api_key, ca_file)
    from fokas.engines.embedded import Embedded

    return Embedded()
