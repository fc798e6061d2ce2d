"""Follow renamings backwards and forwards, into a chain with years."""

from collections.abc import Callable, Iterator
from typing import Any

Json = dict[str, Any]

LONGEST = 3


def chain_of(answer: Json, ask: Callable[[str], Json]) -> list[Json]:
    """The links ``{old, new, year, relation}`` through a name, in order of time.

    Each step outwards must be further away in time, so a name that came back, as *Congo* did,
    ends the chain instead of closing a loop.
    """
    links = [
        *_follow(answer, "earlier", None, ask, LONGEST),
        *_follow(answer, "later", None, ask, LONGEST),
    ]
    unique = {(link["old"], link["new"]): link for link in links}
    return sorted(unique.values(), key=lambda link: (link["year"], link["old"], link["new"]))


def _follow(
    answer: Json, order: str, since: int | None, ask: Callable[[str], Json], steps: int
) -> list[Json]:
    sign = 1 if order == "later" else -1
    changes = [
        change
        for change in _changes(answer)
        if change["order"] == order and (since is None or (change["year"] - since) * sign > 0)
    ]
    splits = [change for change in changes if change["relation"] == "split" and sign > 0]
    links = []
    for change in splits or changes[:1]:
        old, new = (answer["name"], change["name"])[::sign]
        year = change["year"]
        links.append({"old": old, "new": new, "year": year, "relation": change["relation"]})
        if steps > 1:
            links += _follow(ask(change["name"]), order, year, ask, steps - 1)
    return links


def _changes(answer: Json) -> Iterator[Json]:
    """The likely changes of an answer that have a year, surest first."""
    for entry in sorted(answer["direct"] + answer["indirect"], key=lambda e: -e["confidence"]):
        if entry["likely"] and entry["change_year"] and entry["relation"] != "concurrent":
            yield entry | {"year": entry["change_year"]}
            if (first := entry.get("first_change")) and first["order"] == "earlier":
                yield entry | first


def summarise(answer: Json) -> str:
    name = f"“{answer['name']}”"
    if not answer["documents"]:
        return f"{name} does not occur here. Try another spelling, or search with a wildcard."
    said = []
    for link in answer["chain"]:
        verb = {"spelling": "comes to be spelt", "split": "splits, in part into"}.get(
            link["relation"], "gives way to"
        )
        said.append(f"“{link['old']}” {verb} “{link['new']}” around {link['year']}.")
    others = [
        e["name"]
        for e in answer["indirect"] + answer["direct"]
        if e["likely"] and not e["own_form"]
    ]
    if said or others:
        return (
            " ".join(said)
            or f"{name} shows no change of name. It also goes by “{'”, “'.join(others[:3])}”."
        )
    return f"No other name for {name} is likely. Most names were never changed."
