"""Applying a model to images."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from vissl_uota.api.arguments import (
    Data,
    Intensity,
    Place,
    as_count,
    as_path,
    opened_model,
    optional_result,
)
from vissl_uota.detection.recognition import detector_checkpoint, require_detectron2
from vissl_uota.errors import UsageError
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    from types import ModuleType

    import numpy as np
    from torch import nn

    from vissl_uota.data.collection import Collection
    from vissl_uota.data.listing import ImageList
    from vissl_uota.tasks.task_model import TaskModel
    from vissl_uota.tasks.workflow import Destination, Workflow


@preserved_process_state()
def predict(
    classifier: Place,
    data: Data,
    output: Place | None = None,
    *,
    split: str = "all",
    intensity: Intensity = None,
    draw: Place | None = None,
    threshold: float | str | None = None,
) -> list[dict[str, Any]]:
    """Apply any task model, and return a dict for each readable image, with its `path`.

    A classifier's has `label`, `confidence`, `novelty` from 0 to 1, and `unknown`, which is True
    for an image unlike those it was fitted to. A segmenter's has `mask`, the class numbers as uint8
    `[height, width]`, or in its place the `mask_file` and the `overlay_file` that were asked for.
    A detector's has lists of the `boxes` (left, top, right, bottom) that reach the threshold, their
    `labels` and their `scores`, best first, and the `overlay_file` if one was asked for.
    A folder or checkpoint of `finetune_detectron2` is a detector too, and may add COCO's
    `segmentation` and `keypoints`.

    Args:
        output: A CSV file, a segmenter's folder or a detector's COCO JSON, for the predictions.
        draw: A folder, which gets the images with their masks or boxes drawn over them.
        threshold: A detector's least score, or "auto" for its own. None is its own too, but keeps
            the weaker boxes in `output`, since COCO's AP needs them.
    """
    given, to = _destination(data, output, draw, threshold)
    if checkpoint := detector_checkpoint(as_path(classifier)):
        return _with_detectron2(classifier).predict(checkpoint, given.select(split), intensity, to)
    workflow, model, images = _to_predict(classifier, given, split, intensity, to)
    return workflow.predict(model, images, to)


def predictions_as_text(
    classifier: Place,
    data: Data,
    *,
    split: str,
    intensity: Intensity,
    threshold: float | str | None = None,
) -> str:
    """Return what the command `predict` prints when it is given nowhere to write."""
    given, to = _destination(data, None, None, threshold)
    if checkpoint := detector_checkpoint(as_path(classifier)):
        return _with_detectron2(classifier).as_text(checkpoint, given.select(split), intensity, to)
    workflow, model, images = _to_predict(classifier, given, split, intensity, to)
    return workflow.as_text_for(model, images, to)


def _with_detectron2(detector: Place) -> ModuleType:
    require_detectron2(f"{detector} is a finetuned R-CNN, which")
    from vissl_uota.detection import predicting

    return predicting


def _destination(
    data: Data, output: Place | None, draw: Place | None, threshold: float | str | None
) -> tuple[Collection, Destination]:
    from vissl_uota.data.collection import Collection
    from vissl_uota.tasks.workflow import Destination

    written, drawn = (None if each is None else as_path(each) for each in (output, draw))
    cut, given = _as_threshold(threshold), Collection(data)
    return given, Destination(written, drawn, given.paths, given, cut)


def _as_threshold(value: float | str | None) -> float | Literal["auto"] | None:
    if value is None:
        return None
    if value == "auto":
        return "auto"
    with suppress(TypeError, ValueError):
        if not isinstance(value, bool) and 0 <= float(value) <= 1:
            return float(value)
    raise UsageError(f"threshold must be a score from 0 to 1, or auto, but is {value!r}.")


def _to_predict(
    model: Place, given: Collection, split: str, intensity: Intensity, to: Destination
) -> tuple[Workflow, TaskModel, ImageList]:
    from vissl_uota.tasks.table_workflow import workflow_of
    from vissl_uota.tasks.task_model import TaskModel, task_of

    opened = opened_model(model)
    workflow = workflow_of(task := task_of(opened))
    if to.threshold is not None and not workflow.takes_threshold:
        raise UsageError(
            f"{opened.name} is a {task.name}, and only a detector's boxes are cut at a score. "
            "Leave out --threshold."
        )
    images = given.select(split)
    return workflow, TaskModel.for_images(opened, images, intensity), images


@preserved_process_state()
def embed(
    model: Place,
    data: Data,
    *,
    split: str = "all",
    intensity: Intensity = None,
    tile: int | None = None,
    size: int | None = None,
    output: Place | None = None,
) -> tuple[list[str], np.ndarray]:
    """Return the images' paths, and their features `[images, width]`.

    `output` gets both as an .npz file. The other arguments are those of `evaluate`. A model without
    an intensity range scales each deep image by its own, unless it is given `intensity`.
    """
    import numpy as np

    from vissl_uota.data.collection import Collection
    from vissl_uota.devices import best_device
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.evaluation.features import extract_features

    opened, given, device = opened_model(model, size), Collection(data), best_device()
    images = given.select(split)
    opened = adapt_to_images(opened, images, intensity, as_count("tile", tile, 0), fitting=False)
    network, images = opened.network.to(device), images.read_as(opened.preprocessing)
    with optional_result(output, opened, given, b"paths.npy") as file:
        found = extract_features(network, images, device)
        paths = [str(images.path(row)) for row in found.rows.tolist()]
        if file:
            np.savez(file, paths=np.array(paths), features=found.values.numpy())
    return paths, found.values.numpy()


@preserved_process_state()
def load_backbone(model: Place) -> nn.Module:
    """Return a plain module in eval mode, from normalised images `[n, c, h, w]` to `[n, features]`.

    Its `pretrained_cfg` has the model's size and normalisation, in timm's form. A tensor that is
    missing or misshapen is an error.
    """
    return opened_model(model).network
