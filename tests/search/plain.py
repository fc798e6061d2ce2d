"""A slow matcher that follows docs/search.md to the letter and shares no code with ours.

A query is a nest of tuples. ``typed`` writes it as a user would; ``find`` says what it matches.
"""

import itertools
import re
import unicodedata


def typed(query):
    match query:
        case ("phrase", words, exact):
            return "=" * exact + (f'"{" ".join(words)}"' if len(words) > 1 else words[0])
        case ("fuzzy", word):
            return f"{word}~1"
        case ("loose", words, distance):
            return f'"{" ".join(words)}"~{distance}'
        case ("near", a, b, distance):
            return f"({typed(a)} NEAR/{distance} {typed(b)})"
        case ("title", phrase):
            return f"title:{typed(phrase)}"
        case ("date", year):
            return f"date:{year}"
        case ("not", part):
            return f"(NOT {typed(part)})"
        case (operator, parts):
            return "(" + f" {operator.upper()} ".join(map(typed, parts)) + ")"


def occurrences(query, record):
    """The stretches of words that count, as [start, stop]; None if the record does not match."""
    spans = find(query, record)
    if spans is None:
        return None
    merged = []
    for start, stop in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], stop)
        else:
            merged.append([start, stop])
    return merged


def find(query, record, nested=False):
    words = record["text"].split()
    match query:
        case ("phrase", wanted, exact):
            places = range(len(words) - len(wanted) + 1)
            return {
                (at, at + len(wanted))
                for at in places
                if all(is_word(w, words[at + n], exact) for n, w in enumerate(wanted))
            } or None
        case ("fuzzy", wanted):
            close = (at for at, word in enumerate(words) if one_edit(bare(wanted), bare(word)))
            return {(at, at + 1) for at in close} or None
        case ("loose", wanted, distance):
            return near([("phrase", [w], False) for w in wanted], distance, record, nested)
        case ("near", a, b, distance):
            return near([a, b], distance, record, nested)
        case ("title", phrase):
            return set() if find(phrase, {"text": record["title"]}) else None
        case ("date", year):
            return set() if record["date"] == str(year) else None
        case ("not", part):
            return set() if find(part, record) is None else None
        case (operator, parts):
            found = [find(part, record, nested) for part in parts]
            held = [spans for spans in found if spans is not None]
            enough = len(parts) if operator == "and" else 1
            return set().union(*held) if len(held) >= enough else None


def near(parts, distance, record, nested):
    stretches = set()
    for choice in itertools.product(*(find(part, record, True) or () for part in parts)):
        spans = sorted(choice)
        gaps = [b[0] - a[1] for a, b in itertools.pairwise(spans)]
        if min(gaps) >= 0 and sum(gaps) <= distance:
            stretches.add((spans[0][0], spans[-1][1]))
    kept = []
    for a, b in sorted(stretches):
        shortest = not any(a <= c and d <= b for c, d in stretches - {(a, b)})
        if shortest and (nested or not kept or kept[-1][1] <= a):
            kept.append((a, b))
    return set(kept) or None


def bare(word, keep_case=False):
    letters = "".join(c for c in unicodedata.normalize("NFD", word) if c.isascii())
    return letters if keep_case else letters.lower()


def is_word(wanted, word, exact):
    pattern = bare(wanted, exact).replace("?", ".").replace("*", ".*")
    return re.fullmatch(pattern, bare(word, exact))


def one_edit(a, b):
    shorter = [{w[:n] + w[n + 1 :] for n in range(len(w))} for w in (a, b)]
    swapped = {a[:n] + a[n + 1] + a[n] + a[n + 2 :] for n in range(len(a) - 1)}
    changed = len(a) == len(b) and sum(x != y for x, y in zip(a, b, strict=True)) <= 1
    return changed or b in shorter[0] | swapped or a in shorter[1]
