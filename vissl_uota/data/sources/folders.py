"""Walking a folder in a fixed order, and telling class folders from the other ones."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vissl_uota.data import dicom
from vissl_uota.data.sources import conventions, results
from vissl_uota.data.sources.conventions import is_hidden, is_ordinary, is_split, parse_split
from vissl_uota.data.sources.entries import HIDDEN, ScanLog
from vissl_uota.errors import UsageError
from vissl_uota.file_types import is_image


def walk(
    folder: Path, others: tuple[str, ...] = (), log: ScanLog | None = None, depth: float = math.inf
) -> Iterator[str]:
    """Yield the paths of the images below `folder`, relative to it.

    Links are followed, and each real folder is entered once, so that loops end. What `predict` has
    written to a folder below `folder` is passed over.

    Args:
        folder: Where to start.
        others: Files with these endings are yielded too.
        log: Counts all other files.
        depth: How many levels of folders to enter.
    """
    # A link to a folder above would bring in its other contents, such as val/.
    visited = {_identity(above) for above in folder.resolve().parents}
    skip = (log or ScanLog()).skip

    def inside(folder: Path, prefix: str, records: dict[str, set[bytes]]) -> Iterator[str]:
        if _identity(folder) in visited:
            skip(prefix, "link(s) to a folder that is read already or lies above")
            return
        visited.add(_identity(folder))
        if prefix and (written := _record_in(folder)):
            records = records | {prefix: written}
        files, folders = [], []
        for entry in _scan(folder):
            name = entry.name
            if is_hidden(name):
                skip(prefix + name, HIDDEN)
            elif _is_folder(entry):
                folders.append((entry.is_symlink(), name))
            elif records and _is_result(prefix + name, records):
                skip(prefix + name, "result(s) of `predict`")
            elif is_image(name) or name.lower().endswith(others) or is_unmarked_dicom(entry.path):
                files.append(name)
            else:
                skip(prefix + name)
        for name in sorted(files):
            yield prefix + name
        if prefix.count("/") < depth:
            for _, name in sorted(folders):  # links last: a folder keeps its own name over an alias
                yield from inside(folder / name, f"{prefix}{name}/", records)

    return inside(folder, "", {})


def subfolders(folder: Path) -> list[str]:
    """Return the names of the folders directly in `folder`, but for hidden ones and results."""
    found = (each.name for each in _scan(folder) if _is_folder(each) and not is_hidden(each.name))
    return [name for name in found if not _holds_only_results(folder / name)]


def _record_in(folder: Path) -> set[bytes]:
    with suppress(OSError):
        return results.recorded(folder)
    return set()


def _is_result(name: str, records: dict[str, set[bytes]]) -> bool:
    """`records` has those of the folders on the way to the file `name`, by their paths."""
    return any(results.name_digest(name.removeprefix(top)) in records[top] for top in records)


def _holds_only_results(folder: Path) -> bool:
    written = _record_in(folder)
    return bool(written) and all(results.name_digest(name) in written for name in walk(folder))


def is_unmarked_dicom(path: str | Path) -> bool:
    """Return whether a file without a usual extension is DICOM, as scanners write it."""
    name = os.fspath(path).rpartition("/")[2]
    unmarked = name != "DICOMDIR" and ("." not in name or name.rpartition(".")[2].isdigit())
    with suppress(OSError):
        if unmarked and Path(path).is_file():
            with Path(path).open("rb") as file:
                return dicom.is_dicom(file.read(dicom.HEAD))
    return False


class Layout:
    """Tells which folders name a class, and which only arrange a data set, as images/ does.

    train/ is a class if it lies beside an ordinary folder such as bus/, or inside a split.

    Args:
        names: The paths of all images.
        root: The name of the folder that those paths start from.
    """

    def __init__(self, names: Iterable[str], root: str = "") -> None:
        filled = {name.rpartition("/")[0] for name in names}
        children = {above: below - {"", ".."} for above, below in subfolder_tree(filled).items()}
        classes = set[tuple[str, ...]]()
        for above, below in children.items():
            parent = (root, *above)[-1]
            flat = [step for step in below if is_split(step) and "/".join([*above, step]) in filled]
            # An archive that is unpacked into a folder of its own name gives test/test/.
            splits = {parse_split(step)[0] for step in flat}
            inner = is_split(parent) and splits - {parse_split(parent)[0]}
            if inner or any(map(is_ordinary, below)):
                classes.update((*above, step) for step in below)
        # For each folder, the classes on the way to it, and how many of them precede a split.
        self._classes: dict[str, tuple[list[str], int]] = {}
        for folder in filled:
            steps = tuple(folder.split("/"))
            marks = [steps[: n + 1] in classes for n in range(len(steps))]
            split = next((n for n, s in enumerate(steps) if is_split(s) and not marks[n]), 0)
            found = [step for step, mark in zip(steps, marks, strict=True) if mark]
            beside_others = not marks[0] and len(children.get((), ())) > 1
            masks = beside_others and conventions.is_annotations_folder(steps[0])
            self._classes[folder] = [] if masks else found, sum(marks[:split])

    def nearest_class(self, name: str) -> str | None:
        """Return the last class folder in an image's path, "" if none, or None without folders.

        This suits lists and shards, whose paths may start anywhere above the classes.
        """
        folder = name.rpartition("/")[0]
        return ["", *self._classes[folder][0]][-1] if folder else None

    def first_class(self, name: str) -> str:
        """Return the first class folder below an image's split, or else the last above it."""
        classes, above = self._classes[name.rpartition("/")[0]]
        return [*classes[above:], *classes[:above][-1:], ""][0]


def subfolder_tree(folders: Iterable[str]) -> dict[tuple[str, ...], set[str]]:
    """Return the names of the subfolders of every folder on these paths, by its path's parts."""
    children = defaultdict(set)
    for folder in folders:
        steps = tuple(folder.split("/"))
        for depth, step in enumerate(steps):
            children[steps[:depth]].add(step)
    return children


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
    with suppress(OSError):  # a link that points at itself
        return entry.is_dir()
    return False
