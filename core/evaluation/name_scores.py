"""Score answers and discoveries by the rules of gold/README.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.build import Build
from core.evaluation.gold import NameCase
from core.evaluation.training import look
from core.names.answer import report
from core.names.ranker import Model
from core.names.ranking import Ranking
from core.names.subject import Subject
from core.text.tokens import keys_of

Json = dict[str, Any]

YEARS_OFF = 3
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)


class Share(NamedTuple):
    part: int
    whole: int

    def __str__(self) -> str:
        return f"{self.part / self.whole:.2f} ({self.part}/{self.whole})" if self.whole else "none"


@dataclass(frozen=True)
class Judged:
    case: NameCase
    answer: Json

    @property
    def hit(self) -> Json | None:
        """The entry that holds the other name, if it is in the top 3."""
        direct = [entry for entry in self.answer["direct"] if entry["likely"]]
        top = (*self.answer["indirect"][:3], *direct[:5])
        return next((entry for entry in top if self.case.is_answer(_names(entry))), None)

    @property
    def claims(self) -> list[Json]:
        """The likely entries that count towards precision."""
        return [] if self.case.is_not else [e for e in self.answer["indirect"] if e["likely"]]

    @property
    def wrong(self) -> list[str]:
        return [e["name"] for e in self.claims if not self.case.is_right(_names(e))]

    @property
    def merged(self) -> bool:
        likely = [e for e in self.answer["direct"] + self.answer["indirect"] if e["likely"]]
        names = [keys_of(name) for entry in likely for name in _names(entry)]
        return self.case.is_not is not None and keys_of(self.case.is_not) in names

    @property
    def year_is_right(self) -> bool:
        found = self.hit and self.hit["change_year"]
        return bool(found and self.case.year and abs(found - self.case.year) <= YEARS_OFF)

    @property
    def faults(self) -> list[str]:
        case, hit = self.case, self.hit
        found = [f"wrongly offers {name}" for name in self.wrong]
        found += [f"merged with {case.is_not}"] * self.merged
        if case.answer and not hit:
            found.append(f"misses {case.answer}")
        if hit and not hit["likely"]:
            found.append(f"is unsure of {case.answer} ({hit['confidence']:.2f})")
        if hit and case.year and not self.year_is_right:
            found.append(f"dates the change {hit['change_year']}, not {case.year}")
        return found


def judge(cases: Sequence[NameCase], builds: dict[str, Build], model: Model) -> list[Judged]:
    judged = []
    for case in cases:
        subject = Subject.asked(builds[case.corpus], case.query)
        entries = Ranking(subject, model, look=look).entries() if len(subject.spans) else []
        judged.append(Judged(case, report(subject, entries)))
    return judged


def scores(judged: Sequence[Judged]) -> dict[str, Share]:
    pairs = [one for one in judged if one.case.answer]
    hits = [one for one in pairs if one.hit]
    dated = [one for one in hits if one.case.year]
    claims = sum(len(one.claims) for one in judged)
    apart = [one for one in judged if one.case.is_not]
    return {
        "Right name in the top 3": Share(len(hits), len(pairs)),
        "Precision of likely": Share(claims - sum(len(one.wrong) for one in judged), claims),
        "Recall of likely": Share(sum(bool(o.hit and o.hit["likely"]) for o in hits), len(pairs)),
        f"Change year within {YEARS_OFF}": Share(sum(o.year_is_right for o in dated), len(dated)),
        "Look-alikes merged": Share(sum(one.merged for one in apart), len(apart)),
    }


def calibration(judged: Sequence[Judged]) -> dict[str, Share]:
    """The share of indirect entries that are right, in each band of confidence."""
    entries = [
        (entry["confidence"], one.case.is_right(_names(entry)))
        for one in judged
        for entry in one.answer["indirect"]
        if not one.case.is_not
    ]
    found = {}
    for low, high in zip((0, *BANDS), (*BANDS, 1), strict=True):
        band = [right for sure, right in entries if low <= min(sure, 0.999) < high]
        found[f"{low:.1f} to {high:.1f}"] = Share(sum(band), len(band))
    return found


def discovered(cases: Sequence[NameCase], found: Sequence[Json]) -> dict[str, bool]:
    """For each renaming, whether some discovered pairs hold its two names."""
    pairs = [sorted([keys_of(pair["old"]), keys_of(pair["new"])]) for pair in found]
    return {
        case.entity: sorted([keys_of(case.query), keys_of(case.answer)]) in pairs
        for case in cases
        if case.answer
    }


def _names(entry: Json) -> list[str]:
    return [entry["name"], *entry["forms"][:10]]
