"""The subcommands of ``tevo evaluate`` for senses from usage."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from django.conf import settings

from core.errors import Mistake
from ingest.access import archive_of
from ingest.commands import Command

if TYPE_CHECKING:
    from core.build import Build

Json = dict[str, Any]

MOST_DELAY = 4
# By people's labels, a word has one sense if so many of its uses are in its commonest.
ONE_SENSE = 0.9


def add_to(subcommands: Any) -> None:
    add = adder(subcommands)
    parser = add("new-senses", new_senses, "find known new senses; and one path for one sense")
    parser.add_argument("gold", type=Path, metavar="FILE", help="CSV: corpus, word, onset, cues")
    parser.add_argument("--collection", metavar="SLUG", help="use only its rows")
    parser = add("shuffled-dates", shuffled_dates, "count the words that change by chance", 40)
    parser.add_argument("--word", action="append", help="ask this word, and not random ones")
    add("merged-words", merged_words, "score change on words that were merged with others", 24)
    parser = add("labelled-uses", labelled_uses, "write SemCor and Senseval as JSON Lines")
    parser.add_argument("file", type=Path)
    parser = add("sense-agreement", sense_agreement, "score a collection of labelled uses")
    parser.add_argument("slug")


def adder(subcommands: Any) -> Callable[..., ArgumentParser]:
    """Add a subcommand. One with a ``count`` draws so many of something from a collection."""

    def add(name: str, run: Any, about: str, count: int = 0) -> ArgumentParser:
        parser: ArgumentParser = subcommands.add_parser(name, help=about, description=about)
        parser.set_defaults(run=run)
        if count:
            parser.add_argument("slug")
            parser.add_argument("--count", type=_from(2), default=count, help=f"default: {count}")
            parser.add_argument("--seed", type=_from(0), default=0)
        return parser

    return add


def build_of(command: Command, slug: str) -> "Build":
    return archive_of(command.collection(slug)).build


def new_senses(command: Command, options: Json) -> None:
    from core.evaluation.new_senses import find_sense, sense_cases

    cases = sense_cases(options["gold"], options["collection"])
    builds = {slug: build_of(command, slug) for slug in dict.fromkeys(c.corpus for c in cases)}
    found, timely, changed, single = [], [], [], []
    for case in cases:
        answer = _ask(builds[case.corpus], case.word)
        paths = len(answer["paths"])
        if case.onset is None:
            single.append(paths == 1)
            result = "; ".join(path["label"] for path in answer["paths"])
        else:
            finding = find_sense(answer, case.onset, case.cues)
            found.append(finding is not None)
            changed.append(answer["change"]["changed"])
            result = "missed"
            if finding:
                timely.append(finding.delay <= MOST_DELAY)
                result = f"{case.onset}, found from {finding.path['first_year']}: "
                result += finding.path["label"]
        command.say(f"{case.corpus:12} {case.word:16} paths: {paths}  {result}")
    command.say()
    _say_share(command, "New senses found", found)
    _say_share(command, f"Of those, within {MOST_DELAY} years", timely)
    _say_share(command, "Words that gained one, and are changed", changed)
    _say_share(command, "One-sense words with one path", single)


def shuffled_dates(command: Command, options: Json) -> None:
    from core.evaluation.merged_words import common_words
    from core.evaluation.new_senses import with_shuffled_dates

    build, changed = build_of(command, options["slug"]), []
    words = options["word"] or common_words(build, options["count"], options["seed"])
    for seed, word in enumerate(words, options["seed"]):
        change = _ask(with_shuffled_dates(build, seed), word)["change"]
        changed.append(change["changed"])
        command.say(f"{word:20} p = {change['p']:.3f}")
    _say_share(command, "Changed, with the dates shuffled", changed)


def merged_words(command: Command, options: Json) -> None:
    from scipy.stats import spearmanr

    from core.evaluation.merged_words import with_merged_words

    build = build_of(command, options["slug"])
    merged, mergers = with_merged_words(build, options["count"], options["seed"])
    changes = []
    for word, other, year, share in mergers:
        changes.append(change := _ask(merged, word)["change"])
        verdict = f"changed in {change['year']}" if change["changed"] else "not changed"
        planted = f"{word} is {share:.0%} {other} from {year}"
        command.say(f"{planted:56} {change['score']:.3f}  {verdict}")
    rho = spearmanr([m.share for m in mergers], [change["score"] for change in changes])[0]
    command.say(f"Change score against share, Spearman: {rho:.2f}")
    clear = [(m, change) for m, change in zip(mergers, changes, strict=True) if m.share >= 0.2]
    _say_share(
        command, "Changed, where the share is a fifth or more", [c["changed"] for _, c in clear]
    )
    timely = [abs(c["year"] - m.year) <= MOST_DELAY for m, c in clear if c["changed"]]
    _say_share(command, f"Of those, within {MOST_DELAY} years", timely)


def labelled_uses(command: Command, options: Json) -> None:
    from core.evaluation.labelled_uses import records

    lines = [orjson.dumps(record) + b"\n" for record in records()]
    write_new(options["file"], b"".join(lines))
    command.say(
        f"{len(lines):,} uses are in {options['file']}. Ingest it, then run sense-agreement."
    )


def sense_agreement(command: Command, options: Json) -> None:
    from scipy.stats import spearmanr

    from core.evaluation.agreement import agreements

    rows = list(agreements(build_of(command, options["slug"]), settings.TEVO_ENCODER))
    indices = [row.ari for row in rows if row.ari is not None]
    if len(indices) < 3:
        raise Mistake("Fewer than three words have several senses and enough uses at both ends.")
    rho = spearmanr([row.true_change for row in rows], [row.score for row in rows])[0]
    command.say(f"Change, Spearman over {len(rows)} words: {rho:.2f}")
    command.say(f"Senses, mean ARI over {len(indices)} words: {sum(indices) / len(indices):.3f}")
    single = [row.paths == 1 for row in rows if row.commonest >= ONE_SENSE]
    _say_share(command, "One-sense words with one path", single)


def write_new(path: Path, content: bytes) -> None:
    """A file that is there already may hold someone's work."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise Mistake(f"{path} cannot be written: {error.strerror}.") from error


def _ask(build: "Build", word: str) -> Json:
    from core.senses.answer import senses_of

    return senses_of(build, q=word, encoder=settings.TEVO_ENCODER)


def _say_share(command: Command, what: str, outcomes: list[bool]) -> None:
    if outcomes:
        part, whole = sum(outcomes), len(outcomes)
        command.say(f"{what}: {part} of {whole} ({part / whole:.0%})")


def _from(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"“{text}” is not a whole number from {least} up")
        return int(text)

    return number
