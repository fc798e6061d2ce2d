"""From the ranker's confidences to the entries of an answer."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.names import ranker, spelling
from core.names.candidates import Candidates
from core.names.entries import MOST_FORMS, entry_for, first_change, reasons
from core.names.own_forms import own_forms
from core.names.subject import Subject, own_words

Json = dict[str, Any]

MOST_WEAK = 5
MOST_LOOKED_AT = 20
LEAST_SHOWN = 0.005
MISPRINT_SHARE = 0.05


class Choice(NamedTuple):
    """Candidates that are one co-reference, by their places in the shortlist; its name first."""

    members: list[int]
    confidence: float


class Ranking:
    def __init__(
        self,
        subject: Subject,
        model: ranker.Model,
        periods: Sequence[tuple[int, int]] = (),
        look: ranker.Look = ranker.shortlist_of,
    ) -> None:
        self.subject, self.model, self.look = subject, model, look
        self.candidates = Candidates(subject, periods)
        if periods or subject.name is None:
            own = ranker.shortlist(self.candidates)
        else:
            own = look(subject.build, subject.stock, subject.name)
        self.names, self.features = own
        self.labels = subject.stock.mentions.label.take(self.names)
        self.documents = subject.stock.mentions.documents[self.names]
        self.confidence = ranker.confidence(subject, own, ranker.weights_for(subject, model), look)

    @cached_property
    def misprints(self) -> list[int]:
        """Rare look-alikes of the subject that are not likely to be a spelling of their time."""
        if not self.features:
            return []
        rare = self.documents <= MISPRINT_SHARE * self.candidates.evidence[-1]
        weak = self.confidence < ranker.LIKELY
        found = np.flatnonzero(rare & weak & (self.features["respelt, alike in context"] > 0.1))
        return sorted(found.tolist(), key=lambda index: -self.confidence[index])

    @cached_property
    def choices(self) -> list[Choice]:
        """Best first. Styles and spellings of one name count once, under the commonest good one."""
        order = np.argsort(-self.confidence, kind="stable")[:MOST_LOOKED_AT].tolist()
        found: list[Choice] = []
        for index in (index for index in order if index not in self.misprints):
            same = (one for one in found if self._are_one(index, one.members[0]))
            if (choice := next(same, None)) is None:
                found.append(Choice([index], float(self.confidence[index])))
            elif self._is_better_name(index, choice):
                choice.members.insert(0, index)
            else:
                choice.members.append(index)
        return found

    @cached_property
    def parts(self) -> list[int]:
        """The names that the subject split into: likely later ones that are listed together."""
        later = [
            choice.members[0]
            for choice in self.choices
            if choice.confidence >= ranker.LIKELY and self.features["later"][choice.members[0]]
        ]
        parts: list[int] = []
        for one in later:
            # *Slovak Republic* is listed with *Czech Republic*, but is no third part.
            if all(self._are_two_things(one, part) for part in parts):
                parts += [one] * any(self._are_two_things(one, other) for other in later)
        return [int(self.names[part]) for part in parts]

    def entries(self) -> list[Json]:
        """The likely names, the subject's own forms, then a few weak ones; misprints as one."""
        likely, weak, shown = [], [], {True: 0, False: 0}
        for choice in self.choices:
            direct = self.subject.shares_a_word(self.labels[choice.members[0]])
            room = MOST_WEAK if choice.confidence >= LEAST_SHOWN else 0 if direct else 3
            if choice.confidence >= ranker.LIKELY:
                likely.append(self._entry(choice))
            elif shown[direct] < room:
                shown[direct] += 1
                weak.append(self._entry(choice))
        if self.misprints:
            entry = self._entry(Choice(self.misprints, float(self.confidence[self.misprints[0]])))
            why = ["It is rare and nearly the same, so it may be a misprint or an OCR error."]
            weak.append(entry | {"order": None, "change_year": None, "reasons": why})
            weak.sort(key=lambda one: -one["confidence"])
        own = own_forms(self.candidates)
        sure = [entry for entry in own if entry["likely"]]
        return [*likely, *sure, *weak, *(entry for entry in own if not entry["likely"])]

    def _entry(self, choice: Choice) -> Json:
        index, likely = choice.members[0], choice.confidence >= ranker.LIKELY
        name = int(self.names[index])
        entry = entry_for(self.candidates, name)
        forms = dict.fromkeys([*(self.labels[n] for n in choice.members[:4]), *entry["forms"]])
        entry |= {
            "forms": list(forms)[:MOST_FORMS],
            "confidence": round(choice.confidence, 3),
            "likely": likely,
        }
        if choice.confidence < 0.2 and index not in self.misprints:
            entry["relation"] = "unknown"
        if likely and entry["change_year"]:
            entry["first_change"] = first_change(self.candidates, name)
            if self._is_split(name, entry["order"]):
                entry["relation"] = "split"
        own = {feature: float(values[index]) for feature, values in self.features.items()}
        return entry | {"reasons": reasons(own, entry, self.subject.label)}

    def _is_split(self, name: int, order: str) -> bool:
        if order == "later":
            return name in self.parts
        whole = Ranking(self.subject.other(name), self.model, look=self.look)
        return self.subject.name in whole.parts

    def _are_one(self, one: int, other: int) -> bool:
        later, bare = (
            self.features["later"],
            self.subject.stock.forms.bare[self.names[[one, other]]],
        )
        if later[one] != later[other] and self.confidence[one] >= ranker.LIKELY:
            return False
        low, high = sorted(self.documents[[one, other]])
        a, b = self.labels[one], self.labels[other]
        respelt = (4 * low <= high or len(own_words(a)) > 1) and spelling.is_respelling(a, b)
        return bool(bare[0] == bare[1] or respelt)

    def _is_better_name(self, index: int, choice: Choice) -> bool:
        """*Zimbabwe* is better than *Republic of Zimbabwe*, and *Türkiye* than *Tiirkiye*."""
        head, later = choice.members[0], self.features["later"]
        return bool(
            not self.subject.is_word
            and later[index] == later[head]
            and self.documents[index] > 2 * self.documents[head]
            and self.confidence[index] > 0.1 * choice.confidence
        )

    def _are_two_things(self, one: int, other: int) -> bool:
        a, b = self.labels[one], self.labels[other]
        if (
            one == other
            or self.subject.is_word
            or spelling.is_acronym(a, b)
            or spelling.is_acronym(b, a)
        ):
            return False
        theirs = self.look(self.subject.build, self.subject.stock, int(self.names[one]))
        place = theirs.names == self.names[other]
        listed = theirs.features["listed together, for their size"][place] if place.any() else 0
        return bool(listed > ranker.LISTED_AS_TWO)
