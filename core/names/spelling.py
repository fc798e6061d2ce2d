"""How alike two names look."""

from rapidfuzz.distance import OSA, JaroWinkler, LCSseq, Prefix

from core.names.subject import own_words
from core.text.tokens import words_of


def initials(name: str) -> str:
    return "".join(word[0] for word in own_words(name))


def is_acronym(short: str, long: str) -> bool:
    letters = "".join(words_of(short))
    if not (letters.isupper() and len(letters) > 1 and len(own_words(long)) > 1):
        return False
    with_small_words = "".join(word[0] for word in words_of(long)).lower()
    return letters.lower() in (initials(long), with_small_words)


def likeness(a: str, b: str) -> float:
    """From 0 to 1, by the edits that turn the letters of one into those of the other."""
    return OSA.normalized_similarity("".join(own_words(a)), "".join(own_words(b)))


def is_respelling(a: str, b: str) -> bool:
    one, other = "".join(own_words(a)), "".join(own_words(b))
    edits = OSA.distance(one, other)
    return not a.isupper() and edits <= (2 if min(len(one), len(other)) >= 7 else 1)


def word_likeness(a: str, b: str) -> tuple[float, float]:
    """Of the words that the two do not share: the likest pair, and the longest common start."""
    one, other = set(own_words(a)), set(own_words(b))
    pairs = [(x, y) for x in one - other for y in other - one if min(len(x), len(y)) > 3]
    likest = max(
        (
            JaroWinkler.similarity(x, y) * LCSseq.normalized_similarity(x, y) ** 0.5
            for x, y in pairs
        ),
        default=0,
    )
    return likest, min(max((Prefix.similarity(x, y) for x, y in pairs), default=0), 6) / 6
