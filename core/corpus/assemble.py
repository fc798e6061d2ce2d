"""Merge corpora into one, in date order, and write repairs into a corpus."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from core.arrays import Array, blocks, count_values, firsts, offsets
from core.columns import series, split, stored, union
from core.corpus.catalogue import Catalogue
from core.corpus.corpus import Corpus
from core.corpus.entries import make_vocabulary, merge_separators, merge_vocabularies
from core.corpus.writing import Column, writing
from core.text.repair import Repairs


def merge(corpora: Sequence[Corpus], kept: Sequence[Array], folder: Path) -> None:
    """Write the documents that ``kept`` chooses, one mask for each corpus, as one corpus.

    The result depends on those documents alone, not on how they were shared out.
    """
    pairs = list(zip(corpora, kept, strict=True))
    vocabulary, entries = merge_vocabularies(
        [corpus.vocabulary for corpus in corpora], [_word_counts(*pair) for pair in pairs]
    )
    separators, gaps = merge_separators(
        [corpus.separators for corpus in corpora], [_gaps_used(*pair) for pair in pairs]
    )
    catalogue, places = _merge_catalogues([corpus.catalogue for corpus in corpora], kept)
    lengths = np.zeros(len(catalogue), np.int64)
    for (corpus, mask), place in zip(pairs, places, strict=True):
        lengths[place] = np.diff(corpus.starts)[mask]
    starts = offsets(lengths)
    runs = [
        list(_runs(corpus.starts[:-1][mask], corpus.starts[1:][mask], starts[place]))
        for (corpus, mask), place in zip(pairs, places, strict=True)
    ]

    def fill(column: Column, sources: list[Array], numbers: list[Array]) -> None:
        for source in zip(sources, numbers, runs, strict=True):
            column.copy(*source)

    # Every other step waits for this one, so a second core is free for the second column.
    sources = [[corpus.words for corpus in corpora], [corpus.gaps for corpus in corpora]]
    with (
        writing(folder, starts, vocabulary, separators, catalogue) as columns,
        ThreadPoolExecutor(2) as threads,
    ):
        list(threads.map(fill, columns, sources, [entries, gaps]))


def write_repaired(corpus: Corpus, repairs: Repairs, folder: Path) -> None:
    """Write a printed corpus again, with an entry of its own for each repaired word."""
    old, positions = corpus.vocabulary, repairs.positions
    seconds = positions[repairs.widths > 1] + 1
    printed, reading, repair = _repaired_entries(corpus, repairs)
    added, entry = make_vocabulary(printed, reading, np.bincount(repair, minlength=len(printed)))
    replaced = count_values(corpus.words[np.concatenate([positions, seconds])], len(old))
    vocabulary, (place, new_place) = merge_vocabularies(
        [old, added], [old.count - replaced, added.count]
    )
    repaired = new_place[entry][repair]
    starts = corpus.starts - np.searchsorted(seconds, corpus.starts)
    with writing(folder, starts, vocabulary, corpus.separators, corpus.catalogue) as columns:
        for block in blocks(0, len(corpus.words)):
            words = place.take(corpus.words[block])
            here = slice(*np.searchsorted(positions, [block.start, block.stop]))
            words[positions[here] - block.start] = repaired[here]
            before, through = np.searchsorted(seconds, [block.start, block.stop])
            gone = seconds[before:through] - block.start
            for column, values in zip(columns, (words, corpus.gaps[block]), strict=True):
                column.write(block.start - before, np.delete(values, gone) if len(gone) else values)


def _repaired_entries(corpus: Corpus, repairs: Repairs) -> tuple[pl.Series, pl.Series, Array]:
    """The distinct repairs as printed and as read, and which of them each repair is.

    The first is the empty word, which every vocabulary has.
    """
    wide, following = repairs.widths > 1, repairs.positions + 1
    columns = {
        "first": corpus.words[repairs.positions],
        "gap": np.where(wide, corpus.gaps[following].astype(np.int64), -1),
        "second": corpus.words[following] * wide,
        "reading": repairs.choices,
    }
    every = pl.DataFrame(columns)
    kinds = every.unique(maintain_order=True).with_row_index(offset=1)
    repair = every.join(kinds, on=list(columns), maintain_order="left")["index"].to_numpy()
    words, nothing = series(corpus.vocabulary.printed), series([""])
    gaps = pl.concat([series(corpus.separators.text), nothing])
    printed = words[kinds["first"]] + gaps[kinds["gap"]] + words[kinds["second"]]
    reading = series(repairs.readings)[kinds["reading"]]
    return pl.concat([nothing, printed]), pl.concat([nothing, reading]), repair


def _runs(starts: Array, stops: Array, targets: Array) -> Iterator[tuple[int, int, int]]:
    """Documents that follow each other both where they are and where they go move as one."""
    opens = firsts(targets - starts)
    opens[1:] |= starts[1:] != stops[:-1]
    closes = np.roll(opens, -1)
    return zip(starts[opens].tolist(), stops[closes].tolist(), targets[opens].tolist(), strict=True)


def _word_counts(corpus: Corpus, kept: Array) -> Array:
    size = len(corpus.vocabulary)
    if 2 * corpus.sizes[kept].sum() < corpus.size:
        return _count(corpus, corpus.words, kept, size)
    return corpus.vocabulary.count - _count(corpus, corpus.words, ~kept, size)


def _gaps_used(corpus: Corpus, kept: Array) -> Array:
    size = len(corpus.separators.kind)
    used = np.ones(size, bool) if kept.all() else _count(corpus, corpus.gaps, kept, size) > 0
    used[0] = True
    return used


def _count(corpus: Corpus, column: Array, documents: Array, size: int) -> Array:
    counts = np.zeros(size, np.int64)
    for stretch in corpus.releasing(corpus.stretches(documents=documents)):
        np.add.at(counts, column[stretch], 1)
    return counts


def _merge_catalogues(
    catalogues: Sequence[Catalogue], kept: Sequence[Array]
) -> tuple[Catalogue, list[Array]]:
    """One catalogue of the kept documents, and the place in it of each catalogue's."""
    table = pl.concat(
        pl.DataFrame(
            {name: getattr(one, name) for name in ("version", "first_day", "last_day")}
            | {name: series(getattr(one, name)) for name in ("id", "title", "metadata")}
        ).filter(mask)
        for one, mask in zip(catalogues, kept, strict=True)
    )
    table = table.with_row_index().sort("first_day", "last_day", "id")
    places = split(np.argsort(table["index"].to_numpy()), (mask.sum() for mask in kept))
    texts, held, holders = [], [], []
    for one, mask, place in zip(catalogues, kept, places, strict=True):
        facet = np.repeat(np.arange(len(one.facets)), np.diff(one.facet_starts))
        stays = mask[one.facet_documents]
        used, number = np.unique(facet[stays], return_inverse=True)
        texts.append(series(one.facets).gather(used))
        held.append(number)
        holders.append(place[np.cumsum(mask)[one.facet_documents[stays]] - 1])
    facets, renumbered = union(texts)
    facet = np.concatenate([new[old] for new, old in zip(renumbered, held, strict=True)])
    documents = np.concatenate(holders).astype(np.int32)
    catalogue = Catalogue(
        version=table["version"].to_numpy(),
        id=stored(table["id"]),
        title=stored(table["title"]),
        metadata=stored(table["metadata"]),
        first_day=table["first_day"].to_numpy(),
        last_day=table["last_day"].to_numpy(),
        by_id=table["id"].arg_sort().to_numpy().astype(np.int64),
        facets=stored(facets),
        facet_starts=offsets(np.bincount(facet, minlength=len(facets))),
        facet_documents=documents[np.lexsort((documents, facet))],
    )
    return catalogue, places
