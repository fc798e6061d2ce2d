"""What is known of English before a collection is read: the word list that SymSpell ships."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl

from core.arrays import Array
from core.errors import Unavailable
from core.storage import Strings
from core.text.ocr.hashing import Index, hash_pair, hash_words

NAME = "SymSpell’s English frequency dictionary, with American spellings and abbreviations added"

# The list leaves these out.
_SHORT = "mr mrs ms messrs dr jr sr esq wm mt ft lb lbs oz th nd rd ll ve oh ah ye lo ex ad pre un"
_SHORT += " iv vi xi vs viz o s t d m"
_LETTERS = "b c e f g h j k l n p q r u v w x y z"
# Common in archives, and one look-alike letter from a commoner word. They are never doubted.
_DATED = "shew shews shewn shewed shewing shewes compleat compleated compleatly hath doth"
_AMERICAN = [
    (r"^(.{2,}[bdilmnpv])our", "${1}or"),
    (r"^(.{2,}[bt])re(s?)$", "${1}er${2}"),
    (r"^(.{3,}[iy])s(e[sdr]?|ing|ations?)$", "${1}z${2}"),
    (r"^(.{3,}[ae])ll(ed|ing|ers?|ors?|ous|ery)$", "${1}l${2}"),
    (r"^(.*(?:def|off|pret))ence", "${1}ense"),
    (r"^(.*(?:ful|ski|enro|insta|wi)[fi]*l)(ment|ful|$)", "${1}l${2}"),
]
# How printers spelled before about 1800. Such a word is not on the list, but is no misreading.
_OLD = [
    (r"^(.{2,}[ai])c(s?|ly)$", "${1}ck${2}"),
    (r"^(.+[aeiu])l(s?)$", "${1}ll${2}"),
    (r"^(.{2,})ll(s?)$", "${1}l${2}"),
    (r"^(.{3,}[^aeiosy])(s|ly)?$", "${1}e${2}"),
    (r"^(.{2,})ess$", "${1}esse"),
    (r"^(.{3,})ess$", "${1}es"),
    (r"^(.{2,})y$", "${1}ie"),
    (r"^(.*[aeo])i([^aeiou].*)$", "${1}y${2}"),
    (r"^in(.{4,})$", "en${1}"),
    (r"^en(.{4,})$", "in${1}"),
    (r"^im(.{4,})$", "em${1}"),
    (r"^em(.{4,})$", "im${1}"),
    (r"^(.{3,})or(s?)$", "${1}our${2}"),
    (r"^(.{2,}(?:[pkx]|s|sh|ch))ed$", "${1}t"),
    (r"^(.{3,})ed$", "${1}eth"),
    (r"^(.+)ea(.+)$", "${1}ee${2}"),
    (r"^(.{2,})oo(d.*)$", "${1}ou${2}"),
    (r"^(.+)oo(s.+)$", "${1}u${2}"),
    (r"^(.)ir(.{3,})$", "${1}er${2}"),
    (r"^(.+[^ael])ly$", "${1}ely"),
]
_OLD_SHARE = 0.03
_PAIRS_COVERED = 0.6  # about the share of running text that the listed pairs make up


@dataclass(frozen=True, eq=False)
class WordList:
    """Words in the order of their hashes, each with its share of running text."""

    words: pl.Series
    hashes: Array
    rates: Array

    @cached_property
    def _index(self) -> Index:
        return Index(self.hashes)

    def rate(self, hashes: Array) -> Array:
        """0 for a word that is not listed."""
        return self._index.get(self.rates, hashes)


@cache
def english() -> WordList:
    table = _read("frequency_dictionary_en_82_765.txt", "word")
    table = table.filter(pl.col("word").str.contains("^[a-z]+$"))
    table = table.with_columns(pl.col("rate") / pl.col("rate").sum())
    added = [
        pl.DataFrame({"word": words.split(), "rate": rate})
        for words, rate in ((_SHORT, 1e-4), (_LETTERS, 5e-5), (_DATED, 3e-5))
    ]
    return _word_list(pl.concat([*added, table, _respelled(table, _AMERICAN)]))


@cache
def old_spellings() -> WordList:
    table = pl.DataFrame({"word": english().words, "rate": english().rates * _OLD_SHARE})
    return _word_list(_respelled(table.filter(pl.col("rate") > 1e-6 * _OLD_SHARE), _OLD))


@cache
def dated() -> Array:
    return hash_words(Strings.of(_DATED.split()))


@cache
def english_pairs() -> tuple[Array, Array]:
    """The hashes of common pairs of words, and each one's share of running text."""
    table = _read("frequency_bigramdictionary_en_243_342.txt", "first", "second")
    rates = table["rate"].to_numpy()
    return (
        hash_pair(_hashes(table["first"]), _hashes(table["second"])),
        rates * (_PAIRS_COVERED / rates.sum()),
    )


def _read(name: str, *columns: str) -> pl.DataFrame:
    spec = find_spec("symspellpy")
    if spec is None or spec.origin is None:
        raise Unavailable("The English word list is missing. Install the package symspellpy.")
    schema = dict.fromkeys(columns, pl.String) | {"rate": pl.Float64}
    content = Path(spec.origin).with_name(name).read_bytes()
    return pl.read_csv(content, has_header=False, separator=" ", schema=schema)


def _respelled(table: pl.DataFrame, rules: list[tuple[str, str]]) -> pl.DataFrame:
    word = pl.col("word")
    return pl.concat(
        table.filter(word.str.contains(old)).with_columns(word.str.replace(old, new))
        for old, new in rules
    )


def _word_list(table: pl.DataFrame) -> WordList:
    """Of two rows for one word, the first counts."""
    hashes, rows = np.unique(_hashes(table["word"]), return_index=True)
    rates = table["rate"].to_numpy()[rows].astype(np.float32)
    return WordList(table["word"].gather(rows), hashes, rates)


def _hashes(words: pl.Series) -> Array:
    data = np.frombuffer((words + "\n").str.join("").item().encode(), np.uint8)
    return hash_words(Strings(data, np.append(0, np.flatnonzero(data == ord("\n")) + 1)))
