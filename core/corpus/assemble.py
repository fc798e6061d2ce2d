"""Lay shards end to end as one corpus, and write repairs into it."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl

from core.arrays import Array, blocks, count_values, offsets
from core.corpus.catalogue import Catalogue
from core.corpus.corpus import Corpus
from core.corpus.shard import Shard, read_shard
from core.corpus.vocabulary import Separators, Vocabulary
from core.storage import whole_folder
from core.text.dates import parse_date
from core.text.repair import Repairs


def assemble(shards: Sequence[Path], withdrawn: Collection[int], folder: Path) -> None:
    """Write the printed corpus of some shards, less the withdrawn document versions."""
    documents, words, gaps = _survey(shards, withdrawn)
    starts = offsets(documents["length"].to_numpy())
    vocabulary, place = Vocabulary.of(
        spelled := words["word"].to_list(), spelled, words["count"].to_numpy()
    )
    with (
        whole_folder(folder) as scratch,
        _column(scratch / "words.npy", starts[-1], len(words)) as word_column,
        _column(scratch / "gaps.npy", starts[-1], len(gaps)) as gap_column,
    ):
        placed = documents.with_columns(start=starts[:-1])
        for (index,), held in placed.partition_by("shard", as_dict=True).items():
            shard = read_shard(shards[index])
            # A piece that only withdrawn documents use has no number, and is never looked up.
            word = place[_numbers(words["word"], shard.pieces["word"])].astype(word_column.dtype)
            gap = _numbers(gaps, shard.pieces["gap"]).astype(gap_column.dtype)
            for start, source, length in held.select("start", "source", "length").iter_rows():
                tokens = shard.tokens[source : source + length]
                word_column.write(start, word.take(tokens))
                gap_column.write(start, gap.take(tokens))
        np.save(scratch / "starts.npy", starts)
        vocabulary.save(scratch / "vocabulary")
        Separators.of(gaps.to_list()).save(scratch / "separators")
        Catalogue.of(
            documents["number"].to_numpy(),
            documents["id"].to_list(),
            documents["title"].to_list(),
            documents["metadata"].to_list(),
            documents.select("first_day", "last_day").to_numpy(),
        ).save(scratch / "catalogue")


def write_repaired(printed_folder: Path, repairs: Repairs, folder: Path) -> None:
    """Write a printed corpus again, with an entry of its own for each repaired word."""
    corpus = Corpus.load(printed_folder)
    old = corpus.vocabulary
    positions, wide = repairs.positions, repairs.widths > 1
    seconds = positions[wide] + 1
    printed = np.array(old.printed.take(corpus.words[positions]), object)
    printed[wide] += np.array(corpus.separators.text.take(corpus.gaps[seconds]), object)
    printed[wide] += np.array(old.printed.take(corpus.words[seconds]), object)
    added: dict[tuple[str, str], int] = {}
    pairs = zip(printed.tolist(), repairs.readings, strict=True)
    entries = np.array([added.setdefault(pair, len(added)) for pair in pairs], np.int64)
    replaced = corpus.words[np.concatenate([positions, seconds])]
    spelled = old.printed.tolist()
    vocabulary, place = Vocabulary.of(
        spelled + [word for word, _ in added],
        spelled + [reading for _, reading in added],
        np.concatenate([old.count - count_values(replaced, len(old)), np.bincount(entries)]),
    )
    size = len(corpus.words) - len(seconds)
    with (
        whole_folder(folder) as scratch,
        _column(scratch / "words.npy", size, len(vocabulary)) as word_column,
        _column(scratch / "gaps.npy", size, len(corpus.separators.kind)) as gap_column,
    ):
        for block in blocks(0, len(corpus.words)):
            words = place.take(corpus.words[block]).astype(word_column.dtype)
            here = slice(*np.searchsorted(positions, [block.start, block.stop]))
            words[positions[here] - block.start] = place[len(old) + entries[here]]
            before, through = np.searchsorted(seconds, [block.start, block.stop])
            gone = seconds[before:through] - block.start
            word_column.write(block.start - before, np.delete(words, gone))
            gap_column.write(block.start - before, np.delete(corpus.gaps[block], gone))
        np.save(scratch / "starts.npy", corpus.starts - np.searchsorted(seconds, corpus.starts))
        vocabulary.save(scratch / "vocabulary")
        for table in ("separators", "catalogue"):
            shutil.copytree(printed_folder / table, scratch / table)


def _survey(
    shards: Sequence[Path], withdrawn: Collection[int]
) -> tuple[pl.DataFrame, pl.DataFrame, pl.Series]:
    """The documents in order, the words with their counts, and the gaps."""
    documents, words, gaps = [], [], []
    for index, folder in enumerate(shards):
        shard = read_shard(folder)
        live = ~shard.documents["number"].is_in(list(withdrawn))
        sources = offsets(shard.documents["length"].to_numpy())[:-1]
        documents.append(shard.documents.with_columns(shard=index, source=sources).filter(live))
        used = _used_pieces(shard, live.to_numpy())
        words.append(used.group_by("word").agg(pl.col("count").sum()))
        gaps.append(used["gap"].unique())
    table = pl.concat(documents)
    dates = {text: parse_date(text or "") for text in table["date"].unique()}
    days = [(date.first, date.last) if (date := dates[text]) else (0, 0) for text in table["date"]]
    first_day, last_day = np.array(days, np.int64).reshape(-1, 2).T
    empty_word = pl.DataFrame({"word": [""], "count": [0]})
    return (
        table.with_columns(first_day=first_day, last_day=last_day).sort(
            "first_day", "last_day", "id"
        ),
        pl.concat([empty_word, *words]).group_by("word").agg(pl.col("count").sum()).sort("word"),
        pl.concat([pl.Series("gap", [""]), *gaps]).unique().sort(),
    )


def _used_pieces(shard: Shard, live: Array) -> pl.DataFrame:
    tokens = shard.tokens
    if not live.all():
        tokens = tokens[np.repeat(live, shard.documents["length"].to_numpy())]
    counts = count_values(tokens, len(shard.pieces))
    return shard.pieces.with_columns(count=counts).filter(counts > 0)


def _numbers(ordered: pl.Series, values: pl.Series) -> Array:
    return np.minimum(ordered.search_sorted(values).to_numpy(), len(ordered) - 1)


class _Column(NamedTuple):
    """An array on disk. It is written through the file, where a full disk is an error, not a crash."""

    file: BinaryIO
    origin: int
    dtype: np.dtype[np.generic]

    def write(self, start: int, values: Array) -> None:
        self.file.seek(self.origin + start * self.dtype.itemsize)
        self.file.write(values.data)


@contextmanager
def _column(path: Path, size: int, values: int) -> Iterator[_Column]:
    dtype = np.promote_types(np.min_scalar_type(values), np.uint16)
    header = {"descr": dtype.str, "fortran_order": False, "shape": (int(size),)}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        yield _Column(file, file.tell(), dtype)
