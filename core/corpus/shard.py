"""Shards: a batch of documents as printed tokens, with a vocabulary of its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from core.arrays import Array
from core.storage import mapped, whole_folder
from core.text.tokens import GAP, WORD


class Version(NamedTuple):
    """One stored version of a document. ``number`` is never used for another."""

    number: int
    id: str
    date: str
    title: str
    metadata: str  # JSON
    text: str


class Shard(NamedTuple):
    documents: pl.DataFrame  # number, id, date, title, metadata, length
    pieces: pl.DataFrame  # gap, word
    tokens: Array  # rows of ``pieces``


def write_shard(versions: Sequence[Version], folder: Path) -> None:
    """Tokenise documents. Each ends in an empty word, which carries its last gap."""
    texts = pl.Series([version.text + "\n" for version in versions], dtype=pl.String)
    split = texts.str.extract_all(f"{GAP}(?:{WORD})?")
    tokens = split.explode().cast(pl.Categorical(pl.Categories.random()))
    codes = tokens.to_physical().to_numpy()
    used = tokens.unique()
    order = used.to_physical().to_numpy()
    row = np.zeros(order.max(initial=0) + 1, np.min_scalar_type(len(order)))
    row[order] = np.arange(len(order))
    pieces = used.cast(pl.String).str.extract_groups(f"^(?<gap>{GAP})(?<word>(?:{WORD})?)$")
    gap, word = pl.col("gap"), pl.col("word")
    vocabulary = pieces.struct.unnest().with_columns(
        gap=pl.when(word == "").then(gap.str.strip_suffix("\n")).otherwise(gap)
    )
    schema = dict.fromkeys(Version._fields[:-1], pl.String) | {"number": pl.Int64}
    documents = pl.DataFrame([version[:-1] for version in versions], schema, orient="row")
    documents = documents.with_columns(length=split.list.len().cast(pl.Int64))
    with whole_folder(folder) as scratch:
        documents.write_parquet(scratch / "documents.parquet")
        vocabulary.write_parquet(scratch / "pieces.parquet")
        np.save(scratch / "tokens.npy", row[codes])


def read_shard(folder: Path) -> Shard:
    return Shard(
        pl.read_parquet(folder / "documents.parquet", glob=False),
        pl.read_parquet(folder / "pieces.parquet", glob=False),
        mapped(folder / "tokens.npy"),
    )


def versions_in(folder: Path) -> list[int]:
    table = pl.read_parquet(folder / "documents.parquet", columns=["number"], glob=False)
    return table["number"].to_list()
