"""Give each METS file the page files that it lists, so that they are not read a second time."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from core.readers import formats, naming, sniff
from core.readers.streams import DAMAGE, cause_of
from core.readers.walking import File, Walk


@dataclass
class Package:
    mets: File
    parts: dict[str, list[str]]
    claimed: list[File]
    articles: int

    @property
    def texts(self) -> set[str]:
        return {path for path, _, _ in self.parts.values() if path}


def packages(walk: Walk) -> tuple[list[Package], set[File]]:
    """The METS files to read, and every file that needs no other reading."""
    by_place = {file.place.lower(): file for file in walk.files}
    by_name: dict[str, list[File]] = {}
    for file in walk.files:
        by_name.setdefault(posixpath.basename(file.place).lower(), []).append(file)
    found, damaged = [], []
    listings = [file for file in walk.files if file.format == "mets"]
    for file in listings:
        try:
            found.append(_package(file, walk, by_place, by_name))
        except DAMAGE as error:
            damaged.append((file, cause_of(error)))
    done = {*listings, *(file for package in found for file in package.claimed)}
    kept, taken = [], set[str]()
    found.sort(key=lambda p: (-p.articles, -len(p.texts), len(p.mets.name), p.mets.name))
    for package in found:
        if not package.parts:
            walk.passed_over["METS file with no texts"] += 1
        elif package.texts and package.texts <= taken:
            walk.passed_over["second METS file"] += 1
        else:
            kept.append(package)
            taken |= package.texts
    for file, cause in damaged:
        # Read alone, its pages would be there twice once it is mended.
        folder = posixpath.dirname(file.place) + "/"
        pages = [f for f in walk.files if f.format in formats.OCR and f.place.startswith(folder)]
        held = set(pages) - done
        done |= held
        note = f" Its {len(held)} page files wait until it is mended or removed." if held else ""
        walk.refused.append((file.name, cause + note))
    return kept, done


def _package(
    mets: File, walk: Walk, by_place: dict[str, File], by_name: dict[str, list[File]]
) -> Package:
    from core.readers.markup import root_of
    from core.readers.mets_map import Map

    structure = Map(root_of(mets.source(), walk.options))
    folder = posixpath.dirname(mets.place)
    package = Package(mets, {}, [], len(structure.items()))
    for id, href, holds_text in structure.files():
        relative = re.sub(r"^file:/*|^#", "", unquote(href).replace("\\", "/"))
        name = posixpath.basename(relative)
        file = by_place.get(posixpath.normpath(posixpath.join(folder, relative)).lower())
        # Deliveries are often rearranged, or list their files by a server's address.
        if not file:
            namesakes = by_name.get(name.lower(), ())
            near = [f for f in namesakes if not folder or f.place.startswith(folder + "/")]
            file = near[0] if len(near) == 1 else None
        if not file and mets.named:
            file = _beside(mets, relative, walk)
        if file and file.format in formats.SINGLE:
            package.claimed.append(file)
        if file and file.format in (*formats.OCR, "plain"):
            package.parts[id] = [file.path, file.name, file.format]
        elif holds_text and not (file and file.format != "xml"):
            package.parts[id] = [file.path if file else "", name, "alto"]
            package.claimed += [file] if file else []
    used = {area.file for page in structure.pages() + structure.items() for area in page.areas}
    on_the_web = not package.texts and any(
        href.startswith("http") for _, href, _ in structure.files()
    )
    if "microfilmreel" in structure.root.get("TYPE", "").lower():
        package.parts.clear()  # its pages are test charts
    elif on_the_web or not used & package.parts.keys():
        package.parts, package.claimed = {}, []  # whatever it lists is read alone
    return package


def _beside(mets: File, relative: str, walk: Walk) -> File | None:
    """A file in or below the folder of a METS file that the user named by itself."""
    folder = Path(mets.path).parent
    if "\0" in relative or sniff.by_name(posixpath.basename(relative)):
        return None
    path = Path(os.path.normpath(folder / relative))
    real = os.path.realpath(path)
    try:
        if path.is_relative_to(folder) and walk.may_follow(real, str(folder)) and path.is_file():
            format = sniff.format_of(real, relative, walk.options)
            name = naming.tidy(relative)
            return File(real, name, name, name, format) if isinstance(format, str) else None
    except DAMAGE:
        pass
    return None
