"""Find the sources in the files and folders that a user named."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from core.readers.record import Options, Source


@dataclass
class Survey:
    sources: list[Source] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    refused: list[tuple[str, str]] = field(default_factory=list)


def survey(roots: Iterable[tuple[Path, str]], options: Options, scratch: Path) -> Survey:
    found = Survey()
    for root, origin in roots:
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if not path.is_file():
                continue
            name = path.relative_to(root.parent).as_posix()
            format = "jsonl" if ".jsonl" in path.suffixes else "plain"
            inner = path.relative_to(root).as_posix()
            full = origin if path == root else f"{origin}/{inner}"
            found.sources.append(Source(str(path), name, full, format, path.stat().st_size))
    return found
