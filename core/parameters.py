"""The settings of the methods. ``thesis`` has the published ones, and runs the same code."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Lists and graphs (Tahmasebi 5.2)
    period_years: int | None = None  # None: sized by the amount of text
    least_edge_count: int | None = None  # None: likewise
    by_association: bool = True  # head nouns, lists with a conjunction, edges beyond chance

    # Clusters (5.2.1, 6.4.1)
    curvature: float = 0.3
    largest_cluster: int | None = 12
    local_scope: str = "neighbourhood"  # or "documents": all those that mention the term

    # Units and paths (6.3, 6.4.2; Asenov 4.2)
    similarity: str = "asenov2"
    degree: int = 1
    alpha: float = 0.3
    beta: float = 0.8
    gamma: float = 0.75
    least_jaccard: float = 0.0
    loose_matches: bool = False  # count the term itself, and let *cord* match *record*

    # Names (7.2, 7.3.2)
    name_method: str = "ranker"


PRESETS = {
    "default": Parameters(),
    "thesis": Parameters(
        period_years=1,
        least_edge_count=3,
        by_association=False,
        largest_cluster=None,
        local_scope="documents",
        similarity="tahmasebi",
        degree=1,
        least_jaccard=0.3,
        loose_matches=True,
        name_method="df",
    ),
}
