"""Shards: a batch of documents as printed tokens. Each is a small corpus of its own."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from core.arrays import count_values, offsets
from core.columns import series, union
from core.corpus.catalogue import Catalogue
from core.corpus.entries import make_vocabulary
from core.corpus.vocabulary import Separators
from core.corpus.writing import writing
from core.text.dates import parse_date
from core.text.tokens import GAP, WORD

_CHARACTERS_AT_ONCE = 1_000_000


class Version(NamedTuple):
    """One stored version of a document. ``number`` is never used for another."""

    number: int
    id: str
    date: str
    title: str
    metadata: str  # JSON
    text: str


def write_shard(versions: Iterable[Version], folder: Path) -> None:
    """Tokenise documents. Each ends in an empty word, which carries its last gap."""
    dated = [(_days(version.date), version) for version in versions]
    dated.sort(key=lambda pair: (pair[0], pair[1].id))
    ordered = [version for _, version in dated]
    pieces, tokens, lengths = _tokenise([version.text for version in ordered])
    before = pieces.str.extract(f"^{GAP}", 0)
    after = pieces.str.strip_prefix(before)
    before = before.str.strip_suffix("\n").zip_with(after == "", before)
    # The empty word and the empty gap are number 0 even where there are no documents.
    words, (_, word) = union([series([""]), after])
    gaps, (_, gap) = union([series([""]), before])
    counts = np.bincount(word, count_values(tokens, len(pieces)), len(words)).astype(np.int64)
    vocabulary, entry = make_vocabulary(words, words, counts)
    catalogue = Catalogue.of(
        np.array([version.number for version in ordered], np.int64),
        [version.id for version in ordered],
        [version.title for version in ordered],
        [version.metadata for version in ordered],
        np.array([days for days, _ in dated], np.int64).reshape(-1, 2),
    )
    separators = Separators.of(gaps.to_list())
    with writing(folder, offsets(lengths), vocabulary, separators, catalogue) as columns:
        for column, numbers in zip(columns, (entry[word], gap), strict=True):
            column.copy(tokens, numbers, [(0, len(tokens), 0)])


def _days(text: str) -> tuple[int, int]:
    return (date.first, date.last) if (date := parse_date(text)) else (0, 0)


def _tokenise(texts: Sequence[str]) -> tuple[pl.Series, np.ndarray, list[int]]:
    """The distinct pairs of gap and word, the pair at each position, and each text's length."""
    categories = pl.Categories.random()
    batch = offsets([len(text) for text in texts])[:-1] // _CHARACTERS_AT_ONCE
    edges = [*np.unique(batch, return_index=True)[1].tolist(), len(texts)]
    tokens, lengths = pl.Series(dtype=pl.Categorical(categories)), []
    for first, last in pairwise(edges):
        found = series(text + "\n" for text in texts[first:last]).str.extract_all(
            f"{GAP}(?:{WORD})?"
        )
        lengths += found.list.len().to_list()
        tokens.append(found.explode().cast(tokens.dtype))
    return categories.to_series(), tokens.to_physical().to_numpy(), lengths
