"""Print figures as the tables of docs/performance.md."""

import math
import sys
from collections.abc import Mapping, Sequence

import numpy as np


def show(title: str, rows: Mapping[str, Mapping[str, str]]) -> None:
    """Each row is given as its cells, by the headings of their columns."""
    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    lines = [["", *columns], ["---", *["--:"] * len(columns)]]
    lines += [[name, *(cells.get(one, "") for one in columns)] for name, cells in rows.items()]
    print(f"\n### {title}\n")
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def milliseconds(seconds: float) -> str:
    if math.isnan(seconds):
        return "failed"
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 0}f}"


def spread(times: Sequence[float]) -> str:
    """The median and the 95th percentile."""
    return " / ".join(map(milliseconds, np.percentile(times, [50, 95]).tolist()))
