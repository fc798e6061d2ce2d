"""An article from the API of Trove, the National Library of Australia's newspaper archive."""

import html
import re
from typing import Any

from core.readers.record import known


def flattened(article: dict[str, Any]) -> dict[str, Any]:
    """A Trove article's fields under their usual names; any other object as it is.

    Trove's ``title`` is the newspaper, not the headline.
    """
    if "heading" not in article or not isinstance(article.get("articleText"), str):
        return article
    paper = article.get("title")
    return {"text": _text(article["articleText"])} | known(
        id=article.get("id"),
        date=article.get("date"),
        title=article["heading"],
        publication=paper.get("title", paper.get("value")) if isinstance(paper, dict) else paper,
        page=str(article.get("page") or ""),
        url=article.get("identifier") or article.get("troveUrl"),
        category=article.get("category"),
        edition=article.get("edition"),
        supplement=article.get("supplement"),
    )


def _text(markup: str) -> str:
    """Each ``span`` is a printed line. The OCR's own angle brackets are not always escaped."""
    paragraphs = []
    for paragraph in re.split(r"</?p>", markup):
        lines = re.split(r"</?span>|<br ?/?>", paragraph)
        paragraphs.append("\n".join(filter(None, (" ".join(line.split()) for line in lines))))
    return html.unescape("\n\n".join(filter(None, paragraphs)))
