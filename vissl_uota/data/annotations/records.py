"""What annotations hold, whichever format they came in."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, NamedTuple

MAX_RELATIVE = 2  # a box may reach beyond its image, but a coordinate above this is in pixels


class Category(NamedTuple):
    """A class of objects: its id in the file, its name, and the names of its keypoints."""

    id: int
    name: str
    keypoints: Sequence[str] = ()


class Instance(NamedTuple):
    """One annotated object.

    Attributes:
        box: Left, top, right and bottom, or empty if the annotation has no box.
        category: Its class, or None if the file gives none, or one that it does not list.
        crowd: It is a group of objects, which COCO's metrics ignore, or VOC calls it difficult.
        area: Its area in square pixels, if the file gives it.
        segmentation: COCO's list of polygons or its run-length dict, as the file gives them.
            A YOLO outline is one such polygon.
        keypoints: COCO's x, y and visibility of each keypoint, one after another.
    """

    box: tuple[float, ...]
    category: Category | None
    crowd: bool = False
    area: float | None = None
    segmentation: list[list[float]] | dict[str, Any] | None = None
    keypoints: Sequence[float] = ()

    @property
    def bbox(self) -> tuple[float, ...]:
        """The box as COCO writes it: left, top, width and height, without rounding noise."""
        left, top, right, bottom = self.box
        return left, top, round(right - left, 8), round(bottom - top, 8)


class AnnotatedImage(NamedTuple):
    """One image and its objects.

    Attributes:
        id: Its id in the file.
        file_name: Its path, as the file gives it.
        size: The width and height that it was annotated at, if the file gives them.
        instances: Its objects. An annotated image with none is a negative.
        annotated: False for an image that a data.yaml names, and that has no label file.
        split: "train", "val" or "test" if the annotations say so, and otherwise "".
        source: The file that holds its objects, in a format with a file for each image.
    """

    id: int | str
    file_name: str
    size: tuple[float, float] | None
    instances: list[Instance]
    annotated: bool = True
    split: str = ""
    source: Path | None = None


@dataclass
class Annotations:
    """The content of an annotation file.

    Attributes:
        images: The images, in the file's order.
        categories: The classes, in the file's order.
        digest: A hash that changes when the annotations do.
        relative: Coordinates are fractions of the image's size, as in YOLO, and not pixels.
        orphans: How many boxes were left out because the file does not list their image.
        folder: Where the file names start. It is None for COCO JSON, which does not say.
    """

    images: list[AnnotatedImage]
    categories: list[Category]
    digest: str
    relative: bool = False
    orphans: int = 0
    folder: Path | None = None

    @property
    def instances(self) -> list[Instance]:
        """The objects of all images."""
        return [each for image in self.images for each in image.instances]


def path_parts(name: str) -> tuple[str, ...]:
    """Split a path, which may come from Windows or macOS, into its folders and its file name."""
    return PurePath(unicodedata.normalize("NFC", name).replace("\\", "/")).parts


def seem_relative(annotations: Annotations) -> bool:
    """Return whether all coordinates are so small that they cannot be pixels."""
    largest = max((x for each in annotations.instances for x in each.box), default=0)
    return 0 < largest <= MAX_RELATIVE


def numbered_by_name(images: list[AnnotatedImage], folder: Path) -> Annotations:
    """Complete the annotations of a format that only names its classes, which get ids from 1."""
    names = {e.category.name for image in images for e in image.instances if e.category}
    known = {name: Category(number, name) for number, name in enumerate(sorted(names), 1)}
    for image in images:
        image.instances[:] = [
            each._replace(category=each.category and known[each.category.name])
            for each in image.instances
        ]
    return Annotations(images, [*known.values()], digest_of(images), folder=folder)


def digest_of(images: Iterable[AnnotatedImage]) -> str:
    """Return a hash of the images' names and boxes."""
    digest = hashlib.sha256()
    for image in images:
        boxes = [each.box for each in image.instances]
        digest.update(repr((path_parts(image.file_name)[-1], boxes)).encode())
    return digest.hexdigest()[:20]
