"""File lists, as VISSL's .npy or as text, and the files that their rows name."""

import csv
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.data.sources import tables
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.vocabulary import is_split, stated_split
from vissl_uota.errors import UsageError

SUFFIXES = (".npy", ".txt", ".csv", ".tsv", ".lst")
_LEAST_MISSING, _MOST_MISSING = 10, 0.05


def entries(file: Path, prefixes: tuple[str, str] = ("", "")) -> Iterator[Entry]:
    """Named from the list's folder. A row without a file stays, and counts as a broken image.

    Args:
        prefixes: The start of a path that is to be replaced, and what takes its place.
    """
    finder, missing, count = _Finder(file.parent, *prefixes), [], 0
    for row in _rows(file):
        place = f"{file}, line {row.line}"
        if not row.path:
            raise UsageError(f"{place}: the row names no file.")
        name, found = finder.find(row.path)
        if not found and row.path.startswith("#"):
            continue
        split = stated_split(row.split, place) if row.split is not None else ""
        missing += [] if found else [row._replace(path=name)]
        count += 1
        if count == len(missing) == 100 * _LEAST_MISSING:
            break
        label = _folder_of(name) if row.label is None else row.label
        yield Entry(name, label and " ".join(unicodedata.normalize("NFC", label).split()), split)
    if not count:
        raise UsageError(f"The file list {file} is empty.")
    named = "".join(f"\n  line {row.line}: {file.parent / row.path}" for row in missing[:5])
    text = f"{len(missing):,} of {count:,} row(s) of {file} name a file that does not exist:{named}"
    if len(missing) == count or len(missing) >= max(_LEAST_MISSING, _MOST_MISSING * count):
        raise UsageError(text)
    if missing:
        console.warn(text)


def _folder_of(name: str) -> str | None:
    """The nearest that is no split's. A list's paths may start anywhere above the classes."""
    folders = filter(None, reversed(name.split("/")[:-1]))
    return next((each for each in folders if not is_split(each)), None)


class _Finder:
    """Relative paths start at `folder`, unless the first is found only in the working directory."""

    def __init__(self, folder: Path, old: str, new: str) -> None:
        self._folder, self._old, self._new = str(folder), old, new
        self._bases = ["", str(Path.cwd())]

    def find(self, path: str) -> tuple[str, bool]:
        if path.startswith(self._old):
            path = self._new + path.removeprefix(self._old)
        for base in self._bases:
            for spelling in self._spellings(path):
                name = os.path.join(base, spelling).removeprefix("./")  # noqa: PTH118
                if os.path.isfile(os.path.join(self._folder, name)):  # noqa: PTH113, PTH118
                    self._bases = self._bases if spelling.startswith("/") else [base]
                    return name, True
        return os.path.join(self._bases[0], path), False  # noqa: PTH118

    @staticmethod
    def _spellings(path: str) -> Iterator[str]:
        yield path
        path = os.path.expanduser(path.replace("\\", "/"))  # noqa: PTH111
        yield from (unicodedata.normalize(form, path) for form in ("NFC", "NFD"))


def _rows(file: Path) -> Iterator[tables.Row]:
    try:
        if file.suffix.lower() == ".npy":
            paths = np.load(file, mmap_mode="r")
            yield from (tables.Row(line, os.fsdecode(path)) for line, path in enumerate(paths, 1))
            return
        yield from tables.rows(file)
    except UsageError:
        raise
    except UnicodeError as problem:
        raise UsageError(f"{file} is not UTF-8. Save it as UTF-8, or as CSV UTF-8.") from problem
    except (OSError, TypeError, ValueError, EOFError, csv.Error) as problem:
        raise UsageError(f"{file} is not a list of image paths: {problem}.") from problem
