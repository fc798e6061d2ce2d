"""The only two places that the browser may name files in: an upload, and the import folder."""

import errno
import os
import re
import shutil
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from core.errors import Mistake
from ingest.housekeeping import uploads_folder
from ingest.models import Collection

DEEPEST_UPLOAD = 30

_UPLOADED = re.compile(r"upload (\d+)/(.+)", re.S)


def batch_folder(collection: Collection, batch: str) -> Path:
    try:
        return uploads_folder() / collection.key.hex / uuid.UUID(batch).hex
    except ValueError:
        raise Mistake("That is not the name of an upload.") from None


def store(folder: Path, files: Sequence[UploadedFile], names: Sequence[str]) -> None:
    """Save uploaded files under their names, which hold their folders if a folder was chosen."""
    for file, name in zip(files, names, strict=True):
        parts = name.split("/")
        if {"", ".", ".."} & set(parts) or re.search(r"[\x00-\x1f\\]", name):
            raise Mistake(f"{name!r} cannot be the name of a file.")
        if len(parts) > DEEPEST_UPLOAD:
            raise Mistake(f"“{name[:200]}” is more than {DEEPEST_UPLOAD} folders deep.")
        path = folder.joinpath(*parts)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as target:
                shutil.copyfileobj(file, target)
        except (FileExistsError, NotADirectoryError):
            raise Mistake(f"Two of the files or folders are named “{name}”.") from None
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:
                raise Mistake(f"The name “{name[:200]}…” is too long.") from None
            shutil.rmtree(folder, ignore_errors=True)
            raise


def uploaded(collection: Collection, batch: str) -> list[Path]:
    if paths := sorted(batch_folder(collection, batch).glob("*")):
        return paths
    raise Mistake("That upload has been ingested, or is over a day old. Upload the files again.")


def earlier_uploads(collection: Collection) -> dict[str, int]:
    """For each name that has been uploaded, the number of the last upload that had it."""
    origins = (origin for run in collection.runs.all() for _, origin in run.roots)
    return {found[2]: int(found[1]) for found in map(_UPLOADED.fullmatch, origins) if found}


def upload_roots(paths: list[Path], earlier: dict[str, int], same: bool) -> list[list[str]]:
    """Two uploads of one name are one source only if the admin says that they are the same."""
    number = max(earlier.values(), default=0) + 1
    return [
        [str(path), f"upload {earlier.get(path.name, number) if same else number}/{path.name}"]
        for path in paths
    ]


def import_folder() -> Path | None:
    folder = settings.TEVO_IMPORT_FOLDER
    return Path(folder).expanduser().resolve() if folder else None


def imported(name: str) -> Path:
    """The real path of a name in the import folder. What is outside is told from nothing."""
    if (folder := import_folder()) is None:
        raise Mistake("This site has no import folder.")
    if path := _inside(folder, name):
        return path
    raise Mistake(f"The import folder has no “{name[:200]}”.")


def _inside(folder: Path, name: str) -> Path | None:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        return None
    try:
        path = (folder / name).resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        return None
    return path if path.is_relative_to(folder) and (path.is_dir() or path.is_file()) else None


@dataclass(frozen=True)
class Entry:
    name: str
    path: str  # from the import folder
    size: int | None  # None for a folder


def names_in(folder: str) -> list[str]:
    try:
        with os.scandir(imported(folder)) as found:
            shown = [one for one in found if one.name[0] != "." and one.name.isprintable()]
            return [one.name for one in sorted(shown, key=lambda one: (not one.is_dir(), one.name))]
    except OSError as error:
        raise Mistake(f"“{folder}” cannot be listed: {error.strerror}.") from None


def entries(folder: str, names: Sequence[str]) -> list[Entry]:
    """Links that lead out of the import folder are left off."""
    top, rows = imported(""), []
    for name in names:
        relative = PurePosixPath(folder, name).as_posix()
        if path := _inside(top, relative):
            rows.append(Entry(name, relative, None if path.is_dir() else path.stat().st_size))
    return rows
