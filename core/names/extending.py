"""Carry a build's names over to the next, and add those of the new documents."""

import numpy as np
import polars as pl
from scipy import sparse

from core.arrays import Array, count_values
from core.build import Build
from core.columns import series, stored, union
from core.corpus.change import Change
from core.names.forms import Forms
from core.names.mentions import Mentions, spell_names, table_of
from core.names.profiles import Profiles, make_profiles, moved_columns, views_of
from core.names.spotting import Known, spot
from core.text.lexicon import Lexicon

# A name's company is described again each time that its mentions have grown by this factor.
GROWTH = 1.2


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


def extend_profiles(base: Build, build: Build, change: Change, renumbered: Array) -> Profiles:
    """Every name's use over time is counted afresh, and most keep the company that they had."""
    old = base.profiles
    row = np.full(len(build.mentions.keys) + 1, -1)
    row[renumbered[old.name]] = np.arange(len(old.name))
    earlier = np.append(_size(base.forms, old.name), -1)

    def viewed(
        build: Build, mentions: Mentions, forms: Forms, names: Array
    ) -> list[sparse.csr_array]:
        kept = earlier[row[names]] == _size(forms, names)
        fresh = views_of(build, mentions, forms, names[~kept])
        rows = np.where(kept, row[names], len(old.name) + np.cumsum(~kept) - 1)
        moves = moved_columns(change.keys, renumbered)
        return [
            sparse.vstack([_moved(view, columns, new.shape[1]), new], format="csr")[rows]
            for view, columns, new in zip(old.views, moves, fresh, strict=True)
        ]

    return make_profiles(build, build.mentions, build.forms, viewed)


def _size(forms: Forms, names: Array) -> Array:
    return np.log(np.diff(forms.pool_starts)[names]) // np.log(GROWTH)


def _moved(view: sparse.csr_array, columns: Array, width: int) -> sparse.csr_array:
    moved = columns.take(view.indices)
    parts = (view.data * (moved >= 0), np.maximum(moved, 0), view.indptr.copy())
    matrix = sparse.csr_array(parts, (view.shape[0], width))
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix
