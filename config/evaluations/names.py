"""``tevo evaluate names``, ``neer``, ``renamings`` and ``train``."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import orjson

from core.errors import Mistake
from core.storage import write_whole
from ingest.access import archive_of
from ingest.commands import Command

if TYPE_CHECKING:
    from core.build import Build
    from core.evaluation.gold import NameCase
    from core.evaluation.training import Example

FOLDS = 6
TOP = 100


def add_to(subcommands: Any) -> None:
    parsers = {}
    for name, run, about in (
        ("names", score_names, "score former and later names, or replaced words"),
        ("neer", score_neer, "repeat the thesis's experiments: Table 7.2, bursts, random years"),
        ("renamings", score_discovery, f"count the known renamings in the top {TOP} discovered"),
        ("train", train, "train the name ranker and NEER's forest"),
    ):
        parser = parsers[name] = subcommands.add_parser(name, help=about, description=about)
        parser.add_argument("gold", nargs="+", type=Path, metavar="FILE", help="a gold CSV file")
        parser.add_argument(
            "--collection",
            metavar="SLUG",
            help="use only its rows; needed if a file has no column `corpus`",
        )
        parser.set_defaults(run=run)
    for name in ("names", "train"):
        parsers[name].add_argument(
            "--plant",
            action="append",
            default=[],
            metavar="SLUG",
            help="also train on renamings planted in a copy of this collection",
        )
    add = parsers["names"].add_argument
    add("--cross-validate", action="store_true", help="train afresh, split by entity")
    add("--misses", action="store_true", help="list what was missed and what was wrong")
    parsers["train"].add_argument(
        "--to", type=Path, required=True, metavar="FOLDER", help="core/names, to ship them"
    )


def score_names(command: Command, options: dict[str, Any]) -> None:
    from core.evaluation import name_scores, training
    from core.names import ranker

    cases, builds = _gold(command, options)
    if options["plant"] and not options["cross_validate"]:
        raise Mistake("--plant is for training: add --cross-validate.")
    if not options["cross_validate"]:
        command.say("With the shipped weights, which were trained on gold/names.csv.")
        _report(command, name_scores.judge(cases, builds, ranker.shipped()), options)
        return
    with _examples(command, options, cases, builds) as (examples, planted, gardens):
        judged, judged_planted = [], []
        for model, fold in training.cross_validated(examples, [*cases, *planted], FOLDS):
            judged += name_scores.judge([c for c in fold if c in cases], builds, model)
            judged_planted += name_scores.judge([c for c in fold if c not in cases], gardens, model)
    command.say(f"Cross-validated by entity, in {FOLDS} folds.")
    _report(command, judged, options)
    for slug in gardens:
        command.say(f"\nNames planted in {slug}")
        own = [j for j in judged_planted if j.case.corpus == slug and j.answer["type"] != "word"]
        _table(command, name_scores.scores(own))


def score_neer(command: Command, options: dict[str, Any]) -> None:
    from core.evaluation import neer_scores
    from core.names.bursts import STRONGEST

    cases, builds = _gold(command, options)
    if not any(case.year for case in cases):
        raise Mistake("These experiments need renamings with a column `year`.")
    columns = [
        neer_scores.column(neer_scores.trials(cases, builds, known), FOLDS)
        for known in (False, True)
    ]
    command.say(f"{'':16}{'Found periods':>30}{'Known periods':>30}")
    command.say(f"{'Method':16}" + f"{'Precision':>12}{'Recall':>8}{'Co-refs':>10}" * 2)
    for method, label in neer_scores.ROWS.items():
        cells = (column[method] for column in columns)
        command.say(f"{label:16}" + "".join(f"{p:12.1%}{r:8.0%}{n:10.0f}" for p, r, n in cells))
    command.say()
    shares = {
        "Change years in any burst": neer_scores.burst_recall(cases, builds, None),
        f"In the {STRONGEST} strongest": neer_scores.burst_recall(cases, builds, STRONGEST),
        "Recall in random years": neer_scores.random_years_recall(cases, builds),
    }
    _table(command, {name: f"{share:.0%}" for name, share in shares.items()})


def score_discovery(command: Command, options: dict[str, Any]) -> None:
    from core.evaluation.name_scores import Share, discovered
    from core.names.discovery import discover_names

    cases, builds = _gold(command, options)
    for slug, build in builds.items():
        held = discovered([c for c in cases if c.corpus == slug], discover_names(build)[:TOP])
        command.say(f"{slug}: the top {TOP} hold {Share(sum(held.values()), len(held))}.")
        command.say(f"  Missed: {', '.join(old for old in held if not held[old]) or 'none'}.")


def train(command: Command, options: dict[str, Any]) -> None:
    from core.evaluation import neer_scores, training
    from core.names import forest, ranker

    cases, builds = _gold(command, options)
    with _examples(command, options, cases, builds) as (examples, _, _):
        model = training.fit(examples)
    tried = [t for known in (False, True) for t in neer_scores.trials(cases, builds, known)]
    rows, right = neer_scores.forest_examples(tried)
    files = {ranker.FILE.name: orjson.dumps(model, option=orjson.OPT_INDENT_2)}
    if right.any():
        trees = b",\n".join(map(orjson.dumps, forest.train(rows, right)))
        files[forest.FILE.name] = b"[\n" + trees + b"\n]"
    for name, content in files.items():
        try:
            write_whole(options["to"] / name, content + b"\n")
        except OSError as error:
            raise Mistake(f"{options['to'] / name} cannot be written: {error.strerror}.") from error
        command.say(f"Wrote {options['to'] / name}.")


def _gold(command: Command, options: dict[str, Any]) -> tuple[list["NameCase"], dict[str, "Build"]]:
    from core.evaluation.gold import name_cases

    only = options["collection"]
    cases = [case for path in options["gold"] for case in name_cases(path, only)]
    if not cases:
        raise Mistake(f"The files have no rows{f' for “{only}”' if only else ''}.")
    slugs = dict.fromkeys(case.corpus for case in cases)
    return cases, {slug: archive_of(command.collection(slug)).build for slug in slugs}


@contextmanager
def _examples(
    command: Command, options: dict[str, Any], cases: list["NameCase"], builds: dict[str, "Build"]
) -> Iterator[tuple[list["Example"], list["NameCase"], dict[str, "Build"]]]:
    """The examples to train on, the planted cases, and the copies that they were planted in."""
    from core.evaluation.planting import plant
    from core.evaluation.training import examples_of

    examples, planted, gardens = [], [], {}
    for slug, build in builds.items():
        examples += examples_of(build, [case for case in cases if case.corpus == slug])
    avoid = [name for case in cases for name in (case.query, *case.also_right)]
    with TemporaryDirectory() as scratch:
        for slug in options["plant"]:
            build = archive_of(command.collection(slug)).build
            gardens[slug], own = plant(build, slug, Path(scratch, slug), avoid)
            examples += examples_of(gardens[slug], own, planted=True)
            planted += own
        yield examples, planted, gardens


def _report(command: Command, judged: list[Any], options: dict[str, Any]) -> None:
    from core.evaluation.name_scores import calibration, scores

    _table(command, scores(judged))
    command.say("\nIndirect entries that are right, by confidence")
    _table(command, calibration(judged))
    for one in judged if options["misses"] else ():
        if faults := one.faults:
            command.say(f"{one.case.query}: {'; '.join(faults)}")


def _table(command: Command, rows: dict[str, Any]) -> None:
    for name, value in rows.items():
        if getattr(value, "whole", True):
            command.say(f"  {name:28}{value}")
