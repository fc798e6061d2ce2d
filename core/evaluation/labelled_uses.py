"""Uses of words whose senses people have labelled: SemCor and Senseval, as records to ingest.

A record is one use: its ``word``, its ``sense``, and the ``offset`` of the word in its text.
Neither corpus spans time, so each word's senses are given dates that part them to a random degree.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from core.evaluation.nltk_data import reading

LEAST_USES = 70
MOST_USES = 200
MOST_WORDS = 100
_PARTS_OF_SPEECH = ("1", "2", "3", "5")  # WordNet's nouns, verbs and adjectives
_AUXILIARIES = ("be", "have", "do")


class Use(NamedTuple):
    sense: str
    tokens: Sequence[str]
    place: int


def records(seed: int = 0) -> Iterator[dict[str, Any]]:
    with reading("semcor", "senseval"):
        semcor, senseval = _semcor(), _senseval()
    common = sorted(word for word in semcor.keys() - senseval if len(semcor[word]) >= LEAST_USES)
    words = random.Random(seed).sample(common, min(MOST_WORDS - len(senseval), len(common)))
    for word, uses in (senseval | {word: semcor[word] for word in words}).items():
        chance = random.Random(f"{seed} {word}")
        uses = chance.sample(uses, min(len(uses), MOST_USES))
        lateness = _lateness([use.sense for use in uses], chance)
        for number, (sense, tokens, place) in enumerate(uses):
            left = _joined([*tokens[:place], "x"])[:-1]
            year = 1900 + 50 * (chance.random() < lateness[sense]) + chance.randrange(50)
            yield {
                "id": f"{word}-{number}",
                "date": str(year),
                "text": left + _joined(tokens[place:]),
                "word": word,
                "sense": sense,
                "offset": len(left),
            }


def _lateness(senses: list[str], chance: random.Random) -> dict[str, float]:
    """Each sense's chance of the later half. The commonest leans one way, the rest either way."""
    strength = chance.random() / 2
    (commonest, _), *others = Counter(senses).most_common()
    leanings = {sense: chance.choice([-1, 1, 1]) for sense, _ in others} | {commonest: -0.4}
    return {sense: 0.5 + strength * leaning for sense, leaning in leanings.items()}


def _semcor() -> dict[str, list[Use]]:
    from nltk.corpus import semcor

    uses = defaultdict(list)
    for file in semcor.fileids():
        for sentence in semcor.xml(file).iter("s"):
            tokens = [(token.text or "").replace("_", " ") for token in sentence]
            for place, token in enumerate(sentence):
                lemma, key = token.get("lemma", ""), token.get("lexsn", "")
                plain = lemma.isalpha() and "pn" not in token.attrib and ";" not in key
                if plain and key.startswith(_PARTS_OF_SPEECH) and lemma not in _AUXILIARIES:
                    uses[lemma].append(Use(key, tokens, place))
    return dict(uses)


def _senseval() -> dict[str, list[Use]]:
    from nltk.corpus import senseval

    uses = defaultdict(list)
    for instance in senseval.instances():
        tokens = [token[0] if isinstance(token, tuple) else "" for token in instance.context]
        uses[instance.word.partition("-")[0]].append(
            Use(instance.senses[0], tokens, instance.position)
        )
    return dict(uses)


def _joined(tokens: Sequence[str]) -> str:
    text = " ".join(filter(None, tokens)).replace("`` ", '"').replace(" ''", '"')
    return re.sub(r" (?=[,.;:?!)]|'\w|n't)", "", text)
