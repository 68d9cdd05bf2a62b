"""The files of a folder, at any depth and in a fixed order."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from vissl_uota.data import dicom
from vissl_uota.data.sources.entries import is_hidden, is_image
from vissl_uota.data.sources.notes import HIDDEN, PassedOver
from vissl_uota.errors import UsageError


def walk(
    folder: Path,
    others: tuple[str, ...] = (),
    passed: PassedOver | None = None,
    depth: float = math.inf,
) -> Iterator[str]:
    """The names of its images, and of its files that end in one of `others`.

    Follows links, and enters each real folder once, so that loops end.

    Args:
        passed: Counts everything else.
        depth: How many folders down to go.
    """
    # A link to a folder above would bring in its other contents, such as val/.
    visited = {_identity(above) for above in folder.resolve().parents}
    rest = passed or PassedOver()

    def inside(folder: Path, prefix: str) -> Iterator[str]:
        if _identity(folder) in visited:
            rest.add(prefix, "link(s) to a folder that is read already or lies above")
            return
        visited.add(_identity(folder))
        files, folders = [], []
        for entry in _scan(folder):
            name = entry.name
            if is_hidden(name):
                rest.add(prefix + name, HIDDEN)
            elif _is_folder(entry):
                folders.append((entry.is_symlink(), name))
            elif is_image(name) or name.lower().endswith(others) or is_unmarked_dicom(entry.path):
                files.append(name)
            else:
                rest.add(prefix + name)
        files.sort()
        for name in files:
            yield prefix + name
        if prefix.count("/") < depth:
            for _, name in sorted(folders):  # links last: a folder keeps its own name over an alias
                yield from inside(folder / name, f"{prefix}{name}/")

    return inside(folder, "")


def subfolders(folder: Path) -> list[str]:
    return [each.name for each in _scan(folder) if _is_folder(each) and not is_hidden(each.name)]


def is_unmarked_dicom(path: str | Path) -> bool:
    """Scanners name their files by a number, without an extension."""
    name = os.fspath(path).rpartition("/")[2]
    unmarked = name != "DICOMDIR" and ("." not in name or name.rpartition(".")[2].isdigit())
    with suppress(OSError):
        if unmarked and Path(path).is_file():
            with Path(path).open("rb") as file:
                return dicom.is_dicom(file.read(dicom.HEAD))
    return False


def _scan(folder: Path) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except PermissionError as problem:
        if folder.name != "lost+found":
            raise UsageError(f"Cannot read the folder {folder}: {problem.strerror}.") from problem


def _identity(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that points at itself
        return False
