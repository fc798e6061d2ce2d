"""A build: everything derived from one state of a collection, in one folder."""

from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import orjson

from core.arrays import Array
from core.corpus.corpus import Corpus
from core.errors import Unavailable
from core.names.forms import Forms
from core.names.mentions import Mentions
from core.names.types import Types
from core.parameters import PRESETS, Parameters
from core.senses.catalogue import GlobalClusters
from core.senses.lists import Lists
from core.storage import write_whole
from core.text.lexicon import Lexicon

if TYPE_CHECKING:
    from core.names.profiles import Profiles
    from core.senses.graphs import Graph

# Raise this whenever a file in a build or a shard changes its meaning.
FORMAT = 1


class Outdated(Unavailable):
    """The build is gone, or was written in another format."""


@dataclass(frozen=True)
class Manifest:
    shards: list[str]
    withdrawn: list[int]  # document versions that the shards hold but the build does not
    preset: str
    repair: bool
    tagger: str
    engine: str
    learned: int  # the characters that the collection had when its model was learned
    added: int = 0  # and those added since
    extends: str = ""  # the build that this one was made from, if it kept that one's model
    format: int = FORMAT

    @property
    def settings(self) -> tuple[str, bool, str, str]:
        return self.preset, self.repair, self.tagger, self.engine

    def save(self, folder: Path) -> None:
        content = asdict(self) | {"parameters": asdict(PRESETS[self.preset])}
        write_whole(folder / "manifest.json", orjson.dumps(content, option=orjson.OPT_INDENT_2))


class Build:
    """Parts are opened when first used, so a build that is still being made can be read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            content = orjson.loads((folder / "manifest.json").read_bytes())
        except FileNotFoundError:
            raise Outdated("The collection's derived data is missing.") from None
        if content["format"] != FORMAT:
            raise Outdated("The collection's derived data is in another version's format.")
        del content["parameters"]
        self.manifest = Manifest(**content)

    @property
    def parameters(self) -> Parameters:
        return PRESETS[self.manifest.preset]

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.load(self.folder / "corpus")

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.load(self.folder / "lexicon")

    @cached_property
    def lemma_rates(self) -> Array:
        """Each lemma's share of all words, by its key."""
        return np.bincount(self.lexicon.lemma, self.corpus.vocabulary.count) / max(
            self.corpus.size, 1
        )

    @cached_property
    def lists(self) -> Lists:
        return Lists.load(self.folder / "lists")

    @cached_property
    def graphs(self) -> list["Graph"]:
        from core.senses.graphs import Graph

        folders = sorted((self.folder / "graphs").glob("[0-9]*"), key=lambda path: int(path.name))
        return [Graph.load(folder) for folder in folders]

    @cached_property
    def clusters(self) -> GlobalClusters:
        return GlobalClusters.load(self.folder / "clusters")

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions.load(self.folder / "mentions")

    @cached_property
    def types(self) -> Types:
        return Types.load(self.folder / "types")

    @cached_property
    def forms(self) -> Forms:
        return Forms.load(self.folder / "forms")

    @cached_property
    def profiles(self) -> "Profiles":
        from core.names.profiles import Profiles

        return Profiles.load(self.folder / "profiles")


open_build = lru_cache(maxsize=16)(Build)
