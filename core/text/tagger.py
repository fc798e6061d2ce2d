"""spaCy, asked about a few words at a time."""

import asyncio
import importlib.util
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from core.arrays import Array, offsets, ranges
from core.corpus.corpus import Corpus
from core.downloads import cache_folder
from core.errors import Unavailable
from core.storage import whole_folder
from core.text.tokens import Gap

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_PIPELINE = "en_core_web_sm"
_VERSION = "3.8.0"
_WINDOWS_PER_DOC = 64
# spaCy works these out in Python for each new word, and the default pipeline never reads them.
_UNUSED_ATTRIBUTES = (
    "LIKE_URL LIKE_EMAIL LIKE_NUM IS_STOP IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_UPPER IS_TITLE "
    "IS_PUNCT IS_BRACKET IS_QUOTE IS_LEFT_PUNCT IS_RIGHT_PUNCT IS_CURRENCY"
)


class Window(NamedTuple):
    """spaCy tokens, of which ``start`` up to ``stop`` are the ones asked about."""

    tokens: list[str]
    start: int
    stop: int


def locate(pipeline: str) -> str | Path:
    """What to give ``spacy.load``. The default pipeline is fetched if it is not installed."""
    if pipeline != DEFAULT_PIPELINE or importlib.util.find_spec(pipeline):
        return pipeline
    folder = cache_folder() / f"{pipeline}-{_VERSION}"
    if not folder.is_dir():
        try:
            with whole_folder(folder) as scratch:
                asyncio.run(_download(scratch))
        except Exception as error:
            raise Unavailable(
                f"spaCy's {pipeline} could not be fetched from conda-forge ({error}). "
                "Install it, or set TEVO_TAGGER to the folder of a pipeline."
            ) from error
    return folder / "site-packages" / pipeline / f"{pipeline}-{_VERSION}"


async def _download(folder: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    package = f"spacy-model-{DEFAULT_PIPELINE}=={_VERSION}"
    found = await Gateway().query(["conda-forge"], ["noarch"], [package], recursive=False)
    record = next(record for records in found for record in records)
    await download_and_extract(Client(), record.url, folder, record.sha256)


@cache
def load(pipeline: str) -> "Language":
    import spacy
    from thinc.api import NumpyOps

    try:
        nlp = spacy.load(locate(pipeline), exclude=["parser", "senter"])
    except OSError as error:
        raise Unavailable(f"The spaCy pipeline “{pipeline}” cannot be loaded: {error}") from error
    if pipeline == DEFAULT_PIPELINE:
        getters = nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
        for attribute in _UNUSED_ATTRIBUTES.split():
            getters.pop(spacy.attrs.IDS[attribute], None)
    # NumPy's BLAS multiplies twice as fast as the BLIS that Thinc brings.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if model := getattr(component, "model", None):
            for layer in model.walk():
                layer.ops = ops
        # The lemmatiser looks each guess up in a list of all known words, from start to end.
        if (lookups := getattr(component, "lookups", None)) and "lemma_index" in lookups:
            index = lookups.get_table("lemma_index")
            index.update({word_class: set(words) for word_class, words in index.items()})
    return nlp


def windows(corpus: Corpus, starts: Array, stops: Array, left: int, right: int) -> list[Window]:
    """Each span with a few words around it, and their punctuation, as spaCy would split them."""
    documents = corpus.document_at(starts)
    firsts = np.maximum(starts - left, corpus.starts[documents])
    lasts = np.minimum(stops + right, corpus.starts[documents + 1] - 1)
    positions = ranges(firsts, lasts)
    in_text, place = np.unique(positions, return_inverse=True)
    entries, before = (corpus.in_turns(c.take, in_text)[place] for c in (corpus.words, corpus.gaps))
    words = np.array(corpus.vocabulary.reading.take(entries), object)
    gaps, gap = np.unique(before, return_inverse=True)
    marks = np.array([text.strip()[:1] for text in corpus.separators.text.take(gaps)], object)[gap]
    possessive = (words == "s") & (corpus.separators.kind[before] == Gap.APOSTROPHE)
    words[possessive], marks[possessive] = "'s", ""
    marked = marks != ""
    tokens = np.column_stack([marks, words])[np.column_stack([marked, marked | True])].tolist()
    ends, opens = offsets(marked + 1), offsets(lasts - firsts)[:-1]
    first, last, stop = (ends[opens + at - firsts] for at in (firsts, lasts, stops))
    start = ends[opens + starts - firsts + 1] - 1
    rows = np.column_stack([first, last, start - first, stop - first]).tolist()
    return [Window(tokens[a:b], start, stop) for a, b, start, stop in rows]


def tag(pipeline: str, asked: Sequence[Window]) -> list[tuple[str, str]]:
    """The part of speech and lemma of the first word asked about in each window."""
    from spacy.tokens import Doc

    nlp = load(pipeline)
    learned = [name for name, part in nlp.pipeline if getattr(part, "is_trainable", False)]
    features: list[int | str] = ["TAG", "POS", "MORPH", "LEMMA"]
    tagged = []
    for doc, batch, places in _run(nlp, asked, [name for name in learned if name != "ner"]):
        at = [place + window.start for place, window in zip(places, batch, strict=False)]
        rows = doc.to_array(features)[at].tolist()
        tagged += [(w.tokens[w.start], *row) for w, row in zip(batch, rows, strict=True)]
    # The rule-based components are slow, so they see only the words asked about, and each once.
    distinct = list(dict.fromkeys(tagged))
    centres = Doc(nlp.vocab, words=[row[0] for row in distinct])
    values: Any = np.array([row[1:] for row in distinct], np.uint64).reshape(-1, len(features))
    centres.from_array(features, values)
    for name, component in nlp.pipeline:
        if name not in learned:
            centres = component(centres)
    found = {row: (t.pos_, t.lemma_) for row, t in zip(distinct, centres, strict=True)}
    return [found[row] for row in tagged]


def entity_types(pipeline: str, asked: Sequence[Window]) -> list[str]:
    """The entity label on the last word asked about in each window, or an empty string."""
    nlp = load(pipeline)
    if "ner" not in nlp.pipe_names:
        return [""] * len(asked)
    shared = [
        name for name, part in nlp.pipeline if "ner" in getattr(part, "listening_components", ())
    ]
    return [
        doc[place + window.stop - 1].ent_type_
        for doc, batch, places in _run(nlp, asked, [*shared, "ner"])
        for place, window in zip(places, batch, strict=False)
    ]


def _run(
    nlp: "Language", asked: Sequence[Window], components: list[str]
) -> Iterator[tuple["Doc", Sequence[Window], list[int]]]:
    """Run components over windows, many to a document, since each document has a fixed cost."""
    from spacy.tokens import Doc

    batches = [asked[at : at + _WINDOWS_PER_DOC] for at in range(0, len(asked), _WINDOWS_PER_DOC)]
    docs = (Doc(nlp.vocab, words=[t for w in batch for t in w.tokens]) for batch in batches)
    others = [name for name in nlp.pipe_names if name not in components]
    for doc, batch in zip(nlp.pipe(docs, batch_size=4, disable=others), batches, strict=True):
        yield doc, batch, offsets([len(window.tokens) for window in batch]).tolist()
