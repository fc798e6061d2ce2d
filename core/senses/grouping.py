"""Group the uses of a term into senses.

Senses that differ plainly are found from the vectors alone. A new sense is often close to its
parent, so each group is then searched for a part that comes or goes at some date, or that has
another subject. Dates only choose among parts that were formed without them: a use's own date
never decides where it belongs.
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh

from core.arrays import Array
from core.senses import contrast
from core.senses.contrast import Bar, Contrast, Uses
from core.senses.ridge import Ridge, on_own_scale

MOST_SENSES = 7
TOPIC_WEIGHT = 0.5
TOPICS = 16
SEEDS = 40
LEAST_COHERENCE = 0.11


def group_uses(uses: Uses) -> Array:
    """A mask with a column for each sense, the commonest first. Each use is in one."""
    fine = fine_clusters(uses.by_vector, int(np.clip(len(uses) // 10, 2, 24)))
    waiting = list(_joined(uses, fine, None).T)
    found: list[Array] = []
    while waiting:
        count, group = len(waiting) + len(found), waiting.pop(0)
        bar = contrast.FIRST_SPLIT if count == 1 else contrast.FURTHER_SPLIT
        part = _further_sense(uses, group, bar) if count < MOST_SENSES + 3 else None
        if part is None:
            found.append(group)
        else:
            waiting += [part, group & ~part]
    groups = np.column_stack(found)
    if len(found) > 1:
        ridge = Ridge(uses.by_vector + uses.by_wording)
        for _ in range(2):
            groups = mask_of_best(ridge.votes(groups))
        groups = _joined(uses, groups, contrast.STAYING_APART)
    return groups[:, np.argsort(-groups.sum(axis=0), kind="stable")]


def fine_clusters(likeness: Array, count: int) -> Array:
    """Ward's clusters, smoothed by two rounds of k-means, as a mask with a column for each."""
    own = np.diag(likeness)
    squares = (own[:, None] + own - 2 * likeness)[np.triu_indices(len(own), 1)]
    labels = fcluster(linkage(np.sqrt(np.maximum(squares, 0)), "ward"), count, "maxclust")
    clusters = labels[:, None] == np.unique(labels)
    for _ in range(2):
        sizes = clusters.sum(axis=0)
        firm = clusters[:, sizes >= min(3, sizes.max())].astype(np.float32)
        sums = likeness @ firm
        clusters = mask_of_best(sums / np.sqrt(np.maximum((sums * firm).sum(axis=0), 1e-9)))
    return clusters


def with_topics(uses: Uses, rows: Array) -> Array:
    """The likeness of some uses by their vectors, and by latent semantic analysis of words."""
    size, among = len(rows), np.ix_(rows, rows)
    first = size - int(np.clip(size // 12, 2, TOPICS))
    values, vectors = eigh(_centred(uses.by_wording[among]), subset_by_index=[first, size - 1])
    topics = vectors * np.sqrt(np.maximum(values, 0))
    topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-3
    return uses.by_vector[among] + TOPIC_WEIGHT * topics @ topics.T


def mask_of_best(scores: Array) -> Array:
    """Each row's best column, without the columns that no row chose."""
    best = scores.argmax(axis=1)
    return best[:, None] == np.unique(best)


def _joined(uses: Uses, groups: Array, bar: Bar | None) -> Array:
    """Join groups, nearest first, until all are senses. With a bar, dates may keep two apart."""
    sums = groups.T.astype(np.float32) @ uses.pairs @ groups.astype(np.float32)
    while (count := groups.shape[1]) > 1:
        a, b = np.triu_indices(count, 1)
        known = np.array([sums[:, a, a], sums[:, b, b], sums[:, a, b]])
        pairs = Contrast(uses, groups[:, a], groups[:, b], known)
        apart = pairs.plain | (pairs.worth(bar) > 0) if bar else pairs.plain
        enough = uses.enough(groups) & (bar is not None or _coherent(groups, sums))
        rank = np.where(apart, 1 + (enough[a] & enough[b]), 0)
        best = np.lexsort((pairs.distance, rank))[0]
        if rank[best] == 2 and count <= MOST_SENSES - (bar is None):
            break
        merging = np.eye(count, dtype=np.float32)
        merging[b[best], a[best]] = 1
        merging = np.delete(merging, b[best], axis=1)
        groups, sums = groups @ merging > 0, merging.T @ sums @ merging
    return groups


def _coherent(groups: Array, sums: Array) -> Array:
    """In a large sample, garbled uses are enough to make a small group. They are far from all
    other uses, but unlike a sense they are also far from each other."""
    within = np.diagonal(sums, axis1=1, axis2=2)
    own, others = (s[1] / np.maximum(s[0], 1) for s in (within, sums.sum(axis=2) - within))
    return (own - others > LEAST_COHERENCE) | (groups.mean(axis=0) > 0.12) | (len(groups) < 300)


def _further_sense(uses: Uses, group: Array, bar: Bar) -> Array | None:
    """The part of a group that is most clearly a sense of its own, if any is."""
    rows = np.flatnonzero(group)
    if len(rows) < 20:
        return None
    likeness = with_topics(uses, rows)
    drafts = np.hstack([_branches(likeness), _around_words(uses, rows, likeness)])
    ridge = Ridge((uses.by_vector + uses.by_wording)[np.ix_(rows, rows)])
    parts = np.zeros((len(uses), drafts.shape[1]), bool)
    parts[rows] = on_own_scale(ridge.unseen(drafts), drafts) > 0.5
    rests = group[:, None] & ~parts
    worth = Contrast(uses, parts, rests).worth(bar) * uses.enough(parts) * uses.enough(rests)
    return parts[:, worth.argmax()] if worth.any() else None


def _branches(likeness: Array) -> Array:
    """Fine clusters, and every branch of the tree that joins them."""
    fine = fine_clusters(likeness, int(np.clip(len(likeness) // 14, 3, 32)))
    branches = list(fine.T)
    if len(branches) > 2:
        sums = fine.T.astype(np.float32) @ likeness @ fine
        cosines = sums / np.sqrt(np.maximum(np.outer(np.diag(sums), np.diag(sums)), 1e-9))
        tree = linkage(np.maximum(1 - cosines, 0)[np.triu_indices(len(sums), 1)], "average")
        for a, b in tree[:-1, :2].astype(int):
            branches.append(branches[a] | branches[b])
    return np.column_stack(branches)


def _around_words(uses: Uses, rows: Array, likeness: Array) -> Array:
    """For each of the weightiest words nearby: the uses that are like those which have it."""
    bags = uses.wording[rows]
    words, column, counts = np.unique(bags.indices, return_inverse=True, return_counts=True)
    weights = np.bincount(column, bags.data**2, len(words))
    fit = np.flatnonzero((counts >= 5) & (counts < 0.7 * len(rows)))
    seeds = bags[:, words[fit[np.argsort(-weights[fit], kind="stable")[:SEEDS]]]].toarray()
    parts = seeds > 0.4 * (seeds**2).sum(axis=0) / np.maximum(seeds.sum(axis=0), 1e-9)
    others = _centred(likeness)
    np.fill_diagonal(others, 0)
    for _ in range(2):
        parts = on_own_scale(others @ parts.astype(np.float32), parts) > 0.5
    return parts


def _centred(likeness: Array) -> Array:
    return likeness - likeness.mean(axis=0) - likeness.mean(axis=1)[:, None] + likeness.mean()
