"""A segmenter's IoU, at the masks' own size and of just the masks that `predict` gives."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from vissl_uota.data.masks import MaskedImages
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.mask_scores import area_figures, areas, confusion
from vissl_uota.models.exported import Exported
from vissl_uota.tasks.scoring import unseen_rows
from vissl_uota.tasks.segmentation.predicting import predicted_masks
from vissl_uota.tasks.segmentation.writing import exported_masks
from vissl_uota.tasks.task_model import TaskModel, source_of
from vissl_uota.tasks.workflow import Opened

_PIXELS_AT_ONCE = 1 << 22


def measure_areas(model: TaskModel | Exported, masked: MaskedImages) -> Tensor:
    """Return each image's `mask_scores.areas`, `[images, 3, classes]`. A broken one has zeros."""
    classes, masked = len(masked.legend.classes), masked.read_as(source_of(model).preprocessing)
    counts = torch.zeros(len(masked), 3, classes, dtype=torch.int64)
    if isinstance(model, Exported):
        masks = exported_masks(model, masked.images)
    else:
        masks = predicted_masks(model, masked.images)
    for row, predicted in masks:
        said, true = predicted.ravel(), masked.mask(row).ravel()
        for first in range(0, len(said), _PIXELS_AT_ONCE):
            part = slice(first, first + _PIXELS_AT_ONCE)
            counts[row] += areas(confusion(said[part], true[part], classes))
    return counts


def figures_of(counts: Tensor, classes: Sequence[str]) -> dict[str, Any]:
    """Return the figures of `eval`, from what `measure_areas` has returned."""
    if not (tested := int(counts.any(2).any(1).sum())):
        raise UsageError("Every pixel of the masks to test on is ignored, so there is no score.")
    return area_figures(counts[None], classes) | {"val_images": tested}


def unseen_masks(model: Opened, learnt: Tensor, masked: MaskedImages) -> MaskedImages:
    """Keep the `unseen_rows`."""
    return masked.only(unseen_rows(model, learnt, masked.images, "masks"))
