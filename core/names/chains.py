"""Follow renamings backwards and forwards, into a chain with years."""

from collections.abc import Callable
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
    entries = [
        entry
        for entry in sorted(answer["direct"] + answer["indirect"], key=lambda e: -e["confidence"])
        if entry["likely"] and entry["order"] == order and entry["relation"] != "concurrent"
        if since is None or (entry["change_year"] - since) * sign > 0
    ]
    links = []
    for entry in [e for e in entries if e["relation"] == "split"] or entries[:1]:
        old, new = (answer["name"], entry["name"])[::sign]
        year = entry["change_year"]
        links.append({"old": old, "new": new, "year": year, "relation": entry["relation"]})
        if steps > 1:
            links += _follow(ask(entry["name"]), order, year, ask, steps - 1)
    return links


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
