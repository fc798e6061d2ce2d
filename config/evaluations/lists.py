"""The subcommands of ``tevo evaluate`` for senses from lists."""

import random
from pathlib import Path
from typing import Any

from config.evaluations.senses import Json, adder, build_of, write_new
from core.errors import Mistake
from ingest.commands import Command

MOST_JUDGED = 5000


def add_to(subcommands: Any) -> None:
    add = adder(subcommands)
    add("list-clusters", list_clusters, "count terms with a cluster; WordNet precision", 1500)
    add("similarities", similarities, "compare cluster similarities on random halves", 150)
    parser = add("write-pairs", write_pairs, "write pairs of clusters for people to score", 250)
    parser.add_argument("folder", type=Path)
    parser = add("score-pairs", score_pairs, "judge the similarities by people's scores")
    parser.add_argument("folder", type=Path, help="what write-pairs wrote, with scores typed in")


def list_clusters(command: Command, options: Json) -> None:
    from core.evaluation.list_clusters import WordNet, coverage, global_clusters, scrambled

    build, seed, wordnet = build_of(command, options["slug"]), options["seed"], WordNet()
    covered, thesis = coverage(build, options["count"], seed), global_clusters(build, "thesis")
    published = len({term for cluster in thesis for term in cluster})
    command.say(f"Terms with a cluster: {covered.terms:,} ± {covered.error:,}")
    times = f" ({covered.terms / published:.1f} times as many above)" if published else ""
    command.say(f"Terms in the thesis preset's global clusters: {published:,}{times}")
    command.say(f"\n{'WordNet precision':28}{'Clusters':>9}{'Found':>8}{'Random':>8}")
    for name, clusters in (
        ("One cluster of each term", covered.clusters),
        ("Global", global_clusters(build, build.manifest.preset)),
        ("Global, thesis preset", thesis),
    ):
        drawn = random.Random(seed).sample(clusters, min(MOST_JUDGED, len(clusters)))
        right, judged = wordnet.precision(drawn, seed)
        lucky, tried = wordnet.precision(list(scrambled(drawn, seed)), seed)
        if judged and tried:
            command.say(f"{name:28}{judged:9,}{right / judged:8.2f}{lucky / tried:8.2f}")


def similarities(command: Command, options: Json) -> None:
    from core.evaluation.halves import pairs_from_halves, scores

    build = build_of(command, options["slug"])
    pairs = list(pairs_from_halves(build, options["count"], options["seed"]))
    rows = list(scores(build, pairs))
    command.say(f"{len(pairs):,} pairs, {sum(pair.same for pair in pairs):,} of one sense")
    command.say(f"{'Similarity':12}{'Degree':>7}{'AUC':>7}{'Precision':>11}{'Recall':>8}{'F1':>7}")
    for name, degree, (area, precision, recall, f1) in rows:
        command.say(f"{name:12}{degree:7}{area:7.3f}{precision:11.2f}{recall:8.2f}{f1:7.3f}")


def write_pairs(command: Command, options: Json) -> None:
    from core.evaluation.cluster_pairs import choose_pairs, pair_files

    folder = options["folder"]
    if folder.is_dir() and any(folder.iterdir()):
        raise Mistake(f"{folder} is not empty. Name a new folder, so that no scores are lost.")
    pairs = choose_pairs(build_of(command, options["slug"]), options["count"], options["seed"])
    for name, text in pair_files(pairs):
        write_new(folder / name, text.encode())
    command.say(f"{len(pairs)} pairs are in {folder}. Have them scored, then run score-pairs.")


def score_pairs(command: Command, options: Json) -> None:
    from core.evaluation.cluster_pairs import judge

    count, results = judge(options["folder"])
    command.say(f"{f'{count} scored pairs':20}{'Precision':>10}{'Recall':>8}")
    for measure, (precision, recall) in results.items():
        command.say(f"{measure:20}{precision:10.0%}{recall:8.0%}")
