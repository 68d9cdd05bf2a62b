"""The one reader of object annotations, for COCO JSON and YOLO's text files."""

import hashlib
import json
import math
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from vissl_uota.data.sources import yolo
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.file_types import YAML_SUFFIXES

_MAX_RELATIVE = 2  # a box may reach beyond its image, but a coordinate above this is in pixels
_NOT_COCO = "is not COCO JSON, whose images need an id and a file_name, and annotations an image_id"
_BBOX = "A bbox is left, top, width and height in pixels."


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
        crowd: It is a group of objects, which COCO's metrics ignore.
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
        instances: Its objects. An image with none is a negative.
    """

    id: int | str
    file_name: str
    size: tuple[float, float] | None
    instances: list[Instance]


@dataclass
class Annotations:
    """The content of an annotation file.

    Attributes:
        images: The images, in the file's order.
        categories: The classes, in the file's order.
        digest: A hash that changes when the annotations do.
        relative: Coordinates are fractions of the image's size, as in YOLO, and not pixels.
        orphans: How many boxes were left out because the file does not list their image.
    """

    images: list[AnnotatedImage]
    categories: list[Category]
    digest: str
    relative: bool = False
    orphans: int = 0

    @property
    def instances(self) -> list[Instance]:
        """The objects of all images."""
        return [each for image in self.images for each in image.instances]


def read_annotations(file: Path) -> Annotations:
    """Read COCO JSON, YOLO's data.yaml, or the folder that holds a data.yaml."""
    file = file / "data.yaml" if file.is_dir() else file
    return _read_yolo(file) if file.suffix.lower() in YAML_SUFFIXES else read_coco(file)


def read_coco(file: Path) -> Annotations:
    """Read COCO JSON. Only `images` and `annotations` are required, since steering needs no more.

    Raises:
        UsageError: The file is not COCO JSON, gives one id to two images, or has a box that is
            not finite, has a negative size or is not in pixels.
    """
    with as_usage_error(f"Cannot read the boxes in {file}", OSError):
        content = file.read_bytes()
    with as_usage_error(f"{file} {_NOT_COCO}", LookupError, AttributeError, TypeError, ValueError):
        annotations = _parse_coco(content, file)
    if 0 < max((x for each in annotations.instances for x in each.box), default=0) <= _MAX_RELATIVE:
        raise UsageError(f"The boxes in {file} seem to be shares of their images. {_BBOX}")
    return annotations


def _parse_coco(content: bytes, file: Path) -> Annotations:
    coco, images, orphans = json.loads(content), dict[str, AnnotatedImage](), 0
    for each in coco["images"]:
        size = float(each.get("width") or 0), float(each.get("height") or 0)
        name = each["file_name"]
        image = AnnotatedImage(each["id"], name, size if min(size) > 0 else None, [])
        if not path_parts(name):
            raise UsageError(f"{file} gives the id {image.id} to an image without a file_name.")
        if images.setdefault(_key(image.id), image) != image:
            raise UsageError(f"{file} gives the id {image.id} to several images.")
    listed = (each for each in coco.get("categories") or () if "id" in each)
    classes = (Category(e["id"], str(e.get("name")), e.get("keypoints") or ()) for e in listed)
    categories = {_key(each.id): each for each in classes}
    for each in coco["annotations"]:
        instance = Instance(
            _coco_box(each, file),
            categories.get(_key(each.get("category_id"))),
            crowd=each.get("iscrowd") in (1, "1"),
            area=_area(each),
            segmentation=each.get("segmentation") or None,
            keypoints=tuple(map(float, each.get("keypoints") or ())),
        )
        if owner := images.get(_key(each["image_id"])):
            owner.instances.append(instance)
        else:
            orphans += bool(instance.box)
    digest = hashlib.sha256(content).hexdigest()[:20]
    return Annotations([*images.values()], [*categories.values()], digest, orphans=orphans)


def _coco_box(annotation: dict[str, Any], file: Path) -> tuple[float, ...]:
    if not (bbox := annotation.get("bbox")):
        return ()
    x, y, width, height = map(float, bbox)
    if not math.isfinite(x + y + width + height) or min(width, height) < 0:
        image = annotation["image_id"]
        raise UsageError(f"{file} gives the image {image} the bbox {bbox}. {_BBOX}")
    return x, y, x + width, y + height


def _area(annotation: dict[str, Any]) -> float | None:
    """Return the area, which may be written as text, or None if it is not a number."""
    with suppress(KeyError, TypeError, ValueError):
        return float(annotation["area"])
    return None


def _key(value: object) -> str:
    """Return one spelling for the ids 7, "7" and pandas' 7.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _read_yolo(file: Path) -> Annotations:
    data, images, digest = yolo.YoloData(file), list[AnnotatedImage](), hashlib.sha256()
    for name in dict.fromkeys(entry.name for entry in data.entries()):
        labels = yolo.labels_file(data.root.absolute() / name)
        with as_usage_error(f"Cannot read the boxes in {labels}", OSError, UnicodeError):
            lines = labels.read_text("utf-8-sig").splitlines() if labels.exists() else []
        filled = ((f"{labels}, line {n}", line) for n, line in enumerate(lines, 1) if line.strip())
        instances = [_yolo_instance(line, data, place) for place, line in filled]
        images.append(AnnotatedImage(len(images), name, None, instances))
        digest.update(repr((path_parts(name)[-1], [each.box for each in instances])).encode())
    categories = [Category(*each) for each in data.classes.items()]
    return Annotations(images, categories, digest.hexdigest()[:20], relative=True)


def path_parts(name: str) -> tuple[str, ...]:
    """Split a path, which may come from Windows or macOS, into its folders and its file name."""
    return PurePath(unicodedata.normalize("NFC", name).replace("\\", "/")).parts


def _yolo_instance(line: str, data: yolo.YoloData, place: str) -> Instance:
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
    if not all(abs(each) <= _MAX_RELATIVE for each in numbers):
        raise UsageError(f"{place}: a YOLO box is in shares of its image, from 0 to 1.")
    if data.classes and kind not in data.classes:
        raise UsageError(f"{place}: {data.file} has no name for the class {kind:.0f}.")
    xs, ys = numbers[::2], numbers[1::2]
    outline = [numbers] if len(numbers) > 4 else None
    if not outline:
        xs, ys = ([centre - size / 2, centre + size / 2] for centre, size in (xs, ys))
    category = Category(int(kind), data.classes.get(int(kind), f"{kind:.0f}"))
    return Instance((min(xs), min(ys), max(xs), max(ys)), category, segmentation=outline)
