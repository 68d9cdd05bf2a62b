"""YOLO's text files: one for each image, with a line for each object."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from vissl_uota import console
from vissl_uota.data.annotations.records import (
    MAX_RELATIVE,
    AnnotatedImage,
    Annotations,
    Category,
    Instance,
    digest_of,
)
from vissl_uota.data.annotations.sidecars import Sidecars
from vissl_uota.data.sources import yolo
from vissl_uota.data.sources.conventions import is_ordinary
from vissl_uota.data.sources.limits import SMALL_FILE, read_limited
from vissl_uota.errors import UsageError, as_usage_error

_CLASS_LISTS = ("data.yaml", "dataset.yaml", "classes.txt", "*.names", "_darknet.labels")
_BOX_LINE = re.compile(rb"(\xef\xbb\xbf)?\s*\d[\d.e+]*([ \t]+[-+\d.e]+){4}")


class _ClassList(NamedTuple):
    """The fields of a `yolo.YoloData` that tell how a line is read."""

    file: Path | None
    classes: dict[int, str]
    keypoints: int = 0


def read_yolo(file: Path) -> Annotations:
    """Read the label files of the images that a data.yaml names."""
    data, splits = yolo.YoloData(file), dict[str, str]()
    for entry in data.entries():
        if splits.setdefault(entry.name, entry.split) == "train":
            splits[entry.name] = entry.split
    listed, images = _ClassList(file, data.classes, data.keypoints), list[AnnotatedImage]()
    for name, split in splits.items():
        labels = yolo.labels_file(data.root.absolute() / name)
        source = labels if labels.exists() else None
        instances = _instances(labels, listed) if source else []
        image = AnnotatedImage(len(images), name, None, instances, bool(source), split, source)
        images.append(image)
    return _annotations(images, listed, data.root)


def read_label_files(folder: Path, names: Iterable[str]) -> Annotations | None:
    """Read the label files of the images that are named from `folder`, if they have any."""
    files = Sidecars(".txt").of_all(folder, names)
    filled = [file for file in files.values() if file.stat().st_size]
    captions = filled and not any("labels" in e.parts[-3:] or holds_boxes(e) for e in filled)
    if not files or captions:
        return None
    listed = _class_list(next(iter(files.values())).parent)
    if filled and not listed.classes:
        console.warn(
            f"No classes.txt names the classes in {filled[0].parent}, so they are numbers."
        )
    images = [
        AnnotatedImage(number, name, None, _instances(file, listed), source=file)
        for number, (name, file) in enumerate(files.items())
    ]
    return _annotations(images, listed, folder)


def holds_boxes(file: Path) -> bool:
    """Return whether a text file starts as a label file does, and not as a caption."""
    with as_usage_error(f"Cannot read {file}", OSError), file.open("rb") as content:
        return bool(_BOX_LINE.match(content.read(1024)))


def _annotations(images: list[AnnotatedImage], listed: _ClassList, folder: Path) -> Annotations:
    categories = [Category(*each) for each in listed.classes.items()]
    return Annotations(images, categories, digest_of(images), relative=True, folder=folder)


def _class_list(labels: Path) -> _ClassList:
    """Find the classes' names among the label files, above them, or above labels/train."""
    places = (labels, *labels.parents[: 1 if is_ordinary(labels.parent.name) else 2])
    found = (f for place in places for name in _CLASS_LISTS for f in sorted(place.glob(name)))
    if not (file := next(found, None)):
        return _ClassList(None, {})
    if file.suffix == ".yaml":
        data = yolo.YoloData(file)
        return _ClassList(file, data.classes, data.keypoints)
    names = (line.strip() for line in _lines(file))
    return _ClassList(file, dict(enumerate(filter(None, names))))


def _lines(file: Path) -> list[str]:
    with as_usage_error(f"Cannot read the boxes in {file}", UnicodeError):
        return read_limited(file, SMALL_FILE, "text").decode("utf-8-sig").splitlines()


def _instances(file: Path, listed: _ClassList) -> list[Instance]:
    filled = ((number, line) for number, line in enumerate(_lines(file), 1) if line.strip())
    return [_instance(line, listed, f"{file}, line {number}") for number, line in filled]


def _instance(line: str, data: _ClassList, place: str) -> Instance:
    """Parse a class's number, then a box's centre and size, or else the points of an outline."""
    try:
        kind, *numbers = map(float, line.split())
    except ValueError:
        kind, numbers = math.nan, []
    if data.keypoints and len(numbers) == 4 + data.keypoints:
        numbers = numbers[:4]
    elif len(numbers) % 2:  # a prediction ends in its confidence
        numbers.pop()
    if len(numbers) < 4 or not kind.is_integer():
        raise UsageError(f"{place} is not a class's number, then a box's centre, width and height.")
    if not all(abs(each) <= MAX_RELATIVE for each in numbers):
        raise UsageError(f"{place}: a YOLO box is in shares of its image, from 0 to 1.")
    if data.classes and kind not in data.classes:
        raise UsageError(f"{place}: {data.file} has no name for the class {kind:.0f}.")
    xs, ys = numbers[::2], numbers[1::2]
    outline = [numbers] if len(numbers) > 4 else None
    if not outline:
        xs, ys = ([centre - size / 2, centre + size / 2] for centre, size in (xs, ys))
    category = Category(int(kind), data.classes.get(int(kind), f"{kind:.0f}"))
    return Instance((min(xs), min(ys), max(xs), max(ys)), category, segmentation=outline)
