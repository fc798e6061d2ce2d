"""A term's senses as JSON, by either method."""

from typing import Any

import numpy as np

from core.arrays import Array, distinct, joined
from core.build import Build
from core.corpus.passages import passage
from core.query.timeline import frequency
from core.senses.inquiry import Inquiry
from core.senses.model import Cluster, Path, Senses, Unit
from core.senses.sources import main_sources, telling_fields
from core.senses.summary import summarise

Json = dict[str, Any]

LEAST_FOR_A_SHARE = 5


def senses_of(build: Build, **asked: Any) -> Json:
    """The answer. Under ``uses`` it has the span of each use that was clustered, by cluster."""
    inquiry = Inquiry(build, **asked)
    return Report(inquiry, inquiry.senses()).json()


def cluster_ids(senses: Senses) -> dict[str, Cluster]:
    """``p2u1c3`` is the third cluster of the first unit of the second path."""
    return {
        f"p{p}u{u}c{c}": cluster
        for p, path in enumerate(senses.paths, 1)
        for u, unit in enumerate(path.units, 1)
        for c, cluster in enumerate(unit.clusters, 1)
    }


def wilson(share: Array, observations: Array | int) -> tuple[Array, Array]:
    """The 95% interval of a share."""
    n = np.asarray(observations, float)
    centre, spread = share + 1.92 / n, 1.96 * np.sqrt(share * (1 - share) / n + 0.96 / n**2)
    low, high = (np.clip((centre + sign * spread) / (1 + 3.84 / n), 0, 1) for sign in (-1, 1))
    return np.minimum(low, share), np.maximum(high, share)


class Report:
    def __init__(self, inquiry: Inquiry, senses: Senses) -> None:
        self.inquiry, self.senses, self.corpus = inquiry, senses, inquiry.build.corpus
        self.document = self.corpus.document_at(senses.spans[:, 0])
        self.month = self.corpus.catalogue.month[self.document]
        periods = inquiry.periods
        self.periods = [periods.describe(index) for index in range(len(periods))] if periods else []
        self.period = periods.index(self.month) if periods else self.month
        self.placed = distinct(joined([path.uses for path in senses.paths]))
        self.fields = telling_fields(self.corpus.catalogue, self.document[self.placed])
        self.ids = {cluster: id for id, cluster in cluster_ids(senses).items()}

    def json(self) -> Json:
        inquiry, corpus = self.inquiry, self.corpus
        found = inquiry.term.spans(inquiry.documents)
        if inquiry.periods:
            period = inquiry.periods.index(corpus.catalogue.month[inquiry.documents])
            per_document = corpus.count_by_document(found.start)[inquiry.documents]
            for name, weights in (
                ("occurrences", per_document),
                ("words", corpus.sizes[inquiry.documents]),
            ):
                for row, total in zip(
                    self.periods, np.bincount(period, weights, len(self.periods)), strict=True
                ):
                    row[name] = int(total)
            for row, uses in zip(self.periods, self._by_period(self.placed), strict=True):
                row |= {"uses": int(uses), "gap": row["words"] == 0}
        _, examples, counts = np.unique(
            corpus.keys_at(found.start).astype(np.int64) << 32 | corpus.keys_at(found.stop - 1),
            return_index=True,
            return_counts=True,
        )
        forms = found.only(examples[np.argsort(-counts, kind="stable")[:8]]).pairs().tolist()
        answer = {
            "term": " ".join(inquiry.q.split()),
            "method": inquiry.method,
            "forms": [corpus.phrase(*span).lower() for span in forms],
            "occurrences": len(found.start),
            "periods": self.periods if len(found.start) else [],
            "change": self._change(),
            "paths": [self._path(f"p{n}", path) for n, path in enumerate(self.senses.paths, 1)],
            "frequency": frequency(corpus, found.start, inquiry.documents),
            "uses": {id: self.senses.spans[c.uses].tolist() for c, id in self.ids.items()},
            "_sorter": self.senses.sorter,
        }
        return answer | {"summary": summarise(answer, dated=bool(self.periods))}

    def _by_period(self, uses: Array) -> Array:
        return np.bincount(self.period[uses], minlength=len(self.periods))

    def _date(self, month: int) -> str:
        """A year; or a month, where periods are not whole years."""
        by_month = self.inquiry.periods and self.inquiry.periods.width % 12
        return f"{month // 12:04}-{month % 12 + 1:02}" if by_month else str(month // 12)

    def _first_use(self, path: Path) -> tuple[int, int]:
        start, stop = (
            path.first_use or self.senses.spans[path.uses[0] if len(path.uses) else 0].tolist()
        )
        return int(start), int(stop)

    def _change(self) -> Json:
        """For ``usage`` the test is of the paths' shares, so noise that moves no sense passes."""
        from core.senses import change

        senses = self.senses
        split = change.best_split(senses.vectors, self.month) if senses.paths else None
        if split is None:
            return {
                "score": 0.0,
                "changed": False,
                "year": None,
                "date": None,
                "p": 1.0,
                "before": [],
                "after": [],
            }
        if senses.blind is not None:
            features = senses.blind
        else:
            # List clusters are made period by period, so their shares would differ by design.
            commonest = np.argsort(-senses.vectors.sum(axis=0), kind="stable")[:20]
            features = senses.vectors[:, commonest].toarray()
        p = change.p_value(features, self.document, self.month)
        return {
            "score": split.score,
            "changed": p <= change.LEVEL,
            "year": split.month // 12,
            "date": self._date(split.month),
            "p": round(p, 4),
            **self._company(self.month < split.month),
        }

    def _company(self, early: Array) -> Json:
        """The words that stand near the term before and after its split, if they truly differ."""
        from core.senses import change

        company = self.senses.company
        if company is not None:
            commonest = np.argsort(-company.nearness.sum(axis=0), kind="stable")[:20]
            features = company.nearness[:, commonest].toarray()
            half = (self.month > np.median(self.month)).astype(int)
            if change.p_value(features, self.document, half) <= change.LEVEL:
                before, after = (company.terms(np.flatnonzero(side), 5) for side in (early, ~early))
                return {"before": before, "after": after}
        return {"before": [], "after": []}

    def _path(self, id: str, path: Path) -> Json:
        first_use = self._first_use(path)
        uses, first = path.uses, passage(self.corpus, first_use)
        month = int(self.corpus.catalogue.month[self.corpus.document_at(np.array(first_use[0]))])
        assert self.inquiry.periods
        ids = {unit: f"{id}u{number}" for number, unit in enumerate(path.units, 1)}
        typical = (
            path.typical
            if path.typical is not None
            else uses[np.argsort(np.arange(len(uses)) % 3, kind="stable")][
                :: max(len(uses) // 9, 1)
            ]
        )
        typical = typical[np.sort(np.unique(self.document[typical], return_index=True)[1])[:3]]
        return {
            "id": id,
            "label": path.label or self.inquiry.q,
            "terms": path.terms,
            "uses": len(uses),
            "first_year": month // 12,
            "first_date": self._date(month),
            "first_period": int(self.inquiry.periods.index(np.array(month))),
            "first_passage": first,
            **self._shares(uses),
            "passages": [
                passage(self.corpus, tuple(span)) for span in self.senses.spans[typical].tolist()
            ],
            "sources": main_sources(self.corpus.catalogue, self.fields, self.document[uses]),
            "units": [self._unit(ids[unit], unit) for unit in path.units],
            "links": [
                {
                    "from": ids[link.earlier],
                    "to": ids[link.later],
                    "kind": link.kind,
                    "relation": link.relation,
                    "similarity": round(link.similarity, 3),
                    "polysemous": link.polysemous,
                    "parent": link.parent,
                }
                for link in path.links
            ],
        }

    def _shares(self, uses: Array) -> Json:
        """Each period's share, and its 95% Wilson interval with one observation to a document."""
        total = self._by_period(self.placed)
        share = self._by_period(uses) / np.maximum(total, 1)
        one_each = self.placed[np.unique(self.document[self.placed], return_index=True)[1]]
        n = np.maximum(self._by_period(one_each), 1)
        low, high = wilson(share, n)

        def shown(values: Array) -> list[float | None]:
            pairs = zip(values.round(4).tolist(), total >= LEAST_FOR_A_SHARE, strict=True)
            return [value if enough else None for value, enough in pairs]

        return {"shares": shown(share), "low": shown(low), "high": shown(high)}

    def _unit(self, id: str, unit: Unit) -> Json:
        clusters = []
        for number, cluster in enumerate(unit.clusters):
            skipped = cluster.period - unit.clusters[number - 1].period - 1 if number else 0
            clusters.append(
                {
                    "id": self.ids[cluster],
                    **{key: self.periods[cluster.period][key] for key in ("start", "end")},
                    "period": cluster.period,
                    "terms": list(cluster.terms),
                    "uses": len(cluster.uses),
                    "scope": cluster.scope,
                    "relation": cluster.relation,
                    "change": cluster.change,
                    "gap_before": skipped,
                }
            )
        label = unit.label or ", ".join(unit.terms[:3]) or self.inquiry.q
        return {
            "id": id,
            "label": label,
            "terms": unit.terms,
            "uses": len(unit.uses),
            "clusters": clusters,
        }
