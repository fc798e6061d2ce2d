"""Plant renamings in real text, to train and test on without a list of real ones."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.build import Build
from core.names.mentions import TITLES
from core.names.subject import own_words
from core.text.lexicon import Word
from core.text.tokens import words_of

_CUES = (
    "{new}, formerly {old},",
    "{new} (formerly {old})",
    "{old}, now {new},",
    "{old}, which has been renamed {new},",
    "{new}, previously known as {old},",
    "{old} ({new})",
    "{new}, the former {old},",
    "{old}, which has become {new},",
)
_PERSONAL_CUES = (
    "{new}, formerly {old},",
    "{new}, born {old},",
    "{old}, now {new},",
    "{old}, who has taken the name {new},",
    "{new}, the former {old},",
    "{old}, who became {new},",
)


@dataclass(frozen=True)
class Plant:
    old: str
    new: str
    year: int
    edits: dict[tuple[int, int], str]


def choose(build: Build, count: int, seed: int) -> tuple[list[Plant], list[str]]:
    """Some names renamed at a year in the middle of their use, and as many left as they are.

    Changes are ragged, as real ones are: the new name may be used early and the old one linger.
    Only some are announced in the text.
    """
    mentions, forms, chance = build.mentions, build.forms, random.Random(seed)
    year_of = build.corpus.catalogue.year
    names = [int(n) for n in build.profiles.name if _is_plain_name(build, int(n))]
    # Well-known names are few, but they are what people ask about.
    names.sort(
        key=lambda name: chance.random() ** (1 / mentions.documents[name] ** 0.6), reverse=True
    )
    plants, stable, used = [], [], set()
    for name in names:
        label = mentions.label[name]
        spans = forms.spans(mentions, np.array([name]))[0]
        documents = build.corpus.document_at(spans[:, 0])
        years = year_of[np.unique(documents)]
        year = int(np.quantile(years, chance.uniform(0.25, 0.75)))
        if min((years < year).sum(), (years >= year).sum()) < 4 or used & {*own_words(label)}:
            continue
        used |= {*own_words(label)}
        if len(stable) < len(plants):
            stable.append(label)
        elif len(plants) < count:
            person = build.types.kind(name) == "person" and mentions.width[name] > 1
            new, told = _new_name(label, person, chance)
            early, late = chance.choice([0, 0, 0.02, 0.1, 0.4]), chance.choice([1, 0.98, 0.9, 0.7])
            # Some writers keep to one name, and some use both.
            mixing = chance.choice([0, 0.3, 1])
            draws = {document: chance.random() for document in documents.tolist()}
            edits = {
                (a, b): new
                for (a, b), d in zip(spans.tolist(), documents.tolist(), strict=True)
                if (chance.random() if chance.random() < mixing else draws[d])
                < (late if year_of[d] >= year else early)
            }
            announcing = spans[year_of[documents] >= year][:12].tolist()
            for a, b in chance.sample(announcing, told):
                edits[a, b] = chance.choice(_PERSONAL_CUES if person else _CUES).format(
                    old=label, new=new
                )
            plants.append(Plant(label, new, year, edits))
    return plants, stable


def records(build: Build, plants: list[Plant]) -> Iterator[dict[str, Any]]:
    corpus = build.corpus
    edits = sorted(edit for plant in plants for edit in plant.edits.items())
    bounds = np.searchsorted([start for (start, _), _ in edits], corpus.starts)
    for document, first in enumerate(corpus.starts[:-1].tolist()):
        pieces = corpus.pieces(first, corpus.starts[document + 1])
        for (start, stop), text in edits[bounds[document] : bounds[document + 1]]:
            place = slice(2 * (start - first) + 1, 2 * (stop - first))
            pieces[place] = [text] + [""] * (2 * (stop - start) - 2)
        yield corpus.catalogue.describe(document) | {"text": "".join(pieces)}


def _is_plain_name(build: Build, name: int) -> bool:
    mentions, corpus = build.mentions, build.corpus
    last = corpus.words[mentions.spans(mentions.of(name)[:1])[0, 1] - 1]
    uses = corpus.vocabulary.key_count[corpus.vocabulary.key[last]]
    return bool(
        mentions.documents[name] >= 8
        and mentions.alone[name] > 0.6 * mentions.count(name)
        and build.forms.bare[name] == name
        and build.types.kind(name) in ("person", "place", "organisation")
        and build.lexicon.word_class[last] == Word.PROPER
        and mentions.keys[name].split()[-1] not in TITLES
        and mentions.keys[name].partition(" of ")[0] not in TITLES
        and (mentions.width[name] > 1 or 2 * mentions.count(name) > uses)
    )


def _new_name(old: str, person: bool, chance: random.Random) -> tuple[str, int]:
    """A new name, and how many times the text announces it."""

    def invented() -> str:
        syllables = (chance.choice("bdgklmnprstvz") + chance.choice("aeiou") for _ in range(3))
        return ("".join(syllables) + chance.choice(["", "n", "ria", "l"])).capitalize()

    words, kind = words_of(old), chance.random()
    if person and kind < 0.6:
        given = [word for word in words[:-1] if word.lower() not in TITLES]
        if given and len(given[0]) > 1:
            return f"{given[0]} {invented()}", chance.choice([0, 0, 1, 2])
    if person or words[0].lower() in TITLES:
        return f"{invented()} {invented()}", chance.choice([1, 1, 2, 3])
    told = chance.choice([0, 0, 0, 1, 2, 3])
    if old.isupper():
        return invented()[: chance.choice([3, 4, 5])].upper(), told
    if kind < 0.15 and len(old) > 4 and len(words) == 1:
        at = chance.randrange(1, len(old))
        return old[:at] + chance.choice([c for c in "aeiouy" if c != old[at]]) + old[at + 1 :], 0
    if kind < 0.6 and len(own_words(old)) > 1:
        return old.replace(chance.choice([w for w in words if w[0].isupper()]), invented()), told
    return invented() if kind < 0.85 else f"{invented()} {invented()}", told
