"""From clusters to units, and from units to paths (Tahmasebi 6.3.2, 6.3.3, 6.4.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from core.senses.model import Cluster, Link, Unit
from core.senses.similarity import Similarity


class Tree(NamedTuple):
    """The units of a path, in order of their first periods, and how they are related."""

    units: list[Unit]
    links: list[Link]


def representative(clusters: Sequence[Cluster]) -> list[str]:
    """The terms central to some clusters, steady among them, or fairly both; best first."""
    if len(clusters) == 1:
        return list(clusters[0].terms)
    curvatures: defaultdict[str, float] = defaultdict(float)
    for cluster in clusters:
        for term, curvature in cluster.terms.items():
            curvatures[term] += curvature
    present = Counter(term for cluster in clusters for term in cluster.terms)

    def belongs(term: str) -> bool:
        lcurv, part = curvatures[term] / len(clusters), present[term] / len(clusters)
        steady = part >= 0.6 and (len(clusters) < 3 or lcurv > 0)
        return lcurv >= 0.7 or steady or (lcurv >= 0.4 and part >= 0.5)

    return [term for term in ranked_terms(clusters) if belongs(term)]


def ranked_terms(clusters: Iterable[Cluster]) -> list[str]:
    """All terms, by how many clusters have them and how early they stand there."""
    scores: defaultdict[str, float] = defaultdict(float)
    for cluster in clusters:
        for place, term in enumerate(cluster.terms):
            scores[term] += (1 + len(cluster.uses)) ** 0.5 * (0.5 + 1 / (1 + place))
    return sorted(scores, key=lambda term: (-scores[term], term))


def find_units(clusters: Sequence[Cluster], similarity: Similarity) -> list[Unit]:
    """Merge each period's clusters into the units so far: greedily, and one to one.

    The most similar pair goes first, and ties go to the lower cluster number. Single units stay.
    """
    units: list[Unit] = []
    for _, group in groupby(sorted(clusters, key=lambda c: c.period), key=lambda c: c.period):
        singles = [Unit([cluster], list(cluster.terms)) for cluster in group]
        pairs = sorted(
            (-similarity.of_units(unit, single), new, old)
            for new, single in enumerate(singles)
            for old, unit in enumerate(units)
        )
        taken, merged = set(), set()
        for negated, new, old in pairs:
            if -negated < similarity.parameters.alpha:
                break
            if new not in merged and old not in taken:
                merged.add(new)
                taken.add(old)
                _extend(units[old], singles[new].clusters[0], -negated, similarity)
        units += [single for new, single in enumerate(singles) if new not in merged]
    return units


def _extend(unit: Unit, cluster: Cluster, score: float, similarity: Similarity) -> None:
    cluster.relation = similarity.relation(score)
    cluster.change = similarity.change(unit.clusters[-1].terms, cluster.terms)
    unit.clusters.append(cluster)
    unit.terms = representative(unit.clusters)


def relate(earlier: Unit, later: Unit, similarity: Similarity) -> Link | None:
    """Units alike in their first two clusters but not their last two split; the reverse, merge."""
    alpha = similarity.parameters.alpha
    overall = similarity.of_units(earlier, later)
    starts, ends = (
        max(
            similarity.of_clusters(a, b)
            for a in earlier.clusters[part]
            for b in later.clusters[part]
        )
        for part in (slice(2), slice(-2, None))
    )
    if (best := max(overall, starts, ends)) < alpha:
        return None
    link = Link(earlier, later, "successor", similarity.relation(overall), best, polysemous=False)
    if later.first <= earlier.last:
        link.polysemous = overall >= alpha
        if (starts >= alpha) == (ends >= alpha):
            link.kind = "parallel"
        else:
            link.kind = "split" if starts >= alpha else "merge"
    return link


def find_paths(units: Sequence[Unit], similarity: Similarity) -> list[Tree]:
    """Join related units into trees, strongest link first.

    The thesis joins any two trees that one link reaches. Without its loose matches, a fair share
    of their units must be related, or a chain of chance links would make one path of everything.
    """
    units = sorted(units, key=lambda unit: unit.first)
    links = [link for a, b in combinations(units, 2) if (link := relate(a, b, similarity))]
    related = {frozenset([link.earlier, link.later]) for link in links}
    tree = {unit: [unit] for unit in units}
    for link in sorted(links, key=lambda link: -link.similarity):
        one, other = tree[link.earlier], tree[link.later]
        across = sum(frozenset([a, b]) in related for a in one for b in other)
        firm = similarity.parameters.loose_matches or 3 * across >= len(one) * len(other)
        if one is not other and firm:
            link.parent = True
            tree |= dict.fromkeys(one + other, one + other)
    paths = {id(members): members for members in tree.values()}
    return [
        Tree(
            sorted(members, key=units.index),
            [k for k in links if tree[k.earlier] is members and tree[k.later] is members],
        )
        for members in paths.values()
    ]
