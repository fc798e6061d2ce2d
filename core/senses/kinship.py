"""Join paths of lists whose terms differ but are of one kind.

*Aircraft, artillery* and *gun, missile* share no term, so no cluster similarity links them, and
they would pass for homonyms (Tahmasebi 6.4.3). But their terms stand in lists with the same others.
"""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from scipy import sparse

from core.arrays import Array, distinct, find, joined
from core.senses.graphs import Graph
from core.senses.model import Link, Unit
from core.senses.tracking import Tree

LEAST_KINSHIP = 0.3


def join_kindred(trees: list[Tree], graphs: Sequence[Graph], term: int) -> list[Tree]:
    """Join the two most kindred paths by their most kindred units, for as long as any are."""
    if len(trees) < 2:
        return trees
    units = [unit for tree in trees for unit in tree.units]
    kinship, row = _kinship(units, graphs, term), {unit: n for n, unit in enumerate(units)}
    weights = np.sqrt([len(unit.uses) + 1 for unit in units])
    members = np.array([[unit in tree.units for unit in units] for tree in trees]) * weights
    trees = list(trees)
    while len(trees) > 1:
        sums = members @ kinship @ members.T
        lengths = np.sqrt(np.diag(sums)) + 1e-9
        cosines = sums / np.outer(lengths, lengths)
        a, b = max(combinations(range(len(trees)), 2), key=cosines.__getitem__)
        if cosines[a, b] < LEAST_KINSHIP:
            break
        one, other = trees[a], trees.pop(b)
        pair = max(product(one.units, other.units), key=lambda p: kinship[row[p[0]], row[p[1]]])
        earlier, later = sorted(pair, key=lambda unit: unit.first)
        together = later.first <= earlier.last
        link = Link(earlier, later, "successor", "evolved", float(cosines[a, b]), together, True)
        if together:
            link.kind = "parallel"
        both = sorted(one.units + other.units, key=lambda unit: unit.first)
        trees[a] = Tree(both, [*one.links, *other.links, link])
        members[a] += members[b]
        members = np.delete(members, b, axis=0)
    return trees


def _kinship(units: list[Unit], graphs: Sequence[Graph], term: int) -> Array:
    """The cosines between units, each taken as the mean company of its terms in all periods."""
    members = [joined([cluster.members for cluster in unit.clusters]) for unit in units]
    terms = distinct(joined(members))
    terms = terms[terms != term]
    counts = np.array([(own[:, None] == terms).sum(axis=0) for own in members])
    company = _company(terms, graphs, term)
    cosines = counts @ (company @ company.T).toarray() @ counts.T
    lengths = np.sqrt(np.diag(cosines)) + 1e-9
    return cosines / np.outer(lengths, lengths)


def _company(terms: Array, graphs: Sequence[Graph], without: int) -> sparse.csr_array:
    """For each term a row of unit length: how strongly it is linked to others, and to itself."""
    rows, columns, weights = [], [], []
    for graph in graphs:
        own = find(graph.terms, terms)
        edges = graph.matrix[own[own >= 0]].tocoo()
        rows.append(np.flatnonzero(own >= 0)[edges.row])
        columns.append(graph.terms[edges.col])
        weights.append(np.sqrt(edges.data) / graph.totals[edges.col] ** 0.25)
    row, column = joined([*rows, np.arange(len(terms))]), joined([*columns, terms])
    weight = joined(weights, float) * (joined(columns) != without)
    strongest = np.full(len(terms), 1e-3)
    np.maximum.at(strongest, joined(rows), weight)
    links = sparse.csr_array((np.concatenate([weight, 2 * strongest]), (row, column)))
    return sparse.diags_array(1 / np.sqrt(links.multiply(links).sum(axis=1))) @ links
