"""Gale's XML for an issue of a newspaper, as in The Times Digital Archive."""

import re

from core.readers.markup import Element, elements, every, listed, name_of, value, values, words_in
from core.readers.prose import paragraphs
from core.readers.record import Options, Record, Records, Source, known
from core.text.dates import first_date


def read(source: Source, options: Options) -> Records:
    for number, article in enumerate(elements(source, options, "article", "artInfo"), 1):
        # The issue's and the page's own fields come before their articles, and so have been read.
        above = list(article.iterancestors())
        pages = [element for element in above if name_of(element) == "page"]
        issues = [element for element in above if name_of(element) == "issue"] or above

        def of_issue(*paths: str, issue: Element = issues[0]) -> str:
            return value(issue, *(f"{at}{path}" for path in paths for at in ("", "*/")))

        dates = ("pf", "da/searchableDateStart", "da/composed", "da", "da/year")
        id = value(article, "id", "./@id") or str(number)
        title = value(article, "ti") or " ".join(values(article, "text/text.title//wd"))
        yield Record(
            paragraphs(map(_lines, every(article, "text//p")))
            or paragraphs((text.text or "").strip() for text in every(article, ".//ocrText"))
            or title,
            # Gale's ids name the paper and the year; any other is unique only in its file.
            id=id if re.search(r"\d{4}", id) and len(id) > 8 else f"{source.id}/{id}",
            date=first_date(map(of_issue, dates)),
            title=title,
            metadata=known(
                author=listed(values(article, "au_composed", "detailed_au/composed"))
                or listed(" ".join(" ".join(au.itertext()).split()) for au in every(article, "au")),
                publication=of_issue("jn", "publicationTitle", "newspaperID", "newspaperId"),
                volume=of_issue("volNum"),
                issue=of_issue("is"),
                page=value(article, "pa")
                or value(pages[0] if pages else None, "pa")
                or value(article, "pi/@pgref"),
                category=listed(values(article, "ct")),
                subtitle=value(article, "ta"),
            ),
        )


def _lines(paragraph: Element) -> str:
    """Gale marks no lines, but a word that stands left of the one before has begun a new one."""
    parts: list[str] = []
    before = 0
    for word in paragraph.iterchildren("{*}wd"):
        left = word.get("pos", "").partition(",")[0]
        at = int(left) if left.isdecimal() else before
        if text := (word.text or "").strip():
            broken = at < before or (not left and bool(parts) and parts[-1].endswith("-"))
            parts += ["\n" if broken else " ", text]
            before = at
    return "".join(parts[1:]) or words_in(paragraph)
