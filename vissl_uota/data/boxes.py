"""The boxes of a COCO JSON file, found again by an image's path."""

import hashlib
import json
import unicodedata
from collections import defaultdict
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError


class _Record(NamedTuple):
    """`size` is the width and height that the boxes were drawn at, if the file says."""

    steps: tuple[str, ...]
    size: tuple[float, float] | None
    corners: list[tuple[float, ...]]


class Boxes:
    """Crowds and classes count alike. Of two images of one name, the nearer path is taken."""

    def __init__(self, file: Path) -> None:
        self.file, self._by_name = file, defaultdict[str, list[_Record]](list)
        try:
            content = file.read_bytes()
            coco, records = json.loads(content), {}
            for image in coco["images"]:
                size = float(image.get("width") or 0), float(image.get("height") or 0)
                record = _Record(_steps(image["file_name"]), size if min(size) > 0 else None, [])
                self._by_name[record.steps[-1]].append(records.setdefault(image["id"], record))
            for each in coco["annotations"]:
                if each.get("bbox"):
                    x, y, width, height = map(float, each["bbox"])
                    records[each["image_id"]].corners.append((x, y, x + width, y + height))
        except OSError as problem:
            raise UsageError(f"Cannot read the boxes in {file}: {problem.strerror}.") from problem
        except (LookupError, AttributeError, TypeError, ValueError) as problem:
            raise UsageError(
                f"{file} is not COCO JSON, whose images have an id and a file_name, and whose "
                f"annotations have one of those as image_id, and a bbox: {problem!r}"
            ) from problem
        self.digest = hashlib.sha256(content).hexdigest()[:20]

    def of(self, images: ImageList, index: int) -> np.ndarray:
        """Rows of left, top, right and bottom, as shares of the image or the tile."""
        if not (record := self._record(images, index)):
            return np.empty((0, 4))
        size, tile = record.size, images.entry(index).tile
        if tile or not size:
            with images.open_whole(index) as photo:
                own = photo.width, photo.height
        shares = np.array(record.corners).reshape(-1, 4) / np.tile(size or own, 2)
        if not tile:
            return shares
        return (shares * np.tile(own, 2) - np.tile(tile[1:3], 2)) / np.tile(tile[3:], 2)

    def boxed_share(self, images: ImageList) -> float:
        """The share of `images` that has a box. With none, the file is refused."""
        records = (self._record(images, index) for index in range(len(images)))
        if not (count := sum(bool(each and each.corners) for each in records)):
            example = next(("/".join(each[0].steps) for each in self._by_name.values()), "none")
            raise UsageError(
                f"{self.file} has no box for any of the images. It names files such as {example}, "
                f"and the images are called such as {images.name(0)}."
            )
        return count / len(images)

    def _record(self, images: ImageList, index: int) -> _Record | None:
        steps = _steps(str(images.path(index).absolute()))
        rivals = self._by_name.get(steps[-1], [])
        if len(rivals) < 2:
            fits = rivals and _fits(rivals[0].steps, _steps(images.name(index)))
            return rivals[0] if fits else None
        shared = [_shared_steps(each.steps, steps) for each in rivals]
        if max(shared) > 1 and shared.count(max(shared)) == 1:
            return rivals[shared.index(max(shared))]
        if any(_fits(each.steps, _steps(images.name(index))) for each in rivals):
            raise UsageError(
                f"{self.file} is ambiguous: several of its images could be {images.path(index)}."
            )
        return None


def _steps(name: str) -> tuple[str, ...]:
    return PurePath(unicodedata.normalize("NFC", name).replace("\\", "/")).parts


def _shared_steps(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _fits(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """cats/1.jpg is not dogs/1.jpg, but either may be 1.jpg."""
    return _shared_steps(one, other) >= min(2, len(one), len(other))
