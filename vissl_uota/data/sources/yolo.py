"""YOLO's data.yaml, which names the images of each split, and the classes of their boxes."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import folders, lists
from vissl_uota.data.sources.conventions import is_split, parse_split
from vissl_uota.data.sources.entries import Entry, ScanLog, split_overlap_error, summary
from vissl_uota.data.sources.foreign_paths import tails
from vissl_uota.data.sources.limits import YAML_FILE, read_limited
from vissl_uota.errors import UsageError, as_usage_error

_MALFORMED = (yaml.YAMLError, TypeError, ValueError, OverflowError, RecursionError)
_MOST_CLASSES, _DEEPEST = 100_000, 20


class YoloData:
    """A parsed data.yaml.

    Attributes:
        root: The file's folder, which images are named from.
        classes: Each class's name, by its number.
        keypoints: How many numbers follow each box, in a data set of poses.
    """

    def __init__(self, file: Path) -> None:
        self.file, self.root = file, file.parent
        content = read_limited(file, YAML_FILE, "YAML")
        with as_usage_error(f"{file} is not YOLO's data.yaml", *_MALFORMED):
            _refuse_nested_aliases(content, file)
            self._keys: dict[str, Any] = dict(yaml.safe_load(content) or {})
            names = self._keys.get("names") or range(int(self._keys.get("nc") or 0))
            if isinstance(names, str) or len(names) > _MOST_CLASSES:
                raise ValueError(f"its names must be a list of at most {_MOST_CLASSES:,} classes")
            pairs = names.items() if isinstance(names, dict) else enumerate(names)
            self.classes = {int(number): str(name) for number, name in pairs}
            points, numbers = self._keys.get("kpt_shape") or (0, 0)
            self.keypoints = int(points) * int(numbers)

    def entries(self) -> Iterator[Entry]:
        """Yield the images of every split. They have boxes, and no class of their own."""
        splits = {str(key): each for key, each in self._keys.items() if is_split(str(key)) and each}
        if not splits:
            raise UsageError(f"{self.file} is not YOLO's data.yaml: it has no key train or val.")
        for key, places in splits.items():
            split = parse_split(key)[0]
            for place in map(str, places if isinstance(places, list) else [places]):
                absent = f"{self.file} names {place} as its {split} split, which is not there."
                if source := self._locate(place):
                    start = os.path.relpath(source if source.is_dir() else source.parent, self.root)
                    for name in _images_in(source):
                        yield Entry(os.path.normpath(os.path.join(start, name)), "", split)  # noqa: PTH118
                elif split == "test":  # exports name one, whether or not they have it
                    console.note(absent)
                else:
                    raise UsageError(f"{absent} Give its path from {self.root}.")

    def images(self) -> ImageList:
        """Return each image once. One that is in train and in another split is refused."""
        found: dict[str, Entry] = {}
        for entry in sorted(self.entries(), key=lambda each: each.split != "train"):
            if found.setdefault(entry.name, entry).split == "train" != entry.split:
                splits = f"the train split and in the {entry.split} split"
                raise split_overlap_error(f"{self.file} has {entry.name} in {splits}")
        if not found:
            raise UsageError(f"There are no images in the folders that {self.file} names.")
        console.note(f"Read {self.file}: {summary(found.values())}.")
        return ImageList.of(self.root, found.values())

    def _locate(self, place: str) -> Path | None:
        """Find a split under the key `path`, which may be another machine's, or beside the file.

        Roboflow writes ../train/images for the folder train/images beside the file.
        """
        place, base = place.replace("\\", "/"), self._keys.get("path")
        found = [self.root / str(base) / place] if base else []
        found += self.root / place.removeprefix("../"), self.root / place
        # The last step alone may be `images`, which holds all splits.
        found += (self.root / tail for tail in tails(place) if any(map(is_split, _steps(tail))))
        return next(filter(os.path.exists, found), None)


def _steps(path: str) -> list[str]:
    return path.removesuffix(".txt").split("/")


def _refuse_nested_aliases(content: bytes, file: Path) -> None:
    """Refuse aliases of lists, and deep nesting, with which a short file can fill the memory."""
    anchors, depth = set(), 0
    for event in yaml.parse(content, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            anchors.add(event.anchor)
            depth += 1
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST or (isinstance(event, yaml.AliasEvent) and event.anchor in anchors):
            raise UsageError(
                f"{file} is not YOLO's data.yaml: it nests lists deeply, or repeats them by alias."
            )


def _images_in(source: Path) -> Iterator[str]:
    if source.is_dir():
        yield from folders.walk(source, log=(log := ScanLog()))
        log.report_skipped(source)
    else:
        # CVAT begins each line with a folder data/ that its export lacks.
        prefix = "" if (source.parent / "data").exists() else "data/"
        yield from lists.read_list(source, (prefix, "")).names()


def labels_file(image: Path) -> Path:
    """Return an image's label file: under labels/ in place of images/, or else beside it."""
    steps = list(image.with_suffix(".txt").parts)
    if "images" in steps:
        steps[len(steps) - 1 - steps[::-1].index("images")] = "labels"
    return found if (found := Path(*steps)).exists() else image.with_suffix(".txt")
