"""The language model that turns a word in its context into a vector."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import orjson
from filelock import FileLock

from core.arrays import Array
from core.downloads import cache_folder
from core.errors import Unavailable
from core.senses import yardstick
from core.storage import whole_folder

# The most word pieces taken from each side, and from the word itself.
PIECES = 40
_BATCH = 24
# Raise this whenever what is kept of a model changes.
_FORMAT = 4


def identity(name: str) -> str:
    """A name for a model that changes when the files of a folder do."""
    files = sorted(Path(name).glob("*.*")) if Path(name).is_dir() else []
    stamp = [
        _FORMAT,
        name,
        *(f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files),
    ]
    return hashlib.sha256(orjson.dumps(stamp)).hexdigest()[:16]


def is_ready(name: str) -> bool:
    return _folder(name).is_dir()


def prepare(name: str) -> Path:
    """Fetch and convert a model, from Hugging Face or a folder, unless that has been done."""
    folder = _folder(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            try:
                with whole_folder(folder) as scratch:
                    _convert(name, scratch)
                    stretch = yardstick.stretch(Encoder(scratch).encode)
                    (scratch / "stretch.json").write_bytes(orjson.dumps(stretch))
            except Exception as error:
                cause = str(error).strip().partition("\n")[0] or type(error).__name__
                raise Unavailable(
                    f"The language model “{name}” could not be fetched or read ({cause}). "
                    "Senses from usage need it: check the network, or set TEVO_ENCODER to a folder."
                ) from error
    return folder


def _folder(name: str) -> Path:
    return cache_folder() / f"encoder-{identity(name)}"


def _convert(name: str, target: Path) -> None:
    from huggingface_hub import hf_hub_download

    from core.senses.onnx_bert import LAYOUTS, convert

    def fetch(file: str) -> Path:
        return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))

    config = orjson.loads(fetch("config.json").read_bytes())
    if config["model_type"] not in LAYOUTS:
        raise Unavailable(f"it is a {config['model_type']}, not one of {', '.join(LAYOUTS)}")
    shutil.copyfile(fetch("tokenizer.json"), target / "tokenizer.json")
    # The quantiser advises, on the root logger, a step that this graph does not need.
    logging.disable(logging.WARNING)
    try:
        convert(config, fetch("model.safetensors"), target / "model.onnx")
    finally:
        logging.disable(logging.NOTSET)


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.intra_op_num_threads = 0
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self.tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self.opening, self.closing = self.tokenizer.encode("", padding=None).ids

    def encode(self, uses: Sequence[tuple[str, str, str]]) -> Array:
        """For each left context, word and right context: the mean vector of the word's pieces."""
        texts = [text for use in uses for text in use]
        encoded = self.tokenizer.encode_batch(
            texts, add_special_tokens=False, padding=None, truncation=None
        )
        rows, places = [], []
        for left, word, right in zip(*[(encoding.ids for encoding in encoded)] * 3, strict=True):
            left, word = left[-PIECES:], word[:PIECES] or [self.closing]
            rows.append([self.opening, *left, *word, *right[:PIECES], self.closing])
            places.append(range(1 + len(left), 1 + len(left) + len(word)))
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        vectors: dict[int, Array] = {}
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            lengths = np.array([len(rows[index]) for index in batch], np.int32)
            ids = np.zeros((len(batch), lengths[-1]), np.int64)
            for row, index in enumerate(batch):
                ids[row, : lengths[row]] = rows[index]
            wanted = np.array(
                [(row, at) for row, index in enumerate(batch) for at in places[index]]
            )
            inputs = {"input_ids": ids, "position_ids": np.arange(ids.shape[1])}
            (hidden,) = self.session.run(None, inputs | {"lengths": lengths, "wanted": wanted})
            vectors |= {
                index: hidden[wanted[:, 0] == row].mean(axis=0) for row, index in enumerate(batch)
            }
        return np.array([vectors[index] for index in range(len(rows))], np.float32)


def stretch_of(name: str) -> float:
    """The factor that brings a model's cosine distances to those of the default."""
    return float(orjson.loads((prepare(name) / "stretch.json").read_bytes()))


@cache
def load(name: str) -> Encoder:
    return Encoder(prepare(name))
