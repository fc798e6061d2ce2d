"""Words that stand before a person's name and are no part of it."""

_FEMININE = "mrs miss ms mme madame dame lady queen princess empress"
# After one of these comes a person; after *General* or *Prince* may come a firm or an island.
_CERTAIN = """mr mrs miss ms messrs mme madame dr sir dame hon rev prof professor pope cardinal
    archbishop senator sen president premier chancellor governor gov ambassador colonel col capt
    lieut gen"""
_OTHERS = """vice prime minister foreign congressman mayor secretary chairman judge justice king
    prince emperor sultan sheikh lord duke earl count baron bishop father general marshal admiral
    major captain lieutenant commodore commander chief acting elect ex former excellency majesty
    highness royal holiness eminence his her"""

FEMININE = set(_FEMININE.split())
COURTESIES = {"mr", "mrs", "miss", "ms", "mme", "madame", "dr", "sir", "dame", "his", "her"}
HONORIFICS = set(_CERTAIN.split())
TITLES = FEMININE | HONORIFICS | set(_OTHERS.split())


def untitled(words: list[str]) -> list[str]:
    return words[next((n for n, word in enumerate(words) if word not in TITLES), len(words)) :]
