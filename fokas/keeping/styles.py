"""A reference as a Chicago footnote, as BibTeX, as RIS, and as the meta tags that Zotero reads."""

import calendar
import hashlib
import re
from urllib.parse import quote

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import slugify

from fokas.keeping.references import Reference

_TEX = {c: f"\\{c}" for c in "#$%&_"} | {
    # BibTeX counts braces even after a backslash, so they are written as words.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "@": "{@}",
}
_RIS_TYPES = {"journal": "JOUR", "newspaper": "NEWS", "document": "GEN", "view": "ELEC"}
_ZOTERO_TYPES = {
    "journal": "journalArticle",
    "newspaper": "newspaperArticle",
    "document": "document",
    "view": "webpage",
}


def chicago(reference: Reference) -> str:
    return "".join(_chicago(reference))


def chicago_html(reference: Reference) -> SafeString:
    return format_html("{}<i>{}</i>{}", *_chicago(reference))


def _chicago(r: Reference) -> tuple[str, str, str]:
    """The note's words before the publication's name, that name, and the words after it."""
    *others, last = r.authors or [""]
    authors = f"{', '.join(others)}{',' * (len(others) > 1)} and {last}" if others else last
    title = r.title.replace("“", "‘").replace("”", "’")
    title = re.sub(r"(?<=\w\w)\.$", "", title)
    opening = f"{authors}, " * bool(authors) + f"“{title}{',' * (title[-1:] not in '?!')}” "
    when, page = _spelled(r.date) or "n.d.", r.page.replace("-", "–")
    if r.kind == "view":
        source = [r.collection, "TeVo + fokas", f"accessed {_spelled(r.accessed.isoformat())}"]
    elif r.kind == "journal":
        source = [f" {r.volume}".rstrip() + f" ({when})" + f": {page}" * bool(page), r.collection]
    else:
        places = [f"vol. {r.volume}"] * bool(r.volume) + [f"p. {page}"] * bool(page)
        source = [", " * bool(r.publication) + when, *places, r.collection]
    return opening, r.publication, f"{', '.join([*source, r.url])}. {_remark(r)}".rstrip()


def bibtex(r: Reference, note: str = "") -> str:
    """``date`` and ``urldate`` are for BibLaTeX; plain BibTeX reads ``year`` and ``month``."""
    year, month, _ = _parts(r.date)
    texts = {
        "journal": r.publication,
        "entrysubtype": "newspaper" * (r.kind == "newspaper"),
        "volume": r.volume,
        "pages": re.sub(r"[-–]+", "--", r.page),
        "year": year or _spelled(r.date),
        "date": re.sub(r"0s$", "X", r.date),
        "howpublished" if not r.publication else "organization": r.collection,
        "urldate": r.accessed.isoformat(),
        "note": _remark(r),
        "annote": " ".join(note.split()),
    }
    # Braces keep a title's capitals, and a name that BibTeX would take apart wrongly.
    names = [f"{{{_tex(n)}}}" if re.search(r"(?i) and |,.*,|,$", n) else _tex(n) for n in _names(r)]
    fields = {"author": " and ".join(names), "title": f"{{{_tex(r.title)}}}"}
    fields |= {name: _tex(text) for name, text in texts.items()}
    fields["url"] = quote(r.url, safe="%/:?&=+#,;!*'()[]")
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    lines += [f"  month = {calendar.month_abbr[int(month)].lower()},\n"] if month else []
    key = f"{slugify(r.id or r.title)[:40]}-{hashlib.sha256(r.url.encode()).hexdigest()[:6]}"
    return f"@{'article' if r.publication else 'misc'}{{{key.lstrip('-')},\n{''.join(lines)}}}\n"


def ris(r: Reference, note: str = "") -> str:
    year, month, day = _parts(r.date)
    pages = re.fullmatch(r"(\w+) ?[-–]+ ?(\w+)", r.page)
    first, last = pages.groups() if pages else (r.page, "")
    tags = [
        ("TY", _RIS_TYPES[r.kind]),
        *(("AU", _surname_first(name)) for name in _names(r)),
        ("TI", r.title),
        ("T2", r.collection if r.kind == "view" else r.publication),
        ("VL", r.volume),
        ("SP", first),
        ("EP", last),
        ("PY", year),
        ("DA", f"{year}/{month}/{day}/" if year else r.date and f"///{_spelled(r.date)}"),
        ("DB", r.collection),
        ("AN", r.id),
        ("UR", r.url),
        ("Y2", r.accessed.strftime("%Y/%m/%d/")),
        ("N1", _remark(r)),
        *(("N1", " ".join(paragraph.split())) for paragraph in note.splitlines()),
    ]
    return "".join(f"{tag}  - {value}\r\n" for tag, value in tags if value) + "ER  - \r\n"


def meta_tags(r: Reference) -> SafeString:
    """Highwire tags, and Zotero's own fields where those have none.

    ``citation_journal_title`` makes Zotero take any item for a journal article.
    """
    container = "citation_journal_title" if r.kind == "journal" else "prism.publicationName"
    tags = [
        ("z.itemType", _ZOTERO_TYPES[r.kind]),
        ("dc.title", r.title),
        ("citation_title", r.title),
        *(("citation_author", _surname_first(name)) for name in _names(r)),
        ("citation_date", r.date),
        (container, r.collection if r.kind == "view" else r.publication),
        ("citation_volume", r.volume),
        ("citation_public_url", r.url),
        ("z.pages", r.page),
        ("z.archive", r.collection * (r.kind != "view")),
        ("z.archiveLocation", r.id),
        ("z.extra", _remark(r)),
    ]
    return format_html_join("\n", '<meta name="{}" content="{}">', (t for t in tags if t[1]))


def _remark(reference: Reference) -> str:
    return f"Scan or source: {reference.scan}" if reference.scan else reference.provenance


def _names(reference: Reference) -> list[str]:
    """Semicolons part names. So do commas between full names, but not that in *Kirwan, Richard*."""
    names = []
    for given in (name.strip() for one in reference.authors for name in one.split(";")):
        parts = [part.strip() for part in given.split(",")]
        several = all(" " in part and part[0].isupper() for part in parts)
        names += parts if several else [given] * bool(given)
    return names


def _surname_first(name: str) -> str:
    """Only a plain personal name is turned round; any other is left as it is."""
    match = re.fullmatch(r"((?:[^\W\d][\w.'’-]* ){1,3})([^\W\d][\w'’-]+)", name)
    plain = match and all(word[0].isupper() for word in name.split())
    return f"{match[2]}, {match[1].strip()}" if match and plain else name


def _parts(date: str) -> tuple[str, ...]:
    """Year, month and day. A decade or a range has none of them."""
    match = re.fullmatch(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?", date)
    return match.groups("") if match else ("", "", "")


def _spelled(date: str) -> str:
    if "/" in date:
        return "–".join(map(_spelled, date.split("/")))
    year, month, day = _parts(date)
    words = [month and calendar.month_name[int(month)], day and f"{int(day)},", year or date]
    return " ".join(word.lstrip("0") for word in words if word)


def _tex(text: str) -> str:
    return text.translate(str.maketrans(_TEX))
