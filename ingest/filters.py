"""Template filters that every app's pages use."""

from typing import Any
from urllib.parse import quote, urlencode

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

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


@register.simple_tag
def document_url(slug: str, id: str, start: int | None = None, end: int | None = None) -> str:
    """Slashes are escaped too, so that a browser leaves ``a/../b`` as it is."""
    url = reverse("document", args=[slug, "-"]).removesuffix("-/") + quote(id, safe="") + "/"
    return url if start is None else f"{url}?{urlencode({'start': start, 'end': end})}#hit-1"


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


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
