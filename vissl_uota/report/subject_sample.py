"""Where the subjects are in a sample of images, from the best source that the report has."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota import console
from vissl_uota.arbitration.subjects import boxes_of_map
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.files import absolute
from vissl_uota.models.loading import Pretrained, open_model
from vissl_uota.teachers.image_pass import ImageRows
from vissl_uota.teachers.subject_sources import BoxMaps, CenterMaps, FeatureMaps, whole_view

_MOST_IMAGES, _BATCH = 128, 16
# Two pictures are one if their thumbnails, each less its mean colour, nowhere differ by so much.
_THUMBNAIL, _ALIKE = 32, 8


class Mapped(NamedTuple):
    """One image with its subjects.

    Attributes:
        row: Its number in the list of images.
        size: Its width and height.
        cells: Its subject map, `[side, side]`.
        boxes: `[count, 4]`: left, top, right and bottom, as shares of `size`.
    """

    row: int
    size: tuple[int, int]
    cells: np.ndarray
    boxes: np.ndarray


@dataclass
class SubjectSample:
    """Some images with their subjects.

    Attributes:
        source: "boxes", "teacher", "model" for the run's own maps, or "center" if it has none.
        named: The file of boxes, or the teacher.
        distinct: How many different pictures there are. All blank ones count as one.
    """

    source: str
    named: str
    images: list[Mapped]
    distinct: int

    def __str__(self) -> str:
        if self.source == "boxes":
            return f"the boxes in {Path(self.named).name}"
        if self.source == "center":
            return "the middle of each image"
        return f"the maps of {self.named}" if self.named else "the model's own maps"


def sample_subjects(
    images: ImageList, model: Pretrained, run: Recipe, boxes: Path | None, teacher: str | None
) -> SubjectSample:
    """Map the first `images` by `boxes` or `teacher`, else by the run's, else by its `model`."""
    images = images.only(np.arange(min(len(images), _MOST_IMAGES)))

    def sample(source: str, name: str) -> SubjectSample:
        return SubjectSample(source, name, *_map(images, open_source(source, name, run, images)))

    if boxes or teacher:
        return sample("boxes", str(absolute(boxes))) if boxes else sample("teacher", str(teacher))
    source = run.subject_source or "teacher"
    own = {"boxes": run.settings.uota.boxes, "teacher": run.settings.teacher.model}
    try:
        if name := own.get(source):
            return sample(source, name)
    except UsageError as problem:
        console.warn(f"{problem} The subjects are mapped by the run's own model instead.")
    view = model.preprocessing.size
    maps = _feature_maps(model, max(view, min(3 * view, 224)))  # small views give too few cells
    try:
        return SubjectSample("model", "", *_map(images, maps))
    except UsageError as problem:
        console.warn(f"{problem} The middle of each image stands for its subject.")
        return SubjectSample("center", "", *_map(images, CenterMaps()))


def open_source(source: str, name: str, run: Recipe, images: ImageList) -> ImageRows:
    """Open the "boxes" or the "teacher" called `name`, to map `images` as `run` would."""
    if source == "boxes":
        return BoxMaps(Boxes(Path(name)))
    teacher = open_model(name).with_channels(images.preprocessing.channels)
    return _feature_maps(teacher, run.settings.teacher_size(teacher.preprocessing.size))


def subject_maps(source: ImageRows, read: list[np.ndarray]) -> np.ndarray:
    """Turn what `source` has `read` of some images into uint8 maps `[images, side, side]`."""
    return source.rows(read).astype(np.uint8).reshape(len(read), math.isqrt(source.width), -1)


def _feature_maps(model: Pretrained, size: int) -> FeatureMaps:
    backbone = model.backbone.to(device := best_device()).eval()
    return FeatureMaps(backbone, size, model.preprocessing.normalization, device)


def _map(images: ImageList, source: ImageRows) -> tuple[list[Mapped], int]:
    """Return each readable image with its subjects, and the number of different pictures."""

    def read(images: ImageList, row: int) -> tuple[tuple[int, int], np.ndarray, np.ndarray]:
        with images.open(row) as photo:
            size = photo.width, photo.height
        return size, whole_view(images, row, _THUMBNAIL), source.read(images, row)

    if isinstance(source, BoxMaps):
        source.boxes.boxed_share(images)  # which refuses the boxes of other images
    mapped, pictures = [], list[np.ndarray]()
    for rows, found in read_batches(images, read, _BATCH, quiet=True):
        maps = subject_maps(source, [each for *_, each in found])
        for row, (size, thumbnail, _), cells in zip(rows, found, maps, strict=True):
            boxes = boxes_of_map(cells)
            if isinstance(source, BoxMaps):  # the true boxes are finer than their map
                boxes = source.boxes.of(images, row).clip(0, 1)
            mapped.append(Mapped(row, size, cells, boxes[(boxes[:, 2:] > boxes[:, :2]).all(1)]))
            picture = thumbnail - thumbnail.mean((0, 1))
            if all(abs(picture - other).max() >= _ALIKE for other in pictures):
                pictures.append(picture)
    return mapped, len(pictures)
