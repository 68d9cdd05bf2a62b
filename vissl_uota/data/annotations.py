"""Reading boxes, from COCO JSON or from YOLO's text files."""

import hashlib
import json
import math
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from vissl_uota.data.sources import yolo
from vissl_uota.errors import UsageError

_MOST_SHARE = 2  # a box may reach beyond its image, but a number above this is in pixels


class BoxedImage(NamedTuple):
    """
    Attributes:
        steps: The parts of its path.
        size: The width and height that the boxes were drawn at, if the file says.
        corners: The left, top, right and bottom of each box, in pixels or `in_shares`.
    """

    steps: tuple[str, ...]
    size: tuple[float, float] | None
    corners: list[tuple[float, ...]]
    in_shares: bool = False


@dataclass
class Annotations:
    """`classes` counts the boxes of each, and `orphans` those of images that are not listed."""

    images: list[BoxedImage] = field(default_factory=list)
    classes: Counter[str] = field(default_factory=Counter)
    orphans: int = 0
    digest: str = ""


def read_annotations(file: Path) -> Annotations:
    file = file / "data.yaml" if file.is_dir() else file
    try:
        return _of_yolo(file) if file.suffix.lower() in yolo.SUFFIXES else _of_coco(file)
    except OSError as problem:
        raise UsageError(
            f"Cannot read the boxes in {problem.filename or file}: {problem.strerror}."
        ) from problem


def path_steps(name: str) -> tuple[str, ...]:
    return PurePath(unicodedata.normalize("NFC", name).replace("\\", "/")).parts


def _of_coco(file: Path) -> Annotations:
    content = file.read_bytes()
    try:
        found = _coco_boxes(json.loads(content), file)
    except UsageError:
        raise
    except (LookupError, AttributeError, TypeError, ValueError) as problem:
        raise UsageError(
            f"{file} is not COCO JSON, whose images have an id and a file_name, and whose "
            f"annotations have an image_id and a bbox: {problem!r}"
        ) from problem
    ends = (max(box) for image in found.images for box in image.corners)
    if 0 < max(ends, default=0) <= _MOST_SHARE:
        raise UsageError(
            f"The boxes in {file} seem to be shares of their images. A bbox is left, top, width "
            "and height in pixels."
        )
    found.digest = hashlib.sha256(content).hexdigest()[:20]
    return found


def _coco_boxes(coco: dict[str, Any], file: Path) -> Annotations:
    found, images = Annotations(), dict[str, BoxedImage]()
    for image in coco["images"]:
        size = float(image.get("width") or 0), float(image.get("height") or 0)
        boxed = BoxedImage(path_steps(image["file_name"]), size if min(size) > 0 else None, [])
        if images.setdefault(_id(image["id"]), boxed) != boxed or not boxed.steps:
            fault = "several images" if boxed.steps else "an image without a file_name"
            raise UsageError(f"{file} gives the id {image['id']} to {fault}.")
    names = {_id(each.get("id")): str(each.get("name")) for each in coco.get("categories") or ()}
    for each in (each for each in coco["annotations"] if each.get("bbox")):
        x, y, width, height = map(float, each["bbox"])
        if not math.isfinite(x + y + width + height) or min(width, height) < 0:
            raise UsageError(
                f"{file} gives the image {each['image_id']} the bbox {each['bbox']}. A bbox is "
                "left, top, width and height in pixels."
            )
        if owner := images.get(_id(each["image_id"])):
            owner.corners.append((x, y, x + width, y + height))
            found.classes[names.get(_id(each.get("category_id")), "")] += 1
        else:
            found.orphans += 1
    found.images = list(images.values())
    return found


def _id(value: object) -> str:
    """pandas writes 7 as 7.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _of_yolo(file: Path) -> Annotations:
    """An image without a file of labels has no boxes."""
    data, found, digest = yolo.YoloData(file), Annotations(), hashlib.sha256()
    for name in dict.fromkeys(entry.name for entry in data.entries()):
        labels = yolo.labels_file(data.root.absolute() / name)
        text = labels.read_text("utf-8-sig", "replace") if labels.exists() else ""
        boxed = BoxedImage(path_steps(name), None, [], in_shares=True)
        for number, line in enumerate(text.splitlines(), 1):
            if line.strip():
                kind, corners = _yolo_box(line, data, f"{labels}, line {number}")
                boxed.corners.append(corners)
                found.classes[kind] += 1
        found.images.append(boxed)
        digest.update(repr((boxed.steps[-1], boxed.corners)).encode())
    found.digest = digest.hexdigest()[:20]
    return found


def _yolo_box(line: str, data: yolo.YoloData, place: str) -> tuple[str, tuple[float, ...]]:
    """A class, then a centre and a size, or else the points of an outline."""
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
    if not all(abs(each) <= _MOST_SHARE for each in numbers):
        raise UsageError(f"{place}: a YOLO box is in shares of its image, from 0 to 1.")
    if data.classes and kind not in data.classes:
        raise UsageError(f"{place}: {data.file} has no name for the class {kind:.0f}.")
    xs, ys = numbers[::2], numbers[1::2]
    if len(numbers) == 4:
        xs, ys = ([centre - size / 2, centre + size / 2] for centre, size in (xs, ys))
    return data.classes.get(int(kind), f"{kind:.0f}"), (min(xs), min(ys), max(xs), max(ys))
