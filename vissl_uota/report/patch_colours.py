"""The teacher's and the student's patch features of some images, as colours."""

import io
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.scorer import ViewScorer
from vissl_uota.models.pyramid import resized
from vissl_uota.report.gallery import original_jpeg
from vissl_uota.runs.manifest import PatchLayout
from vissl_uota.teachers.patch_features import whole_at_scale
from vissl_uota.teachers.stored_patches import StoredPatches

_CLIPPED = 0.02  # the share of the cells at each end of a colour's range


@dataclass
class ShownPatches:
    """An original, with a PNG of each model's grid, and the mean cosine between their cells.

    The teacher's are None if its features are gone, and it cannot be opened.
    """

    name: str
    jpeg: bytes
    student: bytes
    teacher: bytes | None
    cosine: float | None


def shown_patches(
    scorer: ViewScorer, layout: PatchLayout, images: ImageList, count: int = 6
) -> list[ShownPatches]:
    """Show the first readable images. Red, green and blue are the first three components.

    All pictures share one scale, so the same colour means the same features in each.
    """
    students: dict[int, Tensor] = {}
    for row in range(len(images)):
        try:
            students[row] = _students_grid(scorer, layout, images, row)
        except BrokenImage:
            continue
        if len(students) == count:
            break
    stored = StoredPatches.of(scorer.model)
    teachers = list(stored.grids_of(images.only(students))) if stored else [None] * len(students)
    if not (grids := [each for each in teachers if each is not None] or [*students.values()]):
        return []
    cells = torch.cat([_three(each).flatten(1) for each in grids], 1)
    limits = cells.quantile(torch.tensor([_CLIPPED, 1 - _CLIPPED]), dim=1)
    return [
        ShownPatches(
            images.name(row),
            original_jpeg(images, row),
            _as_png(student, limits),
            None if teacher is None else _as_png(teacher, limits),
            None if teacher is None else _mean_cosine(student, teacher),
        )
        for (row, student), teacher in zip(students.items(), teachers, strict=True)
    ]


def _students_grid(scorer: ViewScorer, layout: PatchLayout, images: ImageList, row: int) -> Tensor:
    """The student sees the whole image, at the scale of its largest view."""
    cell = scorer.model.preprocessing.size / layout.box[0]
    return F.normalize(scorer.head_map(whole_at_scale(layout, cell, images, row)), dim=0)


def _mean_cosine(student: Tensor, teacher: Tensor) -> float:
    target = resized(teacher[None], (student.shape[1], student.shape[2]))[0]
    return F.cosine_similarity(student, target, dim=0).mean().item()


def _three(grid: Tensor) -> Tensor:
    return F.pad(grid[:3], (0, 0, 0, 0, 0, max(0, 3 - len(grid))))


def _as_png(grid: Tensor, limits: Tensor) -> bytes:
    (low, high), buffer = limits, io.BytesIO()
    shares = ((_three(grid).movedim(0, -1) - low) / (high - low).clamp(min=1e-6)).clamp(0, 1)
    Image.fromarray(np.asarray((255 * shares).round().byte())).save(buffer, "PNG")
    return buffer.getvalue()
