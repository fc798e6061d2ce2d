"""Invent a new name for something, in each of the ways in which names change."""

import random
import re
from dataclasses import dataclass

from core.names.titles import TITLES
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
    "{old}, under its new name of {new},",
    "{old}, which will from this year on be known as {new},",
    "{new}, as the old {old} is now called,",
    "{old}, a name that gave way last year to {new},",
)
_PERSONAL_CUES = (
    "{new}, formerly {old},",
    "{new}, born {old},",
    "{old}, now {new},",
    "{old}, who has taken the name {new},",
    "{new}, the former {old},",
    "{old}, who became {new},",
    "{old}, who will henceforth be known to the world as {new},",
    "{old}, elected this year as {new},",
    "{old} was chosen yesterday and took the name {new}",
    "{new}, whom many still know by the name of {old},",
)
_WORD_CUES = ("{old}, or {new},", "{new} ({old})", "{new}, formerly called {old},")
_SPLIT_CUES = ("{old}, now divided into {new},", "{new}, the successors of {old},", "{new}")


@dataclass(frozen=True)
class Change:
    """``new`` has two names for a split. ``surname`` is the old and new one of a marriage."""

    new: tuple[str, ...]
    announcements: tuple[str, ...] = ()
    concurrent: bool = False
    surname: tuple[str, str] | None = None

    def rewrite(self, mention: str, draw: float) -> str:
        if self.surname and self.surname[0] in mention:
            return mention.replace(*self.surname)
        return self.new[int(draw * len(self.new))]


def change_of(old: str, kind: str | None, chance: random.Random) -> Change:
    def told(new: str, cues: tuple[str, ...], *times: int) -> tuple[str, ...]:
        return tuple(
            chance.choice(cues).format(old=old, new=new) for _ in range(chance.choice(times))
        )

    words, way = words_of(old), chance.random()
    given = [word for word in words[:-1] if word.lower() not in TITLES]
    longest = max(words, key=len)
    if way < (0.2 if kind == "word" else 0.12) and len(longest) > 3 and not old.isupper():
        return Change((old.replace(longest, _respelt(longest, chance)),), concurrent=way < 0.04)
    if kind == "word":
        part = words[0] if way < 0.8 else old
        made = _derived(part, chance) if way < 0.26 else _word(chance)
        new = old.replace(part, made.lower(), 1)
        return Change((new,), told(new, _WORD_CUES, 0, 0, 0, 1, 2))
    if kind == "person" and way < 0.6 and given and len(given[0]) > 1:
        surname = words[-1], _word(chance)
        new = old.replace(*surname)
        return Change((new,), told(new, _PERSONAL_CUES, 0, 0, 1, 2), surname=surname)
    if kind == "person" or words[0].lower() in TITLES:
        new = f"{_word(chance)} {chance.choice(['IV', 'XII', _word(chance)])}"
        return Change((new,), told(new, _PERSONAL_CUES, 1, 1, 2, 3))
    if old.isupper():
        new = old[: chance.choice([0, 1, 2])] + _word(chance)[: chance.choice([3, 4])].upper()
    elif way < 0.24 and len(longest) > 6:
        parts = (_derived(longest, chance), _word(chance)[:2] + longest[-6:])
        return Change(parts, told(" and ".join(parts), _SPLIT_CUES, 1, 2, 3))
    elif way < 0.36 and len(longest) > 4:
        new = _derived(longest, chance)
    elif way < 0.65 and len(words) > 1:
        new = old.replace(chance.choice([w for w in words if w[0].isupper()]), _word(chance), 1)
    else:
        new = _word(chance) if way < 0.88 else f"{_word(chance)} {_word(chance)}"
    return Change((new,), told(new, _CUES, 0, 0, 0, 0, 1, 2))


def _word(chance: random.Random) -> str:
    syllables = (chance.choice("bdgklmnprstvz") + chance.choice("aeiou") for _ in range(3))
    return ("".join(syllables) + chance.choice(["", "n", "ria", "l"])).capitalize()


def _derived(word: str, chance: random.Random) -> str:
    return word[: chance.randint(3, max(3, len(word) - 2))] + _word(chance)[2:]


def _respelt(word: str, chance: random.Random) -> str:
    """One vowel changed or added."""
    at = chance.choice([m.start() for m in re.finditer("[aeiouy]", word) if m.start()] or [1])
    other = chance.choice([vowel for vowel in "aeiouy" if vowel != word[at]])
    return word[:at] + chance.choice([other, other, word[at] + other]) + word[at + 1 :]
