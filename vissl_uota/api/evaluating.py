"""Scoring and comparing models."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from vissl_uota import console
from vissl_uota.api.arguments import Data, Intensity, Place, as_count, opened_model
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state


@preserved_process_state()
def evaluate(
    model: Place | Sequence[Place],
    data: Data,
    *,
    split: str | None = None,
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    knn_only: bool = False,
    shots: int | None = None,
    draws: int | None = None,
    per_class: bool = False,
) -> Any:
    """Score a model on labelled images, and return a dict. For several, return a list of dicts.

    A task model is scored as it is, and a backbone by kNN and a linear probe. `shots` and
    `knn_only` ask for those, so with them a task model stands for its backbone.

    Args:
        data: Labelled images, with or without splits.
        split: The one to test on, "val" or "test".
        intensity: Black and white in deep images: "auto", "full", `[least, most]`, or such a pair
            for each channel. None is the model's own range, or "auto" where it has none.
        tile: Read each image in tiles of this side. None is as the model was trained.
        shots: Learn from so many images a class, and average over `draws` choices of them.
        per_class: Add each class's accuracy, and the confusion matrix.
    """
    from vissl_uota.evaluation.splits import DRAWS, LabelledData
    from vissl_uota.tasks.comparison import compare
    from vissl_uota.tasks.task_model import TaskModel, adapt_for_fitting, is_task_model, task_of

    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if not models:
        raise UsageError("Name at least one model.")
    if draws is not None and shots is None:
        raise UsageError("draws are the choices of a few images a class, so they need shots.")
    shots, draws = as_count("shots", shots, 0), as_count("draws", draws, DRAWS)
    opened = [opened_model(each, size) for each in models]
    tile, as_backbones = as_count("tile", tile, 0), bool(shots or knn_only)
    if all(map(is_task_model, opened)) and not as_backbones:
        labelled = LabelledData.to_test_on(data, split, task_of(opened[0]).labelled)
    else:
        labelled = LabelledData.find(data, split)
    console.note(f"Reading {labelled.about}")
    fed = [
        TaskModel.for_images(each, labelled.images[labelled.test_role], intensity, tile)
        if is_task_model(each) and not as_backbones
        else adapt_for_fitting(each, labelled.images["train"], intensity, tile)
        for each in opened
    ]
    rows = compare(fed, labelled, not knn_only, shots, draws, per_class)
    labelled.say_if_unfair()
    if isinstance(model, str | os.PathLike):
        return rows[0]
    return [{"model": os.fspath(name), **row} for name, row in zip(models, rows, strict=True)]
