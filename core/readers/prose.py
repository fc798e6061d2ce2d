"""The running text of marked-up prose."""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from core.readers.markup import Element

# Marks for breaks, which XML text cannot hold: of a paragraph, of a line, and none at all.
PARAGRAPH, LINE, JOIN = "\x01", "\x02", "\x03"

# Says what to set on both sides of an element; or, in a tuple, what to set in its place.
Layout: TypeAlias = Callable[[Element], str | tuple[str]]


def text_of(root: Element, layout: Layout) -> str:
    """White space in the source counts as one space; only the layout breaks lines."""
    parts: list[str] = []
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            parts.append(item)
        elif isinstance(edge := layout(item), tuple):
            parts.append(edge[0])
        else:
            parts += [edge, item.text or ""]
            waiting.append(edge)
            for child in reversed(item):
                waiting += [child.tail or "", child if isinstance(child.tag, str) else ""]
    text = re.sub(r"[ \t\r\n]+", " ", "".join(parts))
    text = re.sub(f"[ {PARAGRAPH}{LINE}{JOIN}]{{2,}}|[{PARAGRAPH}{LINE}{JOIN}]", _gap, text)
    return text.strip()


def _gap(marks: re.Match[str]) -> str:
    gap = marks[0]
    return "\n\n" if PARAGRAPH in gap else "" if JOIN in gap else "\n" if LINE in gap else " "


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
