"""The boxes of an annotation file, found again by an image's path."""

from collections import defaultdict
from math import isclose
from pathlib import Path

import numpy as np

from vissl_uota.data.annotations import BoxedImage, path_steps, read_annotations
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.vocabulary import split_in
from vissl_uota.errors import UsageError


class Boxes:
    """Crowds and classes count alike. Of two images of one name, the nearer path is taken.

    Args:
        file: COCO JSON, or YOLO's data.yaml, or the folder that holds that.

    Attributes:
        classes: How many boxes each class has.
        orphans: How many boxes are of images that the file does not list.
    """

    def __init__(self, file: Path) -> None:
        found = read_annotations(file)
        self.file, self._by_name = file, defaultdict[str, list[BoxedImage]](list)
        self.classes, self.orphans, self.digest = found.classes, found.orphans, found.digest
        self._last_size = Path(), (0, 0)
        for record in found.images:
            self._by_name[record.steps[-1]].append(record)

    def of(self, images: ImageList, index: int) -> np.ndarray:
        """Rows of left, top, right and bottom, as shares of the image or the tile."""
        if not (record := self._record(images, index)):
            return np.empty((0, 4))
        own, tile = self._whole_size(images, index), images.entry(index).tile
        size = record.size or own
        if _same_shape(size, own[::-1]) and not _same_shape(size, own):
            raise UsageError(
                f"{self.file} takes {images.path(index)} for {size[0]:.0f} x {size[1]:.0f}, but "
                f"upright it is {own[0]} x {own[1]}. Its boxes ignore the EXIF orientation."
            )
        shares = np.array(record.corners).reshape(-1, 4) / (
            1 if record.in_shares else np.tile(size, 2)
        )
        if not tile:
            return shares
        return (shares * np.tile(own, 2) - np.tile(tile[1:3], 2)) / np.tile(tile[3:], 2)

    def boxed_share(self, images: ImageList) -> float:
        """The share of `images` that has a box. With none, the file is refused."""
        count, takers = 0, dict[tuple[str, ...], str]()
        for index, name in enumerate(images.names()):
            if (record := self._record(images, index)) and record.corners:
                count += 1
                if (other := takers.setdefault(record.steps, name)) != name:
                    raise UsageError(
                        f"{self.file} is ambiguous: its {'/'.join(record.steps)} could be {other} "
                        f"or {name}. Give each file_name with its folder."
                    )
        if not count:
            example = next(("/".join(each[0].steps) for each in self._by_name.values()), "none")
            raise UsageError(
                f"{self.file} has no box for any of the images. It names files such as {example}, "
                f"and the images are called such as {images.name(0)}."
            )
        return count / len(images)

    def _record(self, images: ImageList, index: int) -> BoxedImage | None:
        entry, steps = images.entry(index), path_steps(str(images.path(index).absolute()))
        name = path_steps(entry.name.removeprefix(entry.file).lstrip("/") or entry.name)
        rivals = [
            each for each in self._by_name.get(steps[-1], []) if _one_split(each.steps, steps)
        ]
        if len(rivals) < 2:
            return rivals[0] if rivals and _fits(rivals[0].steps, name) else None
        shared = [_shared_steps(each.steps, steps) for each in rivals]
        if max(shared) > 1 and shared.count(max(shared)) == 1:
            return rivals[shared.index(max(shared))]
        if any(_fits(each.steps, name) for each in rivals):
            raise UsageError(
                f"{self.file} is ambiguous: several of its images could be {images.path(index)}."
            )
        return None

    def _whole_size(self, images: ImageList, index: int) -> tuple[int, int]:
        """An image's tiles come one after another, and opening some formats decodes them."""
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
    """cats/1.jpg is not dogs/1.jpg, but either may be 1.jpg."""
    return _shared_steps(one, other) >= min(2, len(one), len(other))


def _one_split(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """val2017/1.jpg is not train2017/1.jpg, even if the images are named from within that."""
    splits = {split_in(folder)[0] for steps in (one, other) for folder in steps[-2:-1]}
    return len(splits - {""}) < 2
