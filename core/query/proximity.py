"""Find stretches in which some parts stand near each other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Array, distinct, firsts
from core.query.spans import Spans


class _Partial(NamedTuple):
    """Stretches that hold some of the parts, and how many other words each may still take."""

    start: Array
    stop: Array
    label: Array
    slack: Array

    def only(self, chosen: Array) -> "_Partial":
        return _Partial(*(column.take(chosen) for column in self))


def find_near(parts: Sequence[Spans], distance: int, starts: Array) -> Spans:
    """The shortest stretches of a document with a span of each part, in any order.

    The spans do not overlap, and leave at most ``distance`` other words in the stretch. A stretch
    is shortest if it has no other inside it. ``starts`` are those of the documents.

    Stretches grow to the right, one part at a time. Of a part's spans of one width, the nearest is
    always the best to take.
    """
    if not all(len(part.start) for part in parts):
        return Spans.together([])
    if len(parts) > 2:
        parts = _within_reach(parts, distance)
    widths = [list(_by_width(part)) for part in parts]
    held = {1 << n: _Partial(*p, np.full(len(p.start), distance)) for n, p in enumerate(parts)}
    for size in range(2, len(parts) + 1):
        grown: dict[int, list[_Partial]] = {}
        for subset, partial in held.items():
            for n, groups in enumerate(widths):
                if not subset >> n & 1:
                    grown.setdefault(subset | 1 << n, []).extend(_grow(partial, g) for g in groups)
        join = _best if size < len(parts) else _joined
        held = {subset: join(ways) for subset, ways in grown.items() if ways}
    if not held:
        return Spans.together([])
    (whole,) = held.values()
    found = _shortest(Spans(*whole[:3]))
    return found.only(found.stop < starts[starts.searchsorted(found.start, "right")])


def apart(spans: Spans) -> Spans:
    """Of shortest stretches that overlap, keep the first, then the next that is clear of it."""
    if not len(spans.start):
        return spans
    following = spans.start.searchsorted(spans.stop)
    kept = np.concatenate([[True], spans.start[1:] >= spans.stop[:-1], [True]])
    front = np.flatnonzero(kept[:-1])
    while len(front):
        front = following[front]
        front = front[~kept[front]]
        kept[front] = True
    return spans.only(kept[:-1])


def _within_reach(parts: Sequence[Spans], distance: int) -> list[Spans]:
    """Leave out the spans that are too far from any of the rarest part."""
    reach = distance + sum(int((part.stop - part.start).max()) for part in parts)
    rarest = min((part.start for part in parts), key=len)
    around = Spans.of(rarest - reach, rarest + reach).merged()
    return [part.only(part.inside(around)) for part in parts]


def _by_width(spans: Spans) -> Iterator[Spans]:
    widths = spans.stop - spans.start
    if len(widths) and widths.min() == widths.max() and not spans.label.any():
        yield spans
        return
    for width in distinct(widths).tolist():
        same = spans.only(widths == width)
        yield same.only(np.lexsort((same.label, same.start)))


def _grow(partial: _Partial, spans: Spans) -> _Partial:
    at = np.minimum(spans.start.searchsorted(partial.stop), len(spans.start) - 1)
    between = spans.start.take(at) - partial.stop
    fits = np.flatnonzero((between >= 0) & (between <= partial.slack))
    start, _, label, slack = partial.only(fits)
    added = spans.only(at.take(fits))
    return _Partial(start, added.stop, np.maximum(label, added.label), slack - between.take(fits))


def _joined(ways: list[_Partial]) -> _Partial:
    return _Partial(*map(np.concatenate, zip(*ways, strict=True)))


def _best(ways: list[_Partial]) -> _Partial:
    """Of the stretches with one start and as many words in their parts, the first to end."""
    every = _joined(ways)
    kind = (every.start << 24) + (every.stop - every.start + every.slack)
    order = np.lexsort((every.label, every.stop, kind))
    return every.only(order[firsts(kind[order])])


def _shortest(spans: Spans) -> Spans:
    """Of equal stretches, that with the lowest label stays."""
    order = np.argsort(
        (spans.start << 30) - ((spans.stop - spans.start) << 6) - spans.label, kind="stable"
    )
    spans = spans.only(order)
    earliest_after = np.minimum.accumulate(spans.stop[::-1])[::-1][1:]
    return spans.only(np.append(spans.stop[:-1] < earliest_after, True)[: len(order)])
