"""YOLO's data.yaml, which names the images of each split, and the classes of their boxes."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from vissl_uota import console
from vissl_uota.data.sources import folders, lists
from vissl_uota.data.sources.entries import Entry
from vissl_uota.data.sources.notes import PassedOver
from vissl_uota.data.sources.vocabulary import is_split, split_in
from vissl_uota.errors import UsageError

SUFFIXES = (".yaml", ".yml")


class YoloData:
    """
    Attributes:
        classes: The name of each by its number.
        keypoints: How many numbers follow each box, in a data set of poses.
    """

    def __init__(self, file: Path) -> None:
        self.file = file
        try:
            self._keys: dict[str, Any] = dict(yaml.safe_load(file.read_bytes()) or {})
            names = self._keys.get("names") or range(int(self._keys.get("nc") or 0))
            pairs = names.items() if isinstance(names, dict) else enumerate(names)
            self.classes = {int(number): str(name) for number, name in pairs}
            points, numbers = self._keys.get("kpt_shape") or (0, 0)
            self.keypoints = int(points) * int(numbers)
        except OSError as problem:
            raise UsageError(f"Cannot read {file}: {problem.strerror}.") from problem
        except (yaml.YAMLError, TypeError, ValueError) as problem:
            cause = " ".join(str(problem).split())
            raise UsageError(f"{file} is not YOLO's data.yaml: {cause}") from problem

    def entries(self) -> Iterator[Entry]:
        """Named from the file's folder. They have boxes, and no class of their own."""
        splits = {str(key): each for key, each in self._keys.items() if is_split(str(key)) and each}
        if not splits:
            raise UsageError(f"{self.file} is not YOLO's data.yaml: it has no key train or val.")
        for key, places in splits.items():
            split = split_in(key)[0]
            for place in map(str, places if isinstance(places, list) else [places]):
                if source := self._located(place):
                    start = os.path.relpath(source if source.is_dir() else source.parent, self.root)
                    for name in _images_in(source):
                        yield Entry(os.path.normpath(os.path.join(start, name)), "", split)  # noqa: PTH118
                elif split == "test":  # exports name one, whether or not they have it
                    console.note(
                        f"{self.file} names {place} as its test split, which is not there."
                    )
                else:
                    raise UsageError(
                        f"{self.file} names {place} as its {split} split, which is not there. "
                        f"Give its path from {self.root}."
                    )

    @property
    def root(self) -> Path:
        return self.file.parent

    def _located(self, place: str) -> Path | None:
        """From `path`, which is often that of another machine, or else from the file's folder.

        Roboflow writes ../train/images for the folder train/images beside the file.
        """
        place, base = place.replace("\\", "/"), self.root / str(self._keys.get("path") or "")
        found = base / place, self.root / place.removeprefix("../"), self.root / place
        return next((each for each in found[not self._keys.get("path") :] if each.exists()), None)


def _images_in(source: Path) -> Iterator[str]:
    if not source.is_dir():
        yield from lists.listed(source).names()
        return
    passed = PassedOver()
    yield from folders.walk(source, passed=passed)
    passed.report(source)


def labels_file(image: Path) -> Path:
    """It lies where labels/ takes the place of the last images/, or else beside the image."""
    steps = list(image.with_suffix(".txt").parts)
    if "images" in steps:
        steps[len(steps) - 1 - steps[::-1].index("images")] = "labels"
    return found if (found := Path(*steps)).exists() else image.with_suffix(".txt")
