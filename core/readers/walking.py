"""List the files under the folders and archives that a user named, each with its format."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import Mistake
from core.readers import archives, naming, sniff, streams
from core.readers.record import Options, Skip, Source

DEEPEST_FOLDERS = 100
# Where a quick look stops.
QUICK_FILES = 1_000
QUICK_UNPACKED = 300_000_000


@dataclass(eq=False)
class File:
    path: str
    name: str
    origin: str
    place: str  # its name as it would be with every archive unpacked
    format: str = ""
    size: int = 0
    named: bool = False  # by the user, and not found in a folder

    def source(self) -> Source:
        return Source(self.path, self.name, self.origin, self.format, self.size)


@dataclass
class Walk:
    options: Options
    scratch: Path
    quick: bool = False
    stopped: bool = False
    files: list[File] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    refused: list[tuple[str, str]] = field(default_factory=list)
    _unpacked: int = 0
    _seen: set[str] = field(default_factory=set)
    _numbers: Iterator[int] = field(default_factory=itertools.count)

    def add(self, roots: Iterable[tuple[Path, str]]) -> None:
        roots = sorted((path.absolute(), origin) for path, origin in roots)
        names = naming.root_names([path for path, _ in roots])
        for (path, origin), name in zip(roots, names, strict=True):
            file = File(str(path), name, naming.tidy(origin), name, named=True)
            self._entry(file, os.path.realpath(path), os.path.realpath(path), 0)

    def _entry(self, file: File, real: str, root: str, depth: int) -> None:
        """Take a file or folder, whose path without links is ``real``."""
        try:
            if real in self._seen or self._has_seen_enough():
                return
            self._seen.add(real)
            if Path(real).is_dir():
                self._folder(file, real, root, depth)
            elif Path(real).is_file():
                file.path, file.size = real, Path(real).stat().st_size
                self._file(file, None, 0)
            elif Path(real).exists():
                self.passed_over["system file"] += 1
            else:
                raise Mistake("There is no such file, or it is a link to none.")
        except streams.DAMAGE as error:
            self.refused.append((file.name, streams.cause_of(error)))

    def _folder(self, folder: File, real: str, root: str, depth: int) -> None:
        if depth > DEEPEST_FOLDERS:
            raise Mistake(f"Folders are nested more than {DEEPEST_FOLDERS} deep here.")
        with os.scandir(real) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        for entry in entries:
            if self.stopped:
                break
            is_folder = entry.is_dir(follow_symlinks=False)
            skip = sniff.by_name(entry.name + "/" * is_folder)
            tail = "/" + naming.tidy(entry.name)
            file = File(entry.path, folder.name + tail, folder.origin + tail, folder.place + tail)
            target = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
            if skip:
                inside = (len(names) for _, _, names in os.walk(entry.path))
                self.passed_over[skip.what] += sum(inside) if is_folder else 1
            elif target == entry.path or self.may_follow(target, root):
                self._entry(file, target, root, depth + 1)
            else:
                self.refused.append((file.name, "This is a link that leads out of the folder."))

    def _has_seen_enough(self) -> bool:
        self.stopped = self.quick and (
            len(self.files) + len(self.refused) >= QUICK_FILES or self._unpacked > QUICK_UNPACKED
        )
        return self.stopped

    def may_follow(self, target: str, root: str) -> bool:
        return self.options.follow_links or Path(target).is_relative_to(root)

    def _file(self, file: File, allowance: archives.Allowance | None, nesting: int) -> None:
        format = sniff.format_of(file.path, file.name, self.options)
        if isinstance(format, Skip):
            self.passed_over[format.what] += 1
        elif format not in ("zip", "tar"):
            file.format = format
            if allowance:
                allowance.spend(streams.inflation(file.path), 0)
            self.files.append(file)
        elif nesting == archives.DEEPEST_NESTING:
            raise archives.TooLarge(f"It nests archives more than {nesting} deep.")
        else:
            before = len(self.files), len(self.refused), self.passed_over.copy()
            allowance = allowance or archives.Allowance(streams.room_for(file.size))
            try:
                for member in archives.members(file.path, format, allowance):
                    if self._has_seen_enough():
                        break
                    self._unpacked += member.size
                    self._member(file, member, allowance, nesting + 1)
            except archives.TooLarge:
                del self.files[before[0] :], self.refused[before[1] :]
                self.passed_over = before[2]
                raise

    def _member(
        self, archive: File, member: archives.Member, allowance: archives.Allowance, nesting: int
    ) -> None:
        given = naming.tidy(member.name).replace("\\", "/")
        inner = "/".join(part for part in given.split("/") if part not in ("", "."))
        name, origin = f"{archive.name}/{inner}", f"{archive.origin}/{inner}"
        try:
            if re.search(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)", given):
                raise Mistake(f"Its name, {given}, leads out of the archive.")
            if skip := sniff.by_name(inner):
                self.passed_over[skip.what] += 1
                return
            number = next(self._numbers)
            path = self.scratch / str(number // 1000) / str(number)
            archives.write(member, path)
            place = naming.inside(archive.place, inner)
            self._file(File(str(path), name, origin, place, size=member.size), allowance, nesting)
        except archives.TooLarge:
            raise
        except streams.DAMAGE as error:
            self.refused.append((name, streams.cause_of(error)))
