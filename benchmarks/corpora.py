"""The texts that are timed: real corpora, and a large one made from them."""

import lzma
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from core.storage import whole_folder

# The share of letters misread: about one word in fifty, on top of the errors already there.
NOISE = 0.004
FILES = 16

_LETTERS = np.frombuffer(b"abcdefghijklmnopqrstuvwxyz", np.uint8)
_LOOK_ALIKES = dict(zip(b"abcdefghilmnorstuvwy", b"oheactqblinucnflnyvv", strict=True))
_MISREAD = np.array([_LOOK_ALIKES.get(byte, byte) for byte in range(256)], np.uint8)


def records(corpus: Path) -> Iterator[dict[str, Any]]:
    """The records of a folder of JSON Lines files, plain or compressed with xz."""
    for path in sorted(corpus.glob("*.jsonl*")):
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
            yield from map(orjson.loads, file)


def misread(text: str, random: np.random.Generator) -> str:
    """Change a few letters: most to a look-alike, some to any letter, a space or nothing."""
    data = np.frombuffer(text.encode(), np.uint8).copy()
    at = random.integers(len(data), size=random.binomial(len(data), NOISE))
    at = at[np.isin(data[at], _LETTERS)]
    choices: list[Any] = [_MISREAD[data[at]], random.choice(_LETTERS, len(at)), ord(" "), 0]
    data[at] = np.choose(random.choice(4, len(at), p=[0.55, 0.3, 0.05, 0.1]), choices)
    return data.tobytes().replace(b"\0", b"").decode()


def generate(corpora: Sequence[Path], words: int, folder: Path) -> None:
    """Copy the corpora until there are so many words, with fresh noise in each copy.

    ``large`` has them all, and ``tenth`` every tenth document. ``addition`` has one more for
    every hundred, so it touches every period: the hardest case for an addition.
    """
    random, written = np.random.default_rng(0), 0
    with whole_folder(folder) as scratch, ExitStack() as stack:
        files = {}
        for name, number in (("large", FILES), ("tenth", 4), ("addition", 1)):
            (scratch / name).mkdir()
            paths = [scratch / name / f"{n:02}.jsonl" for n in range(number)]
            files[name] = [stack.enter_context(path.open("wb")) for path in paths]

        def write(name: str, number: int, record: dict[str, Any]) -> None:
            files[name][number % len(files[name])].write(orjson.dumps(record) + b"\n")

        for number, record in enumerate(_copies(corpora)):
            text = record["text"]
            noisy = record | {"text": misread(text, random)}
            write("large", number, noisy)
            if number % 10 == 0:
                write("tenth", number // 10, noisy)
            if number % 100 == 0:
                more = {"id": f"more-{record['id']}", "text": misread(text, random)}
                write("addition", 0, record | more)
            written += len(text.split())
            if written >= words:
                break


def _copies(corpora: Sequence[Path]) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryFile() as plain:
        for corpus in corpora:
            for record in records(corpus):
                record |= {"id": f"{corpus.name}-{record['id']}", "corpus": corpus.name}
                plain.write(orjson.dumps(record) + b"\n")
        for copy in count():
            plain.seek(0)
            for record in map(orjson.loads, plain):
                yield record | {"id": f"{copy}-{record['id']}"}
