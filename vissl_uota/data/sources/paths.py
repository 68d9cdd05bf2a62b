"""Finding the file that a row of a list names."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from vissl_uota.data.sources import folders
from vissl_uota.data.sources.entries import is_image
from vissl_uota.data.sources.vocabulary import is_annotations_folder, is_split, split_in
from vissl_uota.errors import UsageError

_DEPTH = 4


class Paths:
    """Relative paths start at `folder`, unless the first is found only in the working directory.

    Args:
        old: The start of a path that is to be replaced by `new`.
    """

    def __init__(self, folder: Path, old: str, new: str) -> None:
        self._folder, self._old, self._new = str(folder), old, new
        self._bases = ["", str(Path.cwd())]

    def find(self, path: str) -> tuple[str, bool]:
        """Its name from `folder`, and whether it exists."""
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


class Names:
    """For a list that leaves out its images' folder or their extension, as Kaggle's do.

    The images lie below the list's folder. Those of train.csv lie in train/ or train_images/, if
    there is such a folder.
    """

    def __init__(self, file: Path) -> None:
        names = [
            name
            for name in folders.walk(file.parent, depth=_DEPTH)
            if not any(map(is_annotations_folder, name.split("/")[:-1]))
        ]
        self._used: set[str] = set()
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name in _in_split(names, split_in(file.stem)[0]):
            self._by_stem[_without_suffix(name.rpartition("/")[2])].append(name)

    def __str__(self) -> str:
        return f"images found by name in {os.path.commonpath(self._used or ['']) or '.'}/"

    def find(self, path: str, split: str, labels: tuple[str, ...], place: str) -> tuple[str, bool]:
        """Among several of one name, the row's split and then its label choose the folder."""
        wanted = unicodedata.normalize("NFC", path.replace("\\", "/")).removeprefix("./")
        found = [
            name
            for name in self._by_stem.get(_without_suffix(wanted.rpartition("/")[2]), [])
            if f"/{_as_long_as(wanted, name)}".endswith(f"/{wanted}")
        ]
        if len(found) > 1:
            found = _in_split(found, split)
            found = [each for each in found if set(labels) & set(each.split("/")[:-1])] or found
        if len(found) > 1:
            raise UsageError(
                f"{place}: {path} could be {found[0]} or {found[1]}. Give each image's path from "
                "the list's folder, with its extension."
            )
        self._used.update(name.rpartition("/")[0] for name in found)
        return (found[0], True) if found else (path, False)


def _in_split(names: list[str], split: str) -> list[str]:
    """Those in a folder of that split, such as train_images/ before train_masks/, or else all."""

    def inside(name: str, only_split: bool) -> bool:
        steps = name.split("/")[:-1]
        return any(split_in(s)[0] == split and (is_split(s) or not only_split) for s in steps)

    for only_split in (True, False) if split else ():
        if found := [name for name in names if inside(name, only_split)]:
            return found
    return names


def _without_suffix(name: str) -> str:
    return unicodedata.normalize("NFC", name.rpartition(".")[0] if is_image(name) else name)


def _as_long_as(wanted: str, name: str) -> str:
    return unicodedata.normalize("NFC", name) if is_image(wanted) else _without_suffix(name)
