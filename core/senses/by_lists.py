"""The thesis's method: a term's senses from the lists that it stands in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Array
from core.corpus.periods import Periods
from core.parameters import Parameters
from core.senses.catalogue import list_periods, period_graphs
from core.senses.graphs import Graph
from core.senses.local import TermLists, term_lists
from core.senses.model import Cluster, Path, Senses
from core.senses.similarity import Similarity
from core.senses.term import Term
from core.senses.tracking import find_paths, find_units, ranked_terms

MOST_PATHS = 8
# A sense seen in one period only is shown if this many lists have it. The thesis drops them all.
LEAST_LISTS_ALONE = 4


class Setting(NamedTuple):
    """The documents and periods to look in, with their graphs."""

    documents: Array
    periods: Periods
    graphs: Sequence[Graph]
    stored: bool


def setting_of(term: Term, documents: Array, periods: Periods, parameters: Parameters) -> Setting:
    build, corpus = term.build, term.build.corpus
    everything = np.ones(len(documents), bool)
    if documents.all() and periods == list_periods(corpus, everything, build.parameters):
        return Setting(documents, periods, build.graphs, True)
    graphs = list(period_graphs(corpus, build.lists, periods, documents, parameters))
    return Setting(documents, periods, graphs, False)


def clusters_of(term: Term, own: TermLists, setting: Setting) -> list[Cluster]:
    """The term's local clusters in each period, and the global ones that hold it."""
    build, corpus = term.build, term.build.corpus
    period_of = np.where(setting.documents, setting.periods.index(corpus.catalogue.month), -1)
    use_period = period_of[build.lists.document[own.items]]
    whole = own.parameters.local_scope == "documents"
    mentioning = corpus.count_by_document(term.spans().start) > 0 if whole else None
    shared = build.clusters.holding(own.term) if setting.stored else np.empty(0, np.int64)
    found = []
    for period in np.unique(use_period[use_period >= 0]).tolist():
        uses, graph = use_period == period, setting.graphs[period]
        if mentioning is None:
            here = own.in_neighbourhood(period, uses, graph)
        else:
            here = own.in_documents(period, np.flatnonzero(mentioning & (period_of == period)))
        for number in shared[build.clusters.period[shared] == period]:
            here.append(own.cluster(period, graph, build.clusters.members(number)))
            here[-1].scope = "global"
        found += own.attach_uses(here, uses)
    return found


def senses(term: Term, documents: Array, periods: Periods, parameters: Parameters) -> Senses:
    lists, number = term.build.lists, term.list_term()
    if number is None:
        return Senses(np.empty((0, 2), np.int64), np.empty((0, 1)), [])
    dated = documents & (periods.index(term.build.corpus.catalogue.month) >= 0)
    own = term_lists(lists, parameters, number, dated)
    name = lists.terms[number]
    similarity = Similarity(parameters, name)
    found = clusters_of(term, own, setting_of(term, documents, periods, parameters))
    units = find_units(found, similarity)
    least = np.inf if parameters.loose_matches else LEAST_LISTS_ALONE
    lasting = [unit for unit in units if len(unit.clusters) > 1 or len(unit.uses) >= least]
    paths = []
    for members, links in find_paths(lasting or units * (not parameters.loose_matches), similarity):
        terms = [t for t in ranked_terms(c for u in members for c in u.clusters) if t != name]
        paths.append(Path(members, terms[:15], ", ".join(terms[:3]), links))
        for unit in members:
            best = [t for t in unit.terms if t != name]
            unit.terms = (
                best if len(best) > 1 else [t for t in ranked_terms(unit.clusters) if t != name][:6]
            )
    paths.sort(key=lambda path: -len(path.uses))
    stops = lists.start[own.items] + lists.width[own.items]
    spans = np.column_stack([np.maximum(stops - len(term.keys), lists.start[own.items]), stops])
    return Senses(spans, own.vectors(), paths if parameters.loose_matches else paths[:MOST_PATHS])
