"""Say in a sentence or two what an answer about senses shows."""

from typing import Any

Json = dict[str, Any]

# The start of a timeline is the fewest periods that hold this many uses.
OPENING_USES = 20
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def summarise(answer: Json, dated: bool = True) -> str:
    term, paths, count = f"“{answer['term']}”", answer["paths"], answer["occurrences"]
    if not dated:
        return (
            "No dated document is in this selection, so there is no timeline. "
            "Try wider dates or fewer filters."
        )
    if not count:
        return f"{term} does not occur here. Try another spelling, or search with a wildcard."
    if answer["method"] == "lists":
        if not paths:
            return f"{term} stands in too few lists of nouns to show a sense by this method."
        kinds = _count(len(paths), "kind")
        return (
            f"In lists of nouns, {term} keeps {kinds} of company; most often {paths[0]['label']}."
        )
    if not paths:
        times = "once" if count == 1 else f"{count:,} times"
        few = ", but in too few different passages of prose" * (count > 30)
        return f"There is too little text to tell senses apart: {term} occurs {times}{few}."
    if len(paths) == 1:
        read = f"{term} shows one sense in the {paths[0]['uses']:,} passages read."
        return read + _company(answer["change"], paths[0]["terms"])
    commonest = max(paths, key=lambda path: path["uses"])
    senses = f"{term} has {_count(len(paths), 'sense')}, most often “{commonest['label']}”."
    if answer["change"]["year"] is None:
        return f"{senses} All its uses are of one date."
    if not answer["change"]["changed"]:
        return f"{senses} Their shares change no more than chance would make them."
    if story := story_of(answer):
        return _told(term, answer["periods"], **story)
    return f"{senses} Their shares change around {answer['change']['date']}."


def story_of(answer: Json) -> Json | None:
    """The path that leads at first, and the one that gains most: a new one, if any gains much.

    ``opening`` lists the first periods, and ``peak`` is the period in which the gain is surest.
    """
    paths, periods = answer["paths"], answer["periods"]
    known = [index for index, share in enumerate(paths[0]["shares"]) if share is not None]
    if len(known) < 2 or len(paths) < 2:
        return None
    opening = known[:1]
    while (
        len(opening) < len(known) // 2 and sum(periods[n]["uses"] for n in opening) < OPENING_USES
    ):
        opening = known[: len(opening) + 1]
    later = known[len(opening) :]

    def is_new(path: Json) -> bool:
        return path["first_period"] > known[0] and path["shares"][known[0]] < 0.15

    def gain(path: Json) -> float:
        reached = max(path["low"][n] for n in later) + _share(path, periods, later[-3:])
        return float(reached - 2 * _share(path, periods, opening)) * (2 if is_new(path) else 1)

    first = max(paths, key=lambda path: _share(path, periods, opening))
    rising = max(paths, key=gain)
    peak = max(later, key=rising["low"].__getitem__)
    if rising["shares"][peak] <= _share(rising, periods, opening):
        return None
    new = is_new(rising) and rising["first_period"] <= peak
    return {"first": first, "rising": rising, "new": new, "opening": opening, "peak": peak}


def _told(
    term: str,
    periods: list[Json],
    first: Json,
    rising: Json,
    new: bool,
    opening: list[int],
    peak: int,
) -> str:
    label, reached = f"“{rising['label']}”", f"{rising['shares'][peak]:.0%}"
    start, end = periods[opening[0]]["label"], periods[opening[-1]]["label"]
    early = "–".join(dict.fromkeys([start.split("–")[0], end.split("–")[-1]]))
    if new:
        news = (
            f"A new sense of {term}, {label}, appears in {rising['first_date']} "
            f"and reaches {reached} of uses in {periods[peak]['label']}."
        )
    else:
        news = (
            f"The sense {label} of {term} grows from {_share(rising, periods, opening):.0%} "
            f"of uses in {early} to {reached} in {periods[peak]['label']}."
        )
    if first is rising:
        return news
    return f"{news} In {early} the commonest sense is “{first['label']}”."


def _company(change: Json, terms: list[str]) -> str:
    if change["before"] and change["after"]:
        before, after = (_listed(change[side]) for side in ("before", "after"))
        return f" Its company shifts around {change['date']}, from {before} to {after}."
    return f" It often stands near {_listed(terms)}." if terms else ""


def _listed(terms: list[str]) -> str:
    return f"“{', '.join(terms[:3])}”"


def _share(path: Json, periods: list[Json], among: list[int]) -> float:
    uses = [periods[index]["uses"] for index in among]
    return float(sum(path["shares"][i] * n for i, n in zip(among, uses, strict=True)) / sum(uses))


def _count(number: int, noun: str) -> str:
    return (
        f"{_NUMBERS[number - 1] if number <= len(_NUMBERS) else number} {noun}{'s' * (number > 1)}"
    )
