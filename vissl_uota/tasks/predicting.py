"""Applying a task model to images, for a table of its predictions."""

from typing import Any

import torch

from vissl_uota.data.listing import ImageList
from vissl_uota.tasks.task_model import TaskModel


@torch.no_grad()
def predictions(model: TaskModel, images: ImageList) -> list[dict[str, Any]]:
    """Return each readable image's `path`, and its value in each of the task's columns."""
    found = []
    for rows, features in model.feature_batches(images):
        for row, prediction in zip(rows, model.head.predictions(features), strict=True):
            values = zip(model.head.columns, prediction, strict=True)
            found.append({"path": str(images.path(row)), **dict(values)})
    return found
