"""Matching the images of a data set to the boxes of an annotation file."""

from collections import Counter, defaultdict
from math import isclose
from pathlib import Path

import numpy as np

from vissl_uota.data.annotations import AnnotatedImage, path_parts, read_annotations
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.conventions import parse_split
from vissl_uota.errors import UsageError


class Boxes:
    """Looks up an image's boxes by its path. Crowds and all classes count alike.

    Images are matched by file name, and among several of one name by their folders.

    Args:
        file: COCO JSON, YOLO's data.yaml, or the folder that holds that.

    Attributes:
        classes: How many boxes each class has.
        orphans: How many boxes are of images that the file does not list.
        digest: A hash that changes when the annotations do.
    """

    def __init__(self, file: Path) -> None:
        found = read_annotations(file)
        self.file, self.orphans, self.digest = file, found.orphans, found.digest
        boxed = (each for each in found.instances if each.box)
        self.classes = Counter(each.category.name if each.category else "" for each in boxed)
        self._relative, self._last_size = found.relative, (Path(), (0, 0))
        self._by_name = defaultdict[str, list[AnnotatedImage]](list)
        for record in found.images:
            self._by_name[path_parts(record.file_name)[-1]].append(record)

    def of(self, images: ImageList, index: int) -> np.ndarray:
        """Return `[boxes, 4]`: left, top, right and bottom, as fractions of the image or tile."""
        if not (record := self._record(images, index)):
            return np.empty((0, 4))
        own, tile = self._whole_size(images, index), images.entry(index).tile
        size = record.size or own
        if _same_shape(size, own[::-1]) and not _same_shape(size, own):
            raise UsageError(
                f"{self.file} takes {images.path(index)} for {size[0]:.0f} x {size[1]:.0f}, but "
                f"upright it is {own[0]} x {own[1]}. Its boxes ignore the EXIF orientation."
            )
        corners = np.array([each.box for each in record.instances if each.box]).reshape(-1, 4)
        shares = corners if self._relative else corners / np.tile(size, 2)
        if not tile:
            return shares
        return (shares * np.tile(own, 2) - np.tile(tile[1:3], 2)) / np.tile(tile[3:], 2)

    def boxed_share(self, images: ImageList) -> float:
        """Return the fraction of `images` that have a box. A file that fits none is refused."""
        count, takers = 0, dict[int | str, str]()
        for index, name in enumerate(images.names()):
            if (record := self._record(images, index)) and any(e.box for e in record.instances):
                count += 1
                if (other := takers.setdefault(record.id, name)) != name:
                    raise UsageError(
                        f"{self.file} is ambiguous: its {record.file_name} could be {other} "
                        f"or {name}. Give each file_name with its folder."
                    )
        if not count:
            example = next((each[0].file_name for each in self._by_name.values()), "none")
            raise UsageError(
                f"{self.file} has no box for any of the images. It names files such as {example}, "
                f"and the images are called such as {images.name(0)}."
            )
        return count / len(images)

    def _record(self, images: ImageList, index: int) -> AnnotatedImage | None:
        entry, steps = images.entry(index), path_parts(str(images.path(index).absolute()))
        name = path_parts(entry.name.removeprefix(entry.file).lstrip("/") or entry.name)
        namesakes = [(e, path_parts(e.file_name)) for e in self._by_name.get(steps[-1], [])]
        rivals = [(each, parts) for each, parts in namesakes if _same_split(parts, steps)]
        if len(rivals) < 2:
            return next((each for each, parts in rivals if _fits(parts, name)), None)
        shared = [_shared_steps(parts, steps) for _, parts in rivals]
        if max(shared) > 1 and shared.count(max(shared)) == 1:
            return rivals[shared.index(max(shared))][0]
        if any(_fits(parts, name) for _, parts in rivals):
            raise UsageError(f"{self.file} is ambiguous: several images fit {images.path(index)}.")
        return None

    def _whole_size(self, images: ImageList, index: int) -> tuple[int, int]:
        """Return an image's size. It is kept for the next tile, since opening may decode."""
        path, size = self._last_size
        if path != images.path(index):
            with images.open_whole(index) as photo:
                size = photo.width, photo.height
            self._last_size = images.path(index), size
        return size


def _same_shape(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return isclose(one[0] * other[1], one[1] * other[0], rel_tol=0.02)


def _shared_steps(one: tuple[str, ...], other: tuple[str, ...]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _fits(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Return whether two paths may be one image: 1.jpg fits cats/1.jpg, and dogs/1.jpg does not."""
    return _shared_steps(one, other) >= min(2, len(one), len(other))


def _same_split(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Return False if two paths lie in different splits' folders, such as val2017 and train2017."""
    splits = {parse_split(folder)[0] for steps in (one, other) for folder in steps[-2:-1]}
    return len(splits - {""}) < 2
