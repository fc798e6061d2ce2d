"""Names and ids for files, which stay the same wherever the named folder lies."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

_ENDING = re.compile(r"(?i)(\.[a-z]\w{0,5})?(\.(gz|xz|bz2))?$")
ARCHIVE_ENDING = re.compile(r"(?i)\.(zip|tar|tgz|tbz2?|txz|tar\.(gz|xz|bz2)|wacz)$")
_NUMBERED = re.compile(r"(?i)[\d_. -]+|1\d\d0s|(ed|seq)-\d+")
_LCCN = r"(?<![a-z0-9])(?P<lccn>[a-z]{2}\d{8}|\d{8}(?:\d\d)?)"
_DAY = r"(?P<year>1[6-9]\d\d)[-/]?(?P<month>[01]\d)[-/]?(?P<day>[0-3]\d)"
_PAGE = r"[-/_]ed-(?P<edition>\d+)[-/_]seq-(?P<sequence>\d+)(?:[-/_]ocr)?$"


def stem(name: str) -> str:
    """A name without its file ending."""
    return _ENDING.sub("", name, count=1) or name


def tidy(name: str) -> str:
    """A name as it can be stored, and the same on every system."""
    name = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f]", " ", name))


def root_names(paths: Sequence[Path]) -> list[str]:
    """What to call each named file or folder: by its own name, with more only where needed.

    ``01`` or ``ocr.txt`` says too little, so a numbered folder, or a file in one, is named from
    the top of the run of numbered folders. Roots that still share a name gain parents until they
    differ.
    """
    lengths = [_telling_parts(path) for path in paths]
    while True:
        names = ["/".join(p.parts[1:][-n:]) for p, n in zip(paths, lengths, strict=True)]
        sharers = Counter(name for name, _ in set(zip(names, paths, strict=True)))
        longer = [
            length + (sharers[name] > 1 and length < len(path.parts))
            for length, name, path in zip(lengths, names, paths, strict=True)
        ]
        if longer == lengths:
            return list(map(tidy, names))
        lengths = longer


def _telling_parts(path: Path) -> int:
    above = path.parts[-2:0:-1]
    name = ARCHIVE_ENDING.sub("", path.name)
    if (path.is_dir() or name != path.name) and not _NUMBERED.fullmatch(name):
        return 1
    count = next((n for n, part in enumerate(above) if not _NUMBERED.fullmatch(part)), len(above))
    titled = count < len(above) and count and re.fullmatch(_LCCN, above[count])
    return 1 + count + bool(titled)


def inside(archive: str, member: str) -> str:
    """Where a member would be if the archive were unpacked: ``a.zip`` and ``a/b`` give ``a/b``."""
    folder = ARCHIVE_ENDING.sub("", archive)
    top, _, rest = member.partition("/")
    return f"{folder}/{rest if rest and top == folder.rpartition('/')[2] else member}"


def page_id(lccn: str, date: str, edition: str, sequence: str) -> str:
    """A newspaper page as Chronicling America names it."""
    return f"{lccn.replace(' ', '')}/{date}/ed-{edition.lstrip('0')}/seq-{sequence.lstrip('0')}"


def chronicling_page(name: str) -> dict[str, str] | None:
    """The parts of ``page_id`` in a path from Chronicling America, with no file ending."""
    match = re.search(f"{_LCCN}[-/_]{_DAY}{_PAGE}", name) or re.search(
        f"{_DAY}[-/_]{_LCCN}{_PAGE}", name
    )
    if not match:
        return None
    date = "-".join(match.group("year", "month", "day"))
    return {part: match[part] for part in ("lccn", "edition", "sequence")} | {"date": date}
