"""Turning annotations into `BoxedImages`: boxes with an area, within their upright images."""

from functools import partial
from typing import NamedTuple

import numpy as np

from vissl_uota import console
from vissl_uota.data.annotations import Instance
from vissl_uota.data.boxes.boxed_images import BoxClass, BoxedImages, Objects
from vissl_uota.data.boxes.classes import class_name
from vissl_uota.data.boxes.locating import BoxSource
from vissl_uota.data.decoding import BrokenImage, PillowImage, too_many_broken
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, first_few

_DECIMALS = 2  # of a pixel. YOLO's six decimals of an image's size are no more exact.
_SHAPE_TOLERANCE = 0.02


class _Look(NamedTuple):
    """An image's upright size, its EXIF orientation, and the size that its annotations state."""

    size: tuple[int, int]
    orientation: int
    stated: tuple[float, float] | None

    @property
    def across(self) -> bool | None:
        """Whether the stated size is the image's on its side. None if the shape does not tell."""
        if not self.stated:
            return None
        upright, across = (_same_shape(self.stated, self.size[::step]) for step in (1, -1))
        return None if upright == across else across


def checked(
    images: ImageList, sources: list[BoxSource], classes: list[BoxClass], places: dict[str, int]
) -> BoxedImages:
    """Return the images that can be read with their objects, and name all that was amiss.

    Args:
        sources: The annotations of each image.
        places: The place in `classes` of each class's name. Objects of others are left out.
    """
    looks = _readable(images, sources)
    stored, findings, objects = _in_stored_orientation(images, looks), _Findings(), []
    for row, look in looks.items():
        source, name = sources[row], images.name(row)
        kept = [each for each in source.image.instances if _name(each, source) in places]
        boxes = np.array(list(map(_corners, kept)), float).reshape(-1, 4)
        size = look.size[::-1] if row in stored and look.orientation >= 5 else look.size
        if source.whole.relative:
            boxes *= np.tile(size, 2)
        elif look.stated and look.stated != size:
            boxes *= np.tile(np.divide(size, look.stated), 2)
            findings.add_scaled(source, name, look.stated, size)
        if row in stored:
            boxes = upright_boxes(boxes, size, look.orientation)
        boxes = boxes.round(_DECIMALS)
        clipped = boxes.clip(0, np.tile(look.size, 2)).astype(np.float32)
        findings.add_boxes(source, name, boxes, clipped)
        labels = np.array([places[_name(each, source)] for each in kept], np.int64)
        crowd = np.array([each.crowd for each in kept], bool)
        objects.append(Objects(clipped, labels, crowd).only(_has_area(clipped)))
    findings.report()
    sizes = np.array([look.size for look in looks.values()]).reshape(-1, 2)
    return BoxedImages(images.only(looks), classes, objects, sizes)


def upright_boxes(boxes: np.ndarray, stored: tuple[int, ...], orientation: int) -> np.ndarray:
    """Move `[k, 4]` corners from an image of the `stored` size to where its EXIF tag shows them."""
    (left, top, right, bottom), (width, height) = boxes.T, stored
    if orientation in (2, 3, 7, 8):
        left, right = width - right, width - left
    if orientation in (3, 4, 6, 7):
        top, bottom = height - bottom, height - top
    return np.stack(
        [top, left, bottom, right] if orientation >= 5 else [left, top, right, bottom], 1
    )


class _Findings:
    """The boxes that were changed or dropped, for one message of each kind."""

    def __init__(self) -> None:
        self._total, self._clipped = 0, 0
        self._flat, self._outside = list[str](), list[str]()
        self._scaled, self._stretched = list[str](), list[str]()

    def add_scaled(
        self, source: BoxSource, name: str, stated: tuple[float, ...], size: tuple[int, ...]
    ) -> None:
        text = f"{source.file} takes {name} for {_by(stated)}, and it is {_by(size)}"
        (self._scaled if _same_shape(stated, size) else self._stretched).append(text)

    def add_boxes(
        self, source: BoxSource, name: str, boxes: np.ndarray, clipped: np.ndarray
    ) -> None:
        place = str(source.file) if source.image.source else f"{name} in {source.file}"
        whole, inside = _has_area(boxes), _has_area(clipped)
        self._total += len(boxes)
        self._clipped += int((inside & (abs(boxes - clipped) > 1).any(axis=1)).sum())
        self._flat += [place] * int((~whole).sum())
        self._outside += [place] * int((whole & ~inside).sum())

    def report(self) -> None:
        faults = {"have no area": self._flat, "lie outside their images": self._outside}
        for fault, places in faults.items():
            named = first_few(list(dict.fromkeys(places)), 3)
            text = f"{len(places):,} of {self._total:,} box(es) {fault}: {named}."
            if places and 2 * (len(self._flat) + len(self._outside)) > self._total:
                raise UsageError(
                    f"{text} Check the order of their numbers, and that the images have the size "
                    "that they were annotated at."
                )
            if places:
                console.warn(f"{text} They are left out.")
        if self._clipped:
            say = console.warn if 4 * self._clipped > self._total else console.note
            say(f"{self._clipped:,} of {self._total:,} box(es) are cut at their image's edge.")
        if found := self._scaled:
            console.warn(f"The boxes of {len(found):,} image(s) are scaled. {found[0]}.")
        if found := self._stretched:
            console.warn(
                f"The boxes of {len(found):,} image(s) are stretched, which is wrong if the images "
                f"were cropped or padded. {found[0]}. `inspect` draws them."
            )


def _readable(images: ImageList, sources: list[BoxSource]) -> dict[int, _Look]:
    with console.progress_bar() as bar:
        found = images.map(partial(_look, images, sources))
        looks = list(bar.track(found, len(images), description="Checking boxes"))
    if broken := [each for each in looks if isinstance(each, str)]:
        text = f"{len(broken):,} annotated image(s) cannot be used: {first_few(broken, 3)}."
        if too_many_broken(len(broken), len(images)):
            raise UsageError(text)
        console.warn(f"{text} They are left out.")
    return {row: look for row, look in enumerate(looks) if isinstance(look, _Look)}


def _look(images: ImageList, sources: list[BoxSource], row: int) -> _Look | str:
    """Return what there is to know of an image, or why it cannot be used."""
    try:
        with images.open_whole(row) as photo:
            orientation = photo.orientation if isinstance(photo, PillowImage) else 1
            orientation = orientation if orientation in range(1, 9) else 1
            look = _Look((photo.width, photo.height), orientation, sources[row].image.size)
    except BrokenImage as problem:
        return f"{problem.path} ({problem.reason})"
    if look.stated and look.across and orientation < 5 and sources[row].image.instances:
        sizes = f"it is {_by(look.size)}, and {sources[row].file} takes it for {_by(look.stated)}"
        return f"{images.path(row)} ({sizes}, so one of them is turned)"
    return look


def _in_stored_orientation(images: ImageList, looks: dict[int, _Look]) -> set[int]:
    """Return the rows whose boxes ignore the EXIF tag.

    The size does not show that for a square or upside-down image, so those follow the others.
    """
    turned = {row: look for row, look in looks.items() if look.orientation > 1}
    told = {r: e.across for r, e in turned.items() if e.orientation >= 5 and e.across is not None}
    doubtful, habits = [row for row in turned if row not in told], set(told.values())
    stored = [row for row in told if told[row]] + (doubtful if habits == {True} else [])
    if stored:
        console.note(
            f"The boxes of {len(stored):,} image(s) ignore the EXIF tag, and are turned with their "
            f"images: {first_few(list(map(images.name, stored)), 2)}."
        )
    if doubtful and len(habits) != 1:
        console.warn(
            f"{len(doubtful):,} image(s) are turned by their EXIF tag: "
            f"{first_few(list(map(images.name, doubtful)), 2)}. Their boxes are taken to fit them "
            "as viewers show them. `inspect` draws both."
        )
    return set(stored)


def _name(instance: Instance, source: BoxSource) -> str:
    if instance.category is None:
        raise UsageError(
            f"{source.file} gives an object in {source.image.file_name} no class, or one that is "
            "not among its categories."
        )
    return class_name(instance.category)


def _corners(instance: Instance) -> tuple[float, ...]:
    """Return an object's box, or else the one around its outline, or else one without area."""
    if instance.box:
        return instance.box
    try:
        points = np.concatenate(
            [np.array(e, float).reshape(-1, 2) for e in instance.segmentation or ()]
        )
        return (*points.min(axis=0), *points.max(axis=0))
    except (TypeError, ValueError):
        return 0, 0, 0, 0


def _has_area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2] > boxes[:, 0]) & (boxes[:, 3] > boxes[:, 1])


def _same_shape(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) <= _SHAPE_TOLERANCE


def _by(size: tuple[float, ...]) -> str:
    return f"{size[0]:.0f} x {size[1]:.0f}"
