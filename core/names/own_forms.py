"""A name's longer and shorter forms, and how sure it is that each means the same thing."""

from typing import Any

import numpy as np

from core.names import ranker
from core.names.candidates import Candidates
from core.names.entries import entry_for
from core.names.spelling import letters, spellings_of
from core.names.subject import Subject, own_words, rows_of
from core.names.titles import untitled

Json = dict[str, Any]

MOST_OWN_FORMS = 6
# Of forms that nothing else in the collection could mean, these shares are right.
UNRIVALLED = 0.95
UNRIVALLED_SURNAME = 0.75


def own_forms(candidates: Candidates) -> list[Json]:
    subject = candidates.subject
    own, mentions, forms = subject.name, subject.stock.mentions, subject.stock.forms
    if own is None:
        return []
    entries = []
    # A form without the whole name in it finds documents that the name does not.
    others = [form for form in forms.of(mentions, own) if form != own]
    if subject.is_word:
        # *Underdeveloped* is a form of *under-developed*; an inflection is no other name.
        others = [
            form for form in others if letters(mentions.label[form]) == letters(subject.label)
        ]
    others.sort(key=lambda form: mentions.keys[own] in mentions.keys[form])
    for form in others[:MOST_OWN_FORMS]:
        if subject.is_word:
            sure, why = UNRIVALLED, ["It is the same word, written as one or as two."]
        else:
            person = forms.pool[form] == forms.pool[own]
            sure = (_as_a_person if person else _as_a_style)(subject, own, form)
            why = ["It is the same name, with or without a title, given name or style of state."]
        if sure < ranker.LIKELY:
            why.append("But the shorter of the two also stands for something else.")
        entries.append(
            entry_for(candidates, form, pooled=False)
            | {"relation": "concurrent", "order": None, "change_year": None, "own_form": True}
            | {"forms": [mentions.label[form]], "reasons": why}
            | {"confidence": round(sure, 3), "likely": sure >= ranker.LIKELY}
        )
    return sorted(entries, key=lambda entry: -entry["confidence"])


def _as_a_person(subject: Subject, own: int, form: int) -> float:
    """The person's share of the documents that name anyone with the shorter form's words."""
    stock = subject.stock
    short = min((untitled(stock.mentions.keys[name].split()) for name in (own, form)), key=len)
    if len(short) > 1 or len(short[0]) < 3:
        return UNRIVALLED if len(short) > 1 else 0.1
    names = stock.profiles.name[spellings_of(stock).holding(short[0])]
    others = names[(stock.types.votes[names, 0] > 0) & (names != stock.forms.pool[own])]
    rivals = sum(
        int(stock.mentions.documents[name])
        for name in others.tolist()
        if own_words(stock.mentions.label[name])[-1] == short[0]
    )
    documents = int(stock.mentions.documents[stock.forms.pool == stock.forms.pool[own]].sum())
    return UNRIVALLED_SURNAME * documents / (documents + rivals)


def _as_a_style(subject: Subject, own: int, form: int) -> float:
    """*Republic of Korea* is *Korea* only as far as no other style of it is used in its years.

    Its share of the styles is squared, since two that are both common are two states.
    """
    forms, profiles, rows = subject.stock.forms, subject.stock.profiles, rows_of(subject.stock)
    bare = forms.bare[own]
    style = form if forms.pool[form] != bare else own
    styles = rows[(forms.bare == bare) & (forms.pool != bare) & (rows >= 0)]
    if rows[style] < 0:
        return UNRIVALLED / (1 + len(styles))
    mine, every = np.diff(profiles.evidence[rows[style]]), np.diff(profiles.evidence[styles])
    if not mine.any():
        return UNRIVALLED / len(styles)
    around = np.convolve(mine > 0, np.ones(3))[1:-1] > 0
    return UNRIVALLED * float(mine.sum() / every[:, around].sum()) ** 2
