"""COCO JSON."""

import codecs
import hashlib
import json
import math
from contextlib import suppress
from pathlib import Path
from typing import Any

from vissl_uota.data.annotations.records import (
    AnnotatedImage,
    Annotations,
    Category,
    Instance,
    path_parts,
    seem_relative,
)
from vissl_uota.data.sources.limits import LARGE_FILE, read_limited
from vissl_uota.errors import UsageError, as_usage_error

_MALFORMED = (LookupError, AttributeError, TypeError, ValueError, OverflowError, RecursionError)
_NOT_COCO = "is not COCO JSON, whose images need an id and a file_name, and annotations an image_id"
_BBOX = "A bbox is left, top, width and height in pixels."


def read_coco(file: Path) -> Annotations:
    """Read COCO JSON. Only `images` and `annotations` are required, since steering needs no more.

    Of what `predict` has written, only the objects that reach `info.score_threshold` are read.

    Raises:
        UsageError: The file is not COCO JSON, gives one id to two images, or has a box that is
            not finite, has a negative size or is not in pixels.
    """
    content = read_limited(file, LARGE_FILE, "JSON")
    with as_usage_error(f"{file} {_NOT_COCO}", *_MALFORMED):
        annotations = _parse_coco(content, file)
    if seem_relative(annotations):
        raise UsageError(f"The boxes in {file} seem to be shares of their images. {_BBOX}")
    return annotations


def _loaded(content: bytes, file: Path) -> Any:
    start = content[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith(b"["):
        raise UsageError(
            f"{file} is not COCO JSON, but a list, as a detector's results or Label Studio's tasks "
            "are. Export the boxes as COCO JSON, with images, annotations and categories."
        )
    if start.startswith(b"{") and not content[-1024:].rstrip().endswith(b"}"):
        raise UsageError(f"{file} is not COCO JSON, or is cut short: it does not end in }}.")
    with as_usage_error(f"{file} is not COCO JSON, or is cut short", json.JSONDecodeError):
        return json.loads(content)


def _parse_coco(content: bytes, file: Path) -> Annotations:
    coco, images, orphans = _loaded(content, file), dict[str, AnnotatedImage](), 0
    for each in coco["images"]:
        size = float(each.get("width") or 0), float(each.get("height") or 0)
        name = each["file_name"]
        image = AnnotatedImage(each["id"], name, size if min(size) > 0 else None, [])
        if not path_parts(name) or "\0" in name:
            raise UsageError(f"{file} gives the id {image.id} to an image without a file_name.")
        if images.setdefault(_key(image.id), image) != image:
            raise UsageError(f"{file} gives the id {image.id} to several images.")
    listed = (each for each in coco.get("categories") or () if "id" in each)
    classes = (Category(e["id"], str(e.get("name")), e.get("keypoints") or ()) for e in listed)
    categories = {_key(each.id): each for each in classes}
    info = coco.get("info")
    least = info.get("score_threshold") if isinstance(info, dict) else None
    for each in coco["annotations"]:
        if least is not None and float(each.get("score", least)) < float(least):
            continue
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
