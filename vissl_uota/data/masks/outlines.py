"""Masks from the outlines of objects: COCO's polygons and run lengths, and YOLO's polygons."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vissl_uota.data.annotations import AnnotatedImage, Category, Instance
from vissl_uota.data.masks.legend import IGNORE, Legend
from vissl_uota.data.masks.mask_files import resized
from vissl_uota.errors import UsageError, as_usage_error, first_few

BACKGROUND = "background"
_MALFORMED = (LookupError, TypeError, ValueError, OverflowError)


class Outlines(NamedTuple):
    """An image's mask, as its objects in an annotation file.

    Attributes:
        path: The annotation file.
        relative: The points are fractions of the image's size, and not pixels.
        categories: All that the file lists.
    """

    path: Path
    image: AnnotatedImage
    relative: bool
    categories: Sequence[Category]

    def read(self, legend: Legend, size: tuple[int, int]) -> np.ndarray:
        """Return uint8 class numbers, for an image of this width and height.

        Small objects lie over large ones, and all over crowds. The box of an object without an
        outline is ignored. Other pixels are background, or ignored if that is not a class.
        """
        numbers, layers = _numbers(legend), []
        mask = np.full(size[::-1], numbers.get(BACKGROUND, IGNORE), np.uint8)
        for each in self.image.instances:
            with as_usage_error(self._faulty, *_MALFORMED):
                covered = np.flatnonzero(self._covered(each, size)).astype(np.int32)
            number = self._number(each, numbers, legend) if each.segmentation else IGNORE
            height = bool(each.segmentation), not each.crowd, -len(covered)
            layers.append((height, covered, number))
        for _, covered, number in sorted(layers, key=lambda layer: layer[0]):
            mask.flat[covered] = number
        return mask

    def check(self, legend: Legend, size: tuple[int, int]) -> set[int]:
        """Refuse what `read` would, without drawing. Return the class numbers in the mask."""
        outlined, numbers = [e for e in self.image.instances if e.segmentation], _numbers(legend)
        for shape in (each.segmentation for each in outlined):
            with as_usage_error(self._faulty, *_MALFORMED):
                if isinstance(shape, dict):
                    _run_lengths(shape, self.image.size or size)
                else:
                    _polygons(shape)
        found = {self._number(each, numbers, legend) for each in outlined}
        return found | {numbers.get(BACKGROUND, IGNORE)}

    @property
    def _faulty(self) -> str:
        return f"{self.path} has a faulty segmentation in {self.image.file_name}"

    def _number(self, instance: Instance, numbers: dict[str, int], legend: Legend) -> int:
        place = f"{self.path} gives an object in {self.image.file_name}"
        if instance.category is None:
            raise UsageError(f"{place} a category_id that is not among its categories.")
        if (key := name_key(instance.category.name)) not in numbers:
            raise UsageError(
                f"{place} the class {instance.category.name!r}, which is not one of "
                f"{first_few(list(legend.classes), 10)}."
            )
        return numbers[key]

    def _covered(self, instance: Instance, size: tuple[int, int]) -> np.ndarray:
        shape: Any = instance.segmentation
        if isinstance(shape, dict):
            return resized(decode_run_lengths(shape, self.image.size or size), size)
        if not shape:
            left, top, right, bottom = instance.box or (0, 0, 0, 0)
            shape = [[left, top, right, top, right, bottom, left, bottom]]
        scale = np.divide(size, (1, 1) if self.relative else self.image.size or size)
        covered = np.zeros(size[::-1], bool)
        for points in _polygons(shape):
            covered |= fill_polygon(points * scale, size)
        return covered


def name_key(name: str) -> str:
    """Return one spelling of a class's name, so that _background_ is Background."""
    return name.strip("_ ").casefold()


def category_names(outlines: Iterable[Outlines]) -> list[str]:
    """Return the background, then the categories of all files in the order of their ids.

    Roboflow adds a category 0 that no object has, which is left out.
    """
    listed, used = dict[Path, Sequence[Category]](), list[Category]()
    for each in outlines:
        listed[each.path] = [e for e in each.categories if each.relative or _id(e) != "0"]
        used += (one.category for one in each.image.instances if one.category)
    names = {BACKGROUND: BACKGROUND}
    categories = [*(each for file in listed.values() for each in file), *used]
    for category in sorted(categories, key=lambda each: _id(each).zfill(20)):
        names.setdefault(name_key(category.name), category.name)
    return list(names.values())


def fill_polygon(points: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Return bool `[height, width]`: the pixels whose centres lie inside `points`, `[n, 2]`.

    Pillow and OpenCV also fill the pixels that the outline touches, which widens thin objects.
    """
    (width, height), (x, y), (next_x, next_y) = size, points.T, np.roll(points, -1, axis=0).T
    centres = np.arange(height)[:, None] + 0.5
    rows, edges = np.nonzero((y < centres) != (next_y < centres))
    along = (rows + 0.5 - y[edges]) / (next_y - y)[edges]
    columns = np.floor(x[edges] + along * (next_x - x)[edges] + 0.5).clip(0, width).astype(int)
    crossings = np.zeros((height, width + 1), bool)
    np.logical_xor.at(crossings, (rows, columns), True)
    return np.logical_xor.accumulate(crossings, axis=1)[:, :width]


def decode_run_lengths(encoded: dict[str, Any], size: Sequence[float]) -> np.ndarray:
    """Return bool `[height, width]` from COCO's RLE, for an image of this width and height."""
    counts = _run_lengths(encoded, size)
    return np.repeat(np.arange(len(counts)) % 2 == 1, counts).reshape(int(size[0]), -1).T


def _id(category: Category) -> str:
    return str(category.id).removesuffix(".0")


def _numbers(legend: Legend) -> dict[str, int]:
    """Return the number of each class by its name, which is `IGNORE` for an ignored class."""
    ignored = {n for code, n in legend.codes if code in legend.ignored}
    ignored = ignored if legend.codes else set(legend.ignored)
    return {name_key(name): IGNORE if n in ignored else n for n, name in enumerate(legend.classes)}


def _polygons(shape: Any) -> list[np.ndarray]:
    """Return each polygon's points, `[n, 2]`. Some tools leave out the list around a single one."""
    polygons = [
        np.array(each, float) for each in (shape if isinstance(shape[0], list) else [shape])
    ]
    if any(each.size % 2 or not np.isfinite(each).all() for each in polygons):
        raise ValueError("a polygon is not a list of x and y")
    return [each.reshape(-1, 2) for each in polygons]


def _run_lengths(encoded: dict[str, Any], size: Sequence[float]) -> list[int]:
    height, width = map(int, encoded["size"])
    if (width, height) != tuple(size):
        raise ValueError(f"its RLE is {width} x {height}, and the image {size[0]:g} x {size[1]:g}")
    counts = encoded["counts"]
    counts = _decompressed(counts) if isinstance(counts, str) else list(map(int, counts))
    if sum(counts) != width * height or min(counts) < 0:
        raise ValueError(f"its RLE has {sum(counts):,} pixels, and the image {width * height:,}")
    return counts


def _decompressed(text: str) -> list[int]:
    """Each character has 5 bits of a signed number, and a sixth that says whether more follow.

    From the fourth on, a number is the difference to the count two places before.
    """
    counts, number, shift = list[int](), 0, 0
    for bits in (ord(character) - ord("0") for character in text):
        number, shift = number | (bits & 31) << shift, shift + 5
        if not bits & 32:
            number -= 1 << shift if bits & 16 else 0
            counts.append(number + (counts[-2] if len(counts) > 2 else 0))
            number = shift = 0
    return counts
