"""Template filters that every app's pages use."""

from typing import Any
from urllib.parse import quote, urlencode

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

COLOURS = 12

register = template.Library()


@register.filter
def marked(passage: dict[str, Any]) -> SafeString:
    """A passage's text, escaped, with its marks."""
    text, done, parts = passage["text"], 0, []
    for start, end in passage["marks"]:
        parts += [
            conditional_escape(text[done:start]),
            format_html("<mark>{}</mark>", text[max(start, done) : end]),
        ]
        done = end
    return mark_safe("".join([*parts, conditional_escape(text[done:])]))


@register.filter
def quotation(passage: dict[str, Any]) -> SafeString:
    """A marked passage, with an ellipsis at each end where its sentence was cut."""
    text = passage["text"]
    return format_html(
        "{}{}{}", "… " * text[:1].islower(), marked(passage), " …" * text[-1:].isalnum()
    )


@register.simple_tag
def document_url(slug: str, id: str, start: int | None = None, end: int | None = None) -> str:
    """Slashes are escaped too, so that a browser leaves ``a/../b`` as it is."""
    url = reverse("document", args=[slug, "-"]).removesuffix("-/") + quote(id, safe="") + "/"
    return url if start is None else f"{url}?{urlencode({'start': start, 'end': end})}#hit-1"


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


@register.filter
def sureness(confidence: float) -> str:
    """No computed name is certain."""
    return f"{min(confidence, 0.99):.0%} sure"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    minutes = round(seconds / 60)
    return (
        f"{seconds:.0f} s"
        if seconds < 120
        else f"{minutes // 60} h {minutes % 60} min".removeprefix("0 h ")
    )


@register.filter
def listed(value: Any) -> str:
    return (
        ", ".join(map(str, value))
        if isinstance(value, list)
        else ""
        if value is None
        else str(value)
    )


@register.filter
def quoted(text: str) -> str:
    """A name as a phrase to search for."""
    from core.text.tokens import words_of

    return (
        text
        if words_of(text) == [text] and text not in ("AND", "OR", "NOT", "NEAR")
        else f'"{text.replace(chr(34), " ")}"'
    )


@register.filter
def unquoted(query: str) -> str:
    return query.strip('"“” ')


@register.filter
def years(overview: dict[str, Any]) -> str:
    return span([overview["first_year"], overview["last_year"]])


@register.filter
def span(ends: list[int]) -> str:
    return "–".join(map(str, dict.fromkeys(ends)))


@register.filter
def colour_of(path: dict[str, Any], method: str = "usage") -> int:
    """A path's place in the palette. The two methods start from its two ends."""
    number = (int(path["id"][1:]) - 1) % COLOURS
    return number if method == "usage" else COLOURS - 1 - number


@register.filter
def relation(entry: dict[str, Any]) -> str:
    """How a co-reference stands to the name asked for, in a few words."""
    noun = {"spelling": "spelling", "split": "part"}.get(entry["relation"], "name")
    if not entry["change_year"] or entry["relation"] == "concurrent":
        return {"spelling": "another spelling", "concurrent": "used alongside"}.get(
            entry["relation"], "relation unknown"
        )
    if entry["order"] == "earlier":
        return f"earlier {noun.replace('part', 'whole')}, until about {entry['change_year']}"
    noun = "successor" if entry["relation"] == "succeeded" else f"later {noun}"
    return f"{noun}, from about {entry['change_year']}"


@register.simple_tag
def sparkline(*series: Any) -> SafeString:
    """A small chart of frequencies, or of rows of shares, on one scale. None breaks the line."""
    rows = [
        [row["per_million"] for row in one["timeline"]] if isinstance(one, dict) else one
        for one in series
        if one
    ]
    top = max((value or 0 for row in rows for value in row), default=0) or 1
    lines = []
    for row in rows:
        moves = [
            f"{'L' if n and row[n - 1] is not None else 'M'}"
            f"{100 * n / max(len(row) - 1, 1):.1f} {19 - 18 * value / top:.1f}h0"
            for n, value in enumerate(row)
            if value is not None
        ]
        lines.append(["".join(moves)])
    return format_html(
        '<svg class="spark" viewBox="0 0 100 20" preserveAspectRatio="none" aria-hidden="true">'
        "{}</svg>",
        format_html_join("", '<path d="{}"/>', lines),
    )


@register.filter
def is_web_address(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(("https://", "http://"))
