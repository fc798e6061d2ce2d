"""Shards: a batch of documents as printed tokens. Each is a small corpus of its own."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from core.arrays import Array, count_values, offsets
from core.columns import groups, series, union
from core.corpus.catalogue import Catalogue
from core.corpus.entries import make_vocabulary
from core.corpus.vocabulary import Separators
from core.corpus.writing import writing
from core.text.dates import parse_date
from core.text.tokens import GAP, WORD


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
    days = cache(_days)
    dated = [(days(version.date), version) for version in versions]
    dated.sort(key=lambda pair: (pair[0], pair[1].id))
    ordered = [version for _, version in dated]
    pieces, tokens, lengths = _tokenise([version.text for version in ordered])
    before = pieces.str.extract(f"^{GAP}", 0)
    after = pieces.str.strip_prefix(before)
    before = before.str.strip_suffix("\n").zip_with(after == "", before)
    # The empty word and the empty gap are number 0 even where there are no documents.
    after = pl.concat([series([""]), after])
    (word, word_example), (gap, gap_example) = groups(after), groups(before)
    gaps, (_, place) = union([series([""]), before.gather(gap_example)])
    words = after.gather(word_example)
    counts = np.bincount(word[1:], count_values(tokens, len(pieces)), len(words))
    vocabulary, entry = make_vocabulary(words, words, counts.astype(np.int64))
    catalogue = Catalogue.of(
        np.array([version.number for version in ordered], np.int64),
        [version.id for version in ordered],
        [version.title for version in ordered],
        [version.metadata for version in ordered],
        np.array([days for days, _ in dated], np.int64).reshape(-1, 2),
    )
    separators = Separators.of(gaps.to_list())
    with writing(folder, offsets(lengths), vocabulary, separators, catalogue) as columns:
        for column, numbers in zip(columns, (entry[word[1:]], place[gap]), strict=True):
            column.copy(tokens, numbers, [(0, len(tokens), 0)])


def _days(text: str) -> tuple[int, int]:
    return (date.first, date.last) if (date := parse_date(text)) else (0, 0)


def _tokenise(texts: Sequence[str]) -> tuple[pl.Series, Array, Array]:
    """The distinct pairs of gap and word, the pair at each position, and each text's length."""
    found = series(text + "\n" for text in texts).str.extract_all(f"{GAP}(?:{WORD})?")
    pairs = found.explode(empty_as_null=False)
    tokens, example = groups(pairs)
    return pairs.gather(example), tokens, found.list.len().to_numpy()
