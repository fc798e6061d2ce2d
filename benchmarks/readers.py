"""Many readers at once, while their collection is rebuilt and another is ingested.

    python -m benchmarks.readers CORPUS [--readers 20] [--seconds 300]

Each reader searches, opens a hit, looks up a name or a word's senses, and pauses between pages.
Words are drawn from the collection's own documents, so most have not been asked for before. A
time runs until the answer has come, however often the site says to ask again.
"""

import argparse
import itertools
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import requests

from benchmarks.serving import TEVO, Site, fresh_site, session

PAGES, API = "/c/corpus/", "/api/collections/corpus/"
PAUSE_SECONDS = (2, 8)
# What a reader does next, and how often.
VISITS = {"search": 10, "name": 3, "senses by lists": 3, "senses by usage": 1, "front": 1}


class Tally:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.statuses: Counter[int] = Counter()
        self.lock = threading.Lock()

    def get(
        self, client: requests.Session, kind: str, path: str, **query: Any
    ) -> requests.Response:
        started = time.monotonic()
        while True:
            response = client.get(self.site.url + path, params=query, timeout=300)
            with self.lock:
                self.statuses[response.status_code] += 1
            if response.status_code != 202:
                self.seconds[kind].append(time.monotonic() - started)
                return response
            time.sleep(1)


def terms(site: Site) -> tuple[list[str], list[str]]:
    """Words and names, each as often as it occurs in a sample of documents."""
    client, text = session(), ""
    count = client.get(site.url + API).json()["documents"]
    for page in random.Random(0).sample(range(1, count + 1), min(count, 40)):
        listed = client.get(f"{site.url}{API}documents/", params={"page": page, "page_size": 1})
        id = quote(listed.json()["results"][0]["id"], safe="")
        text += client.get(f"{site.url}{API}documents/{id}/").json()["text"]
    names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+)?", text)
    return re.findall(r"\b[a-z]{6,}\b", text), names


def read(tally: Tally, seed: int, words: list[str], names: list[str], until: float) -> None:
    chance, client = random.Random(seed), session()

    def pause() -> bool:
        time.sleep(chance.uniform(*PAUSE_SECONDS))
        return time.monotonic() < until

    while pause():
        word, name = chance.choice(words), chance.choice(names)
        match chance.choices(list(VISITS), list(VISITS.values()))[0]:
            case "search":
                q = chance.choice([word, f'"{name}"', f'"{name}" {word}', f"{word[:5]}*"])
                tally.get(client, "suggestions", f"{API}suggest/", q=word[:3])
                page = tally.get(client, "search page", f"{PAGES}search/", q=q)
                tally.get(client, "sidebar of names", f"{PAGES}search/names/", q=q)
                links = re.findall(f'href="({PAGES}documents/[^"#&]+)', page.text)
                if links and pause():
                    tally.get(client, "document", chance.choice(links))
            case "name":
                tally.get(client, "name page", f"{PAGES}names/", q=name)
            case "front":
                tally.get(client, "front page", PAGES)
            case kind:
                tally.get(client, kind, f"{API}senses/", q=word, method=kind.split()[-1])


def keep_ingesting(site: Site, corpus: Path, until: float) -> list[int]:
    """The exit code of each run. The site's own workers do them."""
    codes = []
    for number in itertools.count():
        if time.monotonic() > until:
            break
        ingest = ["ingest", str(corpus), "--collection", f"copy-{number}"]
        command = [*TEVO, *(ingest if number % 2 == 0 else ["rebuild", "corpus"]), "--workers", "0"]
        codes.append(subprocess.run(command, env=site.env, capture_output=True).returncode)
    return codes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--readers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300)
    given = parser.parse_args()
    with fresh_site(given.corpus) as site, ThreadPoolExecutor(given.readers + 1) as threads:
        tally, (words, names) = Tally(site), terms(site)
        until = time.monotonic() + given.seconds
        ingests = threads.submit(keep_ingesting, site, given.corpus, until)
        list(threads.map(lambda seed: read(tally, seed, words, names, until), range(given.readers)))
        codes, errors = ingests.result(), site.errors()
    print("\n".join(errors))
    print("| Request | Count | Median, s | 95th percentile, s |\n|---|--:|--:|--:|")
    for kind, seconds in sorted(tally.seconds.items()):
        median, high = np.percentile(seconds, [50, 95])
        print(f"| {kind} | {len(seconds)} | {median:.2f} | {high:.2f} |")
    print(f"Statuses: {dict(sorted(tally.statuses.items()))}. Exit codes of the runs: {codes}.")
    sys.exit(bool(errors) or any(codes) or max(tally.statuses) >= 500)


if __name__ == "__main__":
    main()
