"""Scoring and comparing models."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from vissl_uota import console
from vissl_uota.api.arguments import (
    Data,
    Intensity,
    Place,
    as_count,
    opened_file,
    refuse_for_features,
)
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    from vissl_uota.models.exported import Exported
    from vissl_uota.tasks.workflow import Opened, Workflow


@preserved_process_state()
def evaluate(
    model: Place | Sequence[Place],
    data: Data,
    *,
    split: str | None = None,
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    masks: bool | None = None,
    knn_only: bool = False,
    shots: int | None = None,
    draws: int | None = None,
    per_class: bool = False,
    convert: bool = True,
) -> Any:
    """Score a model on labelled images, and return a dict. For several, return a list of dicts.

    A task model is scored as it is, and a backbone by kNN and a linear probe. `shots` and
    `knn_only` ask for those, so with them a task model stands for its backbone. On masks, a
    backbone is scored by a linear probe on its feature maps. An ONNX file is run in onnxruntime.

    Args:
        data: Labelled images, or images with masks or boxes, with or without splits.
        split: The one to test on, "val" or "test".
        intensity: Black and white in deep images: "auto", "full", `[least, most]`, or such a pair
            for each channel. None is the model's own range, or "auto" where it has none.
        tile: Read each image in tiles of this side. None is as the model was trained.
        masks: Score on masks, and not on classes. None does so if the data has only masks.
        shots: Learn from so many images a class, or masks, and average over `draws` choices.
        per_class: Add each class's accuracy, and the confusion matrix.
        convert: In a comparison, convert models to ONNX in memory, so that `latency_ms` is that of
            onnxruntime. False saves those seconds, and times PyTorch.
    """
    from vissl_uota.data.boxes.finding import has_boxes
    from vissl_uota.data.collection import Collection
    from vissl_uota.evaluation import mask_trials, splits
    from vissl_uota.models.exported import Exported
    from vissl_uota.tasks.segmentation.backbone_comparison import compare_on_masks
    from vissl_uota.tasks.segmentation.workflow import MaskWorkflow
    from vissl_uota.tasks.task_model import is_task_model
    from vissl_uota.tasks.workflow import EvalOptions

    models = [model] if isinstance(model, str | os.PathLike) else list(model)
    if not models:
        raise UsageError("Name at least one model.")
    if draws is not None and shots is None:
        raise UsageError("draws are the choices of a few images a class, so they need shots.")
    if masks and knn_only:
        raise UsageError("kNN needs classes, so knn_only cannot be used with masks.")
    shots, draws = as_count("shots", shots, 0), as_count("draws", draws, 0)
    opened = [opened_file(each, size) for each in models]
    tile = as_count("tile", tile, 0)
    options = EvalOptions(split, intensity, tile, knn_only, shots, draws, per_class)
    exports = [each for each in opened if isinstance(each, Exported)]
    _check_exports(exports, options.backbones_only)
    if exports or len(opened) > 1:
        from vissl_uota.export.latency import costs

        options = options._replace(costs=partial(costs, convert=convert))
    given, scored = Collection(data, labelled=True), [] if options.backbones_only else opened
    workflow = _workflow_for(scored)
    if fitted := next(filter(is_task_model, scored), None):
        if masks not in (None, isinstance(workflow, MaskWorkflow)):
            raise UsageError(
                f"{fitted.name} {'predicts no' if masks else 'predicts only'} masks. To score its "
                f"backbone on {'masks' if masks else 'classes'}, pass --shots."
            )
    elif masks is None and not knn_only:
        masks = mask_trials.is_for_masks(given, "--masks scores on the masks.")
    if not (fitted or masks) and has_boxes(given) and not mask_trials.has_classes(given):
        raise UsageError(
            f"{given} has boxes and no classes, and only a detector can be scored on boxes. Fit "
            "one to each backbone with `detect`, and pass those without --shots or --knn-only."
        )
    if masks and not fitted:
        if exports:
            raise UsageError(
                f"{exports[0].name} gives no feature maps, so it cannot be scored on masks. Pass "
                "the model that it was exported from."
            )
        backbones = [each for each in opened if not isinstance(each, Exported)]
        options = options._replace(draws=draws or mask_trials.DRAWS)
        rows = compare_on_masks(backbones, given, options)
    else:
        options = options._replace(draws=draws or splits.DRAWS)
        rows = workflow.evaluate(opened, given, options)
    if isinstance(model, str | os.PathLike):
        return rows[0]
    return [{"model": os.fspath(name), **row} for name, row in zip(models, rows, strict=True)]


def _check_exports(exports: list[Exported], backbones_only: bool) -> None:
    for each in exports:
        if backbones_only:
            refuse_for_features(each)
        if each.learnt is None and "task" in each.description:
            console.note(
                f"{each.name} does not record its training images, so the score is too high if "
                "they are among these. Export it again, and they are left out."
            )


def _workflow_for(models: list[Opened]) -> Workflow:
    """Return the one that scores all the task models among `models`, or the one for backbones."""
    from vissl_uota.tasks.table_workflow import TABLE, workflow_of
    from vissl_uota.tasks.task_model import is_task_model, task_of

    by_workflow = {workflow_of(task_of(each)): each for each in filter(is_task_model, models)}
    if len(by_workflow) > 1:
        kinds = (f"{each.name} is a {task_of(each).name}" for each in by_workflow.values())
        raise UsageError(
            f"{' and '.join(kinds)}, so they cannot be compared. Score each alone, or pass --shots "
            "to compare their backbones."
        )
    return next(iter(by_workflow), TABLE)
