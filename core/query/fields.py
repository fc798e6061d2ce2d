"""Words in titles, ids and metadata."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Array, distinct, mask_of
from core.corpus.catalogue import Catalogue
from core.query.tree import OWN_FIELDS, Phrase
from core.query.words import in_case, similar
from core.text.tokens import fold, words_of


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
    if field in OWN_FIELDS:
        values = getattr(catalogue, field).tolist()
    else:
        values = [catalogue.value(facet) for facet in catalogue.fields.get(field, ())]
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(w, len(numbers)) for w in [*words_of(v), ""]] for v in values]
    return _Field(
        list(numbers),
        list(map(fold, numbers)),
        np.array([number for row in rows for number in row], np.int32),
        np.repeat(np.arange(len(rows)), [len(row) for row in rows]),
    )
