"""``tevo evaluate ocr`` and ``tevo evaluate quality``."""

from pathlib import Path
from typing import Any

from ingest.access import archive_of
from ingest.commands import Command


def add_to(subcommands: Any) -> None:
    parser = subcommands.add_parser("ocr", help="score OCR repair against corrected articles")
    parser.add_argument(
        "gold", nargs="+", type=Path, help="JSON Lines with ocr_text and ground_truth"
    )
    parser.add_argument(
        "--beside", metavar="SLUG", help="a collection to learn from too; it is not changed"
    )
    parser.set_defaults(run=_ocr)

    parser = subcommands.add_parser("quality", help="text quality before and after OCR repair")
    parser.add_argument("slug")
    parser.set_defaults(run=_quality)


def _ocr(command: Command, options: dict[str, Any]) -> None:
    import numpy as np

    from core.corpus.corpus import Corpus
    from core.evaluation.ocr import evaluate, read_articles

    articles = [article for path in options["gold"] for article in read_articles(path)]
    beside = []
    if options["beside"]:
        collection, build = archive_of(command.collection(options["beside"]))
        for name in build.manifest.shards:
            shard = Corpus.load(collection.folder / "shards" / name)
            beside.append((shard, ~np.isin(shard.catalogue.version, build.manifest.withdrawn)))
    scores = evaluate(articles, beside)
    command.say(f"{len(articles):,} articles, {scores.words:,} words.")
    command.say(f"Word errors: {scores.errors_before:,} before, {scores.errors_after:,} after.")
    command.say(f"Reduction: {_share(scores.reduction)}")
    command.say(f"Harm: {_share(scores.harm)} of the corrected text's words were changed.")
    spoiled = scores.spoiled / max(scores.right_before, 1)
    command.say(f"Spoiled: {_share(spoiled)} of the words that the OCR had right.")


def _quality(command: Command, options: dict[str, Any]) -> None:
    from core.text.quality import quality

    figures = quality(archive_of(command.collection(options["slug"])).build)
    line = "{:15} {:>9} {:>13} {:>11} {:>17} {:>17} {:>15}".format
    command.say(
        line("Period", "Documents", "Words", "Repaired", "Unique terms", "Recognised", "Clusters")
    )
    for row in [*figures["periods"], figures["total"] | {"label": "All"}]:
        counts = (f"{row[name]:,}" for name in ("documents", "words", "repaired_words"))
        rates = (
            " → ".join(map(_share, row[name].values()))
            for name in ("unique_term_rate", "recognition_rate")
        )
        command.say(
            line(
                row["label"],
                *counts,
                *rates,
                f"{row['clusters']:,} ({row['recognised_clusters']:,})",
            )
        )
    command.say("In brackets: the clusters that hold only recognised words.")
    command.say(f"Rates are as printed → as repaired. Word list: {figures['word_list']}.")


def _share(share: float | None) -> str:
    return "none" if share is None else f"{share:.2%}"
