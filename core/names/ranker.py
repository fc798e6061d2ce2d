"""The default method: logistic regression over each candidate's features, with weights in a file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from core.arrays import Array
from core.names.features import Features

FILE = Path(__file__).with_name("weights.json")
LIKELY = 0.5


@dataclass(frozen=True)
class Weights:
    """A candidate is scored by its own features, and then by how that score stands among its rivals."""

    features: dict[str, float]
    contest: dict[str, float]

    def confidence(self, features: Features) -> Array:
        return 1 / (
            1 + np.exp(-_weigh(self.contest, contest(_weigh(self.features, features), features)))
        )

    def save(self, path: Path) -> None:
        path.write_bytes(orjson.dumps(self, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


@cache
def shipped() -> Weights:
    return Weights(**orjson.loads(FILE.read_bytes()))


def contest(scores: Array, features: Features) -> Features:
    """A name has one successor, as a rule; so a candidate's rivals are those on its side of time."""
    side = features["later"]
    rivals = np.where((side[:, None] == side) & ~np.eye(len(side), dtype=bool), scores, -8.0)
    best = rivals.max(axis=1, initial=-8.0)
    return {
        "score": scores,
        "lead over the best rival": (scores - best).clip(0, 4),
        "behind the best rival": (best - scores).clip(0, 4),
    }


def fit(examples: list[tuple[Features, Array, Array]]) -> Weights:
    """Each example is one query's features, whether each candidate is right, and their weights."""
    own = [
        {name: v for name, v in features.items() if name != "later"} for features, _, _ in examples
    ]
    right, weights = (np.concatenate([example[n] for example in examples]) for n in (1, 2))
    first = _regress(own, right, weights)
    contests = [contest(_weigh(first, features), features) for features, _, _ in examples]
    return Weights(first, _regress(contests, right, weights))


def _weigh(weights: dict[str, float], features: Features) -> Array:
    terms = (weights.get(name, 0) * values for name, values in features.items())
    return np.asarray(weights["bias"] + sum(terms))


def _regress(queries: list[Features], right: Array, weights: Array) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    names = list(max(queries, key=len))
    size = [len(next(iter(features.values()))) for features in queries]
    columns = [
        [f.get(name, np.zeros(n)) for f, n in zip(queries, size, strict=True)] for name in names
    ]
    rows = np.column_stack([np.concatenate(column) for column in columns])
    model = LogisticRegression(C=STRENGTH, max_iter=2000).fit(rows, right, weights)
    learned = zip(["bias", *names], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 3) for name, weight in learned}


STRENGTH = 2.0
