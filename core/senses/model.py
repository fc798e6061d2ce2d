"""What both methods find: paths hold units, and units hold clusters (Tahmasebi 6.2)."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from core.arrays import Array

if TYPE_CHECKING:
    from core.senses.graphs import Graph
    from core.senses.labels import Company

Relation: TypeAlias = Literal["same", "evolved", "different"]


@dataclass(eq=False)
class Cluster:
    """One sense in one period.

    ``terms`` gives each term's local curvature, most telling term first. ``uses`` are rows of
    ``Senses.spans``. ``relation`` and ``change`` compare it with its unit as that stood before.
    """

    period: int
    terms: dict[str, float]
    uses: Array = field(default_factory=lambda: np.empty(0, np.int64))
    members: Array = field(default_factory=lambda: np.empty(0, np.int64))  # its nodes in ``graph``
    graph: "Graph | None" = None
    scope: Literal["local", "global"] = "local"
    relation: Relation | None = None
    change: Literal["broadened", "narrowed"] | None = None


@dataclass(eq=False)
class Unit:
    """One sense over time. ``terms`` is its representative."""

    clusters: list[Cluster]
    terms: list[str]
    label: str = ""

    @property
    def first(self) -> int:
        return self.clusters[0].period

    @property
    def last(self) -> int:
        return self.clusters[-1].period

    @property
    def uses(self) -> Array:
        return np.unique(np.concatenate([cluster.uses for cluster in self.clusters]))


@dataclass(eq=False)
class Link:
    """How two units of a path are related. A unit's ``parent`` link is its branch of the tree."""

    earlier: Unit
    later: Unit
    kind: Literal["split", "merge", "parallel", "successor"]
    relation: Relation
    similarity: float
    polysemous: bool
    parent: bool = False


@dataclass(eq=False)
class Path:
    """One concept: related units. Units of different paths are homonyms."""

    units: list[Unit]
    terms: list[str]
    label: str
    links: list[Link] = field(default_factory=list)
    typical: Array | None = None  # its uses, most typical first
    first_use: tuple[int, int] | None = None  # a span, if one earlier than its uses was found

    @property
    def uses(self) -> Array:
        return np.unique(np.concatenate([unit.uses for unit in self.units]))


@dataclass(eq=False)
class Senses:
    """``spans`` are the occurrences that were looked at, in order; ``vectors`` describe them.

    For ``usage``, ``blind`` has a row for each span and a column for each path: where the use
    belongs by its text alone. ``sorter`` places further occurrences.
    """

    spans: Array
    vectors: Any
    paths: list[Path]
    blind: Array | None = None
    company: "Company | None" = None
    sorter: dict[str, Any] | None = None
