"""Time searches of a collection in TEVO_HOME: ``python -m benchmarks.searching SLUG``.

Each is a whole API request, with snippets, timeline and facets. The cache of recent searches is
emptied before each, and the least of three times is given, in seconds of this process's CPU.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

QUERIES = [
    "Ceylon",
    '"cold war"',
    "war peace",
    "war NEAR/5 peace",
    '"peace con*"',
    "the",
    '"of the"',
    "a*",
    "*tion",
    "goverment~",
    "the OR of OR and",
    '"the of"~5',
]
EXPORTS = {"search/export.csv": "the", "search/concordance.csv": "peace"}


def timed(request: Callable[[], Any], times: int) -> tuple[float, Any]:
    from core.query import words
    from fokas import search

    seconds = []
    for _ in range(times):
        for cached in (search._match, words.keys_for, words.entries_for):
            cached.cache_clear()
        started = time.process_time()
        answer = request()
        seconds.append(time.process_time() - started)
    return min(seconds), answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug", help="a public collection")
    parser.add_argument("queries", nargs="*", default=QUERIES)
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    import django
    from django.test import Client

    django.setup()
    client = Client(HTTP_HOST="localhost")

    def ask(route: str, q: str) -> Any:
        response: Any = client.get(f"/api/collections/{arguments.slug}/{route}", {"q": q})
        return sum(map(len, response.streaming_content)) if response.streaming else response.json()

    print(f"{ask('', '')['words']:,} words\n\n| Query | Occurrences | Seconds |\n|---|--:|--:|")
    for q in arguments.queries:
        seconds, answer = timed(partial(ask, "search/", q), 3)
        found = answer.get("detail") or f"{answer['occurrences']:,}"
        print(f"| `{q}` | {found} | {seconds:.3f} |", flush=True)
    for route, q in EXPORTS.items() if arguments.queries is QUERIES else ():
        seconds, size = timed(partial(ask, route, q), 1)
        print(f"| `{q}`, {route} | {size / 1e6:.0f} MB | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
