"""The subjects of a sample of images, from the best source that the report has."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota import console
from vissl_uota.arbitration.subjects import SIDE, boxes_of_map, map_of_boxes
from vissl_uota.config.settings import Settings
from vissl_uota.data.boxes import Boxes
from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.features import read_batches
from vissl_uota.evaluation.subject_sources import FeatureMaps, whole_view
from vissl_uota.files import absolute
from vissl_uota.models.loading import Pretrained, open_model

_MOST_IMAGES, _BATCH = 128, 16
# Two pictures are one if their thumbnails, each less its mean colour, nowhere differ by so much.
_THUMBNAIL, _ALIKE = 32, 8
_Found = tuple[np.ndarray, np.ndarray]


class Mapped(NamedTuple):
    """`boxes` has rows of left, top, right and bottom, as shares of `size`."""

    row: int
    size: tuple[int, int]
    cells: np.ndarray
    boxes: np.ndarray


@dataclass
class SubjectSample:
    """
    Attributes:
        source: As `UOTA.SUBJECTS` calls it.
        named: The file of boxes, or the teacher.
        distinct: How many different pictures there are. All blank ones count as one.
    """

    source: str
    named: str
    images: list[Mapped]
    distinct: int

    def __str__(self) -> str:
        return {
            "boxes": f"the boxes in {Path(self.named).name}",
            "teacher": f"the maps of {self.named}",
            "model": "the model's own maps",
        }[self.source]


def sample_subjects(
    images: ImageList, model: Pretrained, run: Settings, boxes: Path | None, teacher: str | None
) -> SubjectSample:
    """By what is given, or else by the run's boxes or teacher, or else by its model."""
    images = images.only(np.arange(min(len(images), _MOST_IMAGES)))
    glances = {
        row: each
        for rows, made in read_batches(images, _glance, quiet=True)
        for row, each in zip(rows, made, strict=True)
    }
    whole = images.only(np.array([*glances]))

    def sample(source: str, named: str, found: Iterator[_Found]) -> SubjectSample:
        pairs = zip(glances.items(), found, strict=True)
        mapped = [Mapped(row, size, *each) for (row, (size, _)), each in pairs]
        return SubjectSample(source, named, mapped, _distinct([x for _, x in glances.values()]))

    if boxes:
        return sample("boxes", str(absolute(boxes)), _by_boxes(whole, boxes))
    if teacher:
        return sample("teacher", teacher, _by_teacher(whole, teacher, model, run))
    try:
        if run.subject_source == "boxes" and (name := run.uota.boxes):
            return sample("boxes", name, _by_boxes(whole, Path(name)))
        if run.subject_source in ("teacher", None) and (name := run.teacher.model):
            return sample("teacher", name, _by_teacher(whole, name, model, run))
    except UsageError as problem:
        console.warn(f"{problem} The subjects are mapped by the run's own model instead.")
    return sample("model", "", _by_features(whole, model, FeatureMaps.size_for(model.image_size)))


def _glance(images: ImageList, row: int) -> tuple[tuple[int, int], np.ndarray]:
    with images.open(row) as photo:
        size = photo.width, photo.height
    return size, whole_view(images, row, _THUMBNAIL)


def _distinct(thumbnails: list[np.ndarray]) -> int:
    kept: list[np.ndarray] = []
    for each in (each - each.mean((0, 1)) for each in thumbnails):
        if all(abs(each - other).max() >= _ALIKE for other in kept):
            kept.append(each)
    return len(kept)


def _by_boxes(images: ImageList, file: Path) -> Iterator[_Found]:
    boxes = Boxes(file)
    boxes.boxed_share(images)
    for row in range(len(images)):
        inside = boxes.of(images, row).clip(0, 1)
        yield map_of_boxes(inside), inside[(inside[:, 2:] > inside[:, :2]).all(1)]


def _by_teacher(
    images: ImageList, name: str, student: Pretrained, run: Settings
) -> Iterator[_Found]:
    teacher = open_model(name).with_channels(student.reading.channels)
    yield from _by_features(images, teacher, run.teacher_size(teacher.image_size))


def _by_features(images: ImageList, model: Pretrained, size: int) -> Iterator[_Found]:
    maps = feature_maps(model, size)
    for _, views in read_batches(images, maps.read, _BATCH):
        for cells in maps.rows(views).astype(np.uint8).reshape(-1, SIDE, SIDE):
            yield cells, boxes_of_map(cells)


def feature_maps(model: Pretrained, size: int) -> FeatureMaps:
    device = best_device()
    return FeatureMaps(model.network.to(device).eval(), size, model.normalization, device)
