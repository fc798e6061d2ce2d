"""Carry a build's names over to the next, and add those of the new documents."""

import numpy as np
import polars as pl

from core.arrays import Array, count_values
from core.columns import series, stored, union
from core.corpus.change import Change
from core.names.mentions import Mentions, spell_names, table_of
from core.names.spotting import Known, spot
from core.text.lexicon import Lexicon


def extend(old: Mentions, change: Change, lexicon: Lexicon) -> tuple[Mentions, Array]:
    """The new table, and each old name's number in it, or -1.

    Only the new documents are scanned. So a name that was too rare to be kept, and no longer is,
    has its earlier mentions once the collection is next learned afresh.
    """
    corpus = change.new
    kept, position = change.move(old.position)
    name = old.name[kept]
    counts = count_values(name, len(old.keys))
    example = np.zeros(len(counts), np.int64)
    example[name] = position
    alive = np.flatnonzero(counts)
    in_text = alive[np.argsort(example[alive])]
    known = Known.of(corpus, example[in_text], old.width[in_text], counts[in_text])

    start, width, group = spot(corpus, lexicon, change.added, known)
    new_keys, new_labels, new_widths = spell_names(corpus, start, width, group)
    keys, (stayed, came) = union([series(old.keys).gather(alive), new_keys])
    source = np.empty(len(keys), np.int64)
    source[came], source[stayed] = len(counts) + np.arange(len(came)), alive
    labels = pl.concat([series(old.label), new_labels]).gather(source)
    widths = np.concatenate([old.width, new_widths])[source]
    renumbered = np.full(len(counts), -1, np.int32)
    renumbered[alive] = stayed

    at = np.searchsorted(position, start)
    position, name = np.insert(position, at, start), np.insert(renumbered[name], at, came[group])
    return table_of(corpus, stored(keys), stored(labels), widths, position, name), renumbered
