"""Score OCR repair against articles whose text people have corrected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import orjson
from rapidfuzz.distance import Levenshtein

from core.arrays import Array
from core.corpus.assemble import merge, write_repaired
from core.corpus.corpus import Corpus
from core.corpus.shard import Version, write_shard
from core.errors import Mistake
from core.text.repair import apply, learn

_FIELDS = ("ocr_text", "ground_truth")


class Article(NamedTuple):
    ocr: str
    truth: str


@dataclass(frozen=True)
class Scores:
    """Counts of words, pooled over the articles."""

    words: int
    errors_before: int
    errors_after: int
    changed_in_truth: int
    right_before: int
    spoiled: int  # right in the OCR, and wrong after repair

    @property
    def reduction(self) -> float | None:
        return 1 - self.errors_after / self.errors_before if self.errors_before else None

    @property
    def harm(self) -> float:
        return self.changed_in_truth / max(self.words, 1)


def read_articles(path: Path) -> list[Article]:
    """JSON Lines with the fields ``ocr_text`` and ``ground_truth``."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise Mistake(f"{path} cannot be read as UTF-8 text: {error}") from error
    articles = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise Mistake(f"Line {number} of {path} is not JSON: {error}") from error
        if not isinstance(record, dict) or any(type(record.get(f)) is not str for f in _FIELDS):
            raise Mistake(f"Line {number} of {path} needs the texts {' and '.join(_FIELDS)}.")
        articles.append(Article(*(record[field] for field in _FIELDS)))
    if not articles:
        raise Mistake(f"{path} has no articles.")
    return articles


def scored_words(text: str) -> list[str]:
    """Runs of letters and digits in lower case, with ``¬`` hyphenations joined."""
    return re.findall(r"[^\W_]+", re.sub(r"¬\s*", "", text).lower())


def score(articles: Sequence[Article], ocr: Sequence[str], truth: Sequence[str]) -> Scores:
    """``ocr`` and ``truth`` are the two texts of each article after repair."""
    totals = np.zeros(6, np.int64)
    for article, *repaired in zip(articles, ocr, truth, strict=True):
        before, right, after, changed = map(scored_words, (*article, *repaired))
        found = _matched(before, right)
        errors = (Levenshtein.distance(words, right) for words in (before, after, changed))
        totals += [len(right), *errors, len(found), len(found - _matched(after, right))]
    return Scores(*totals.tolist())


def evaluate(articles: Sequence[Article], beside: Sequence[tuple[Corpus, Array]]) -> Scores:
    """Repair the OCR, and then the truth, each in one collection with some other documents.

    ``beside`` holds printed corpora, each with a mask of its documents.
    """
    ocr, truth = zip(*articles, strict=True)
    return score(articles, repaired(ocr, beside), repaired(truth, beside))


def repaired(texts: Sequence[str], beside: Sequence[tuple[Corpus, Array]] = ()) -> list[str]:
    """Some texts as an ingest would repair them."""
    versions = [Version(n, f"{n:09}", "", "", "{}", text) for n, text in enumerate(texts)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_shard(versions, folder / "printed")
        printed = Corpus.load(folder / "printed")
        corpora, kept = zip(*beside, (printed, np.ones(len(texts), bool)), strict=True)
        merge(corpora, kept, folder / "all")
        write_repaired(printed, apply(learn(Corpus.load(folder / "all")), printed), folder / "read")
        read = Corpus.load(folder / "read")
        return [read.text(document, repaired=True) for document in range(len(texts))]


def _matched(words: list[str], right: list[str]) -> set[int]:
    """The places of the right words that a text has."""
    blocks = Levenshtein.editops(words, right).as_matching_blocks()
    return {block.b + step for block in blocks for step in range(block.size)}
