"""Say in a sentence what an answer about senses shows."""

from typing import Any

Json = dict[str, Any]


def summarise(answer: Json, dated: bool = True) -> str:
    term, paths = f"“{answer['term']}”", answer["paths"]
    if not dated:
        return "No dated document is in this selection, so there is no timeline. Try wider dates or fewer filters."
    if not answer["occurrences"]:
        return f"{term} does not occur here. Try another spelling, or search with a wildcard."
    if not paths and answer["method"] == "lists":
        return f"{term} stands in too few lists of nouns to show a sense by this method."
    if not paths:
        count = answer["occurrences"]
        return f"There is too little text to tell senses apart: {term} occurs {count:,} time{'s' * (count > 1)}."
    if answer["method"] == "lists":
        return f"In lists of nouns, {term} keeps {_count(paths, 'kind')} of company; most often {paths[0]['label']}."
    if len(paths) == 1:
        return f"{term} has one sense throughout: {paths[0]['label']}."
    if not answer["change"]["changed"]:
        return (
            f"{term} has {_count(paths, 'sense')}, most often “{paths[0]['label']}”. "
            "Their shares change no more than chance would make them."
        )
    return _story(term, paths, answer["periods"], answer["change"]["year"])


def _story(term: str, paths: list[Json], periods: list[Json], year: int) -> str:
    known = [index for index, share in enumerate(paths[0]["shares"]) if share is not None]
    if len(known) < 2:
        return f"{term} has {_count(paths, 'sense')}, whose shares change around {year}."
    third = max(len(known) // 3, 1)

    def mean(path: Json, part: list[int]) -> float:
        return float(sum(path["shares"][index] for index in part) / len(part))

    def peak(path: Json) -> int:
        return max(known, key=lambda index: path["shares"][index])

    first = max(paths, key=lambda path: mean(path, known[:third]))
    rising = max(
        (path for path in paths if path is not first),
        key=lambda path: (
            mean(path, known[-third:]) + path["shares"][peak(path)] - 2 * mean(path, known[:third])
        ),
    )
    reach = f"{rising['shares'][peak(rising)]:.0%} of uses in {periods[peak(rising)]['label']}"
    if rising["first_year"] > periods[known[0]]["end"] and mean(rising, known[:1]) < 0.1:
        news = f"A new sense of {term}, “{rising['label']}”, appears in {rising['first_year']} and reaches {reach}."
    else:
        news = f"The use of {term} shifts around {year}: the sense “{rising['label']}” reaches {reach}."
    return f"{news} At first the commonest sense is “{first['label']}”."


def _count(items: list[Json], noun: str) -> str:
    words = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    number = words[len(items) - 1] if len(items) <= len(words) else len(items)
    return f"{number} {noun}{'s' * (len(items) > 1)}"
