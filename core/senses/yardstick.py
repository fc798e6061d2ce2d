"""How far apart an encoder puts the senses of one word.

Some models hardly move a word's vector with its context. Distances are stretched to those of the
default model, for which the thresholds were chosen.
"""

from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Array

# What ``spread`` gives for the default model.
USUAL_SPREAD = 0.741

_SENTENCES = {
    "seal": "a seal swam among the rocks|the clerk put his seal on the deed|we seal each jar",
    "match": "he lit a match in the dark|our team lost the final match|her gloves match the coat",
    "train": "the train left the station late|they train dogs to hunt|a long train of thought",
    "letter": "she sent a letter to me|the first letter of the word|by the letter of the law",
    "fair": "the judge gave a fair hearing|they sold cattle at the fair|a girl with fair hair",
    "pound": "it cost one pound and six pence|waves pound the shore|a stray dog in the pound",
    "ring": "she wore a gold ring|the bells ring at noon|the boxer climbed into the ring",
    "sentence": "a sentence needs a verb|he served his sentence in prison|courts sentence thieves",
    "leaves": "dry leaves fell from the oak|the boat leaves at dawn|he turned the leaves of a book",
    "suit": "he wore a grey suit|she brought a suit for damages|those hours suit me well",
    "star": "a bright star rose in the east|the star of the new film|they star in a comedy",
    "board": "he sawed the board in two|the board of directors met|passengers board the ship",
}


def spread(encode: Callable[[Sequence[tuple[str, str, str]]], Array]) -> float:
    """The mean cosine distance between a word's senses, standardised over all the words here."""
    uses: list[tuple[str, str, str]] = []
    asked = []
    for word, sentences in _SENTENCES.items():
        for words in map(str.split, sentences.split("|")):
            asked.append(len(uses) + words.index(word))
            for at, own in enumerate(words):
                right = "".join(f" {later}" for later in words[at + 1 :])
                uses.append((" ".join(words[:at]), " " * (at > 0) + own, f"{right}."))
    vectors = encode(uses)
    vectors = ((vectors - vectors.mean(axis=0)) / (vectors.std(axis=0) + 1e-6))[asked]
    senses = (vectors / np.linalg.norm(vectors, axis=1)[:, None]).reshape(len(_SENTENCES), 3, -1)
    return 1 - float((senses * np.roll(senses, 1, axis=1)).sum(axis=2).mean())


def stretch(encode: Callable[[Sequence[tuple[str, str, str]]], Array]) -> float:
    """The factor for an encoder's cosine distances."""
    return round(min(USUAL_SPREAD / max(spread(encode), 1e-6), 3.0), 1)
