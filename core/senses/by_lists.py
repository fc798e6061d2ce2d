"""The thesis's method: a term's senses from the lists that it stands in."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.build import Build
from core.corpus.periods import Periods
from core.parameters import Parameters
from core.senses.catalogue import list_periods, period_graphs
from core.senses.graphs import Graph
from core.senses.kinship import join_kindred
from core.senses.local import TermLists, term_lists
from core.senses.model import Cluster, Path, Senses, Unit
from core.senses.similarity import Similarity
from core.senses.term import Term
from core.senses.tracking import Tree, find_paths, find_units, ranked_terms

MOST_PATHS = 8
# A sense seen in one period only is shown if this many lists have it. The thesis drops them all.
LEAST_LISTS_ALONE = 4
# The least share of the lists that a path needs, unless it has most of those of some period.
LEAST_SHARE = 0.04


class Setting(NamedTuple):
    """The documents and periods to look in, with their graphs."""

    documents: Array
    periods: Periods
    graphs: Sequence[Graph]
    stored: bool


def setting_of(build: Build, documents: Array, periods: Periods, parameters: Parameters) -> Setting:
    corpus = build.corpus
    dated = corpus.catalogue.month > 0
    if documents[dated].all() and periods == list_periods(corpus, dated, build.parameters):
        return Setting(documents, periods, build.graphs, True)
    graphs = list(period_graphs(corpus, build.lists, periods, documents, parameters))
    return Setting(documents, periods, graphs, False)


def clusters_of(build: Build, own: TermLists, setting: Setting) -> list[Cluster]:
    """The term's local clusters in each period, and the global ones that hold it."""
    corpus = build.corpus
    period_of = np.where(setting.documents, setting.periods.index(corpus.catalogue.month), -1)
    use_period = period_of[build.lists.document[own.items]]
    whole = own.parameters.local_scope == "documents"
    spans = Term(build, build.lists.terms[own.term]).spans() if whole else None
    mentioning = None if spans is None else corpus.count_by_document(spans.start) > 0
    shared = build.clusters.holding(own.term) if setting.stored else np.empty(0, np.int64)
    drafts = []
    for period in np.unique(use_period[use_period >= 0]).tolist():
        uses, graph = use_period == period, setting.graphs[period]
        if mentioning is None:
            here = own.in_neighbourhood(period, uses, graph)
        else:
            here = own.in_documents(period, np.flatnonzero(mentioning & (period_of == period)))
        for number in shared[build.clusters.period[shared] == period]:
            here.append(own.cluster(period, graph, build.clusters.members(number)))
            here[-1].scope = "global"
        drafts.append((here, uses))
    found = [cluster for draft in drafts for cluster in own.attach_uses(*draft, least=2)]
    if found:
        return found
    # A rare term may have one list to a period, and still keep known company in several.
    found = [cluster for draft in drafts for cluster in own.attach_uses(*draft, least=1)]
    return found if len(found) > 1 else []


def senses(term: Term, documents: Array, periods: Periods, parameters: Parameters) -> Senses:
    lists, number = term.build.lists, term.list_term()
    if number is None:
        return Senses(np.empty((0, 2), np.int64), np.empty((0, 1)), [])
    dated = documents & (periods.index(term.build.corpus.catalogue.month) >= 0)
    own = term_lists(lists, parameters, number, dated)
    name = lists.terms[number]
    similarity = Similarity(parameters, name)
    setting = setting_of(term.build, documents, periods, parameters)
    units = find_units(clusters_of(term.build, own, setting), similarity)
    if parameters.loose_matches:
        trees = find_paths([unit for unit in units if len(unit.clusters) > 1], similarity)
    else:
        firm = [u for u in units if len(u.clusters) > 1 or len(u.uses) >= LEAST_LISTS_ALONE]
        trees = join_kindred(find_paths(firm or units, similarity), setting.graphs, number)
        trees = _weighty(trees)
    paths = sorted((_path(tree, name) for tree in trees), key=lambda path: -len(path.uses))
    stops = lists.start[own.items] + lists.width[own.items]
    spans = np.column_stack([np.maximum(stops - len(term.keys), lists.start[own.items]), stops])
    return Senses(spans, own.vectors(), paths)


def _weighty(trees: list[Tree]) -> list[Tree]:
    """Without the paths that chance could have made: of a few lists, or slight at all times."""

    def lists(units: list[Unit]) -> Counter[int]:
        return sum((Counter({c.period: len(c.uses) for c in u.clusters}) for u in units), Counter())

    everywhere = lists([unit for tree in trees for unit in tree.units])

    def holds(own: Counter[int]) -> bool:
        leads = any(2 * count > everywhere[period] for period, count in own.items())
        lasts = len(own) > 1 or own.total() >= 2 * LEAST_LISTS_ALONE
        return leads or (lasts and own.total() >= LEAST_SHARE * everywhere.total())

    ranked = sorted(trees, key=lambda tree: -lists(tree.units).total())
    return ranked[:1] + [tree for tree in ranked[1:MOST_PATHS] if holds(lists(tree.units))]


def _path(tree: Tree, name: str) -> Path:
    def others(clusters: list[Cluster]) -> list[str]:
        return [term for term in ranked_terms(clusters) if term != name]

    for unit in tree.units:
        best = [term for term in unit.terms if term != name]
        unit.terms = best if len(best) > 1 else others(unit.clusters)[:6]
    terms = others([cluster for unit in tree.units for cluster in unit.clusters])
    return Path(tree.units, terms[:15], ", ".join(terms[:3]), tree.links)
