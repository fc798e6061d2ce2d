"""Words in titles, ids and metadata."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Array, distinct, mask_of
from core.corpus.catalogue import Catalogue
from core.query.tree import OWN_FIELDS, Phrase
from core.query.words import in_case, similar
from core.text.tokens import WORD, fold


class _Field(NamedTuple):
    words: list[str]  # distinct
    keys: list[str]  # of those words
    row: Array  # the words of all values end to end, with an empty one after each value
    owner: Array  # the value that each is from


def in_field(catalogue: Catalogue, phrase: Phrase) -> Array:
    """A mask of the documents with these words in a row in a field."""
    assert phrase.field
    field = _read(catalogue, phrase.field)
    at = np.arange(len(field.row))
    for step, word in enumerate(phrase.words):
        matching = similar(field.keys, word)
        if word.exact_case:
            matching = matching[in_case([field.words[n] for n in matching], word)]
        at = at[mask_of(matching, len(field.words))[field.row[at + step]]]
    values = distinct(field.owner[at])
    if phrase.field not in OWN_FIELDS:
        values = catalogue.holding(values + catalogue.fields.get(phrase.field, range(0)).start)
    return mask_of(values, len(catalogue))


@lru_cache(maxsize=16)
def _read(catalogue: Catalogue, field: str) -> _Field:
    import polars as pl

    if field not in (*OWN_FIELDS, *catalogue.fields) or not len(catalogue):
        return _Field([], [], *np.empty((2, 0), int))
    if field in OWN_FIELDS:
        values = pl.Series(getattr(catalogue, field).tolist())
    else:
        facets = catalogue.fields[field]
        values = pl.Series(catalogue.facets.take(np.array(facets))).str.slice(len(field) + 1)
    rows = pl.select(pl.concat_list(values.str.extract_all(WORD), pl.lit(""))).to_series()
    row = rows.explode()
    words = row.unique().sort()
    return _Field(
        words.to_list(),
        list(map(fold, words)),
        row.cast(pl.Enum(words)).to_physical().to_numpy(),
        np.repeat(np.arange(len(rows), dtype=np.int32), rows.list.len().to_numpy()),
    )
