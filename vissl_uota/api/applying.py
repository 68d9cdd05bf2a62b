"""Applying a model to images."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from vissl_uota.api.arguments import (
    Data,
    Intensity,
    Place,
    as_count,
    as_path,
    opened_file,
    opened_model,
    optional_result,
    refuse_for_features,
)
from vissl_uota.detection.recognition import detector_checkpoint, require_detectron2
from vissl_uota.errors import UsageError
from vissl_uota.file_types import is_onnx
from vissl_uota.process import preserved_process_state

if TYPE_CHECKING:
    from types import ModuleType

    import numpy as np
    from torch import nn

    from vissl_uota.data.collection import Collection
    from vissl_uota.data.listing import ImageList
    from vissl_uota.tasks.workflow import Destination, Opened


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
    """Apply any task model or its ONNX file. Return a dict for each image, with its `path`.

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
    with _preserved_for(classifier):
        given, to = _destination(data, output, draw, threshold)
        return _predictor(classifier, given, split, intensity, to).write()


def predictions_as_text(
    classifier: Place,
    data: Data,
    *,
    split: str,
    intensity: Intensity,
    threshold: float | str | None = None,
) -> str:
    """Return what the command `predict` prints when it is given nowhere to write."""
    with _preserved_for(classifier):
        given, to = _destination(data, None, None, threshold)
        return _predictor(classifier, given, split, intensity, to).as_text()


def _preserved_for(model: Place) -> AbstractContextManager[None]:
    return preserved_process_state(with_torch=not is_onnx(as_path(model)))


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


class _Predictor(NamedTuple):
    """The two things that `predict` can do, with all their arguments."""

    write: Callable[[], list[dict[str, Any]]]
    as_text: Callable[[], str]

    @classmethod
    def of(cls, write: Callable[..., Any], as_text: Callable[..., str], *given: Any) -> _Predictor:
        return cls(partial(write, *given), partial(as_text, *given))


def _predictor(
    model: Place, given: Collection, split: str, intensity: Intensity, to: Destination
) -> _Predictor:
    from vissl_uota.models.exported import Exported

    if checkpoint := detector_checkpoint(as_path(model)):
        rcnn = _with_detectron2(model)
        arguments = checkpoint, given.select(split), intensity, to
        return _Predictor.of(rcnn.predict, rcnn.as_text, *arguments)
    opened = opened_file(model)
    if isinstance(opened, Exported):
        from vissl_uota.export.onnx_predicting import as_text, predict, task_name

        name = task_name(opened)
        _check_threshold(to, name == "detector", f"{opened.name} is a {name}")
        images = given.select(split)
        return _Predictor.of(predict, as_text, opened.for_images(images, intensity), images, to)
    from vissl_uota.tasks.table_workflow import workflow_of
    from vissl_uota.tasks.task_model import TaskModel, task_of

    workflow = workflow_of(task := task_of(opened))
    _check_threshold(to, workflow.takes_threshold, f"{opened.name} is a {task.name}")
    images = given.select(split)
    ready = TaskModel.for_images(opened, images, intensity)
    return _Predictor.of(workflow.predict, workflow.as_text_for, ready, images, to)


def _check_threshold(to: Destination, is_taken: bool, about: str) -> None:
    if to.threshold is not None and not is_taken:
        raise UsageError(
            f"{about}, and only a detector's boxes are cut at a score. Leave out --threshold."
        )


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

    opened, given = opened_file(model, size), Collection(data)
    images = given.select(split)
    extract = _extractor(opened, images, intensity, as_count("tile", tile, 0))
    with optional_result(output, opened, given, b"paths.npy") as file:
        rows, features = extract()
        paths = [str(images.path(row)) for row in rows]
        if file:
            np.savez(file, paths=np.array(paths), features=features)
    return paths, features


def _extractor(
    model: Opened, images: ImageList, intensity: Intensity, tile: int
) -> Callable[[], tuple[list[int], np.ndarray]]:
    """Check that the model can read `images`, and return what gives their rows and features."""
    from vissl_uota.devices import best_device
    from vissl_uota.evaluation.adaptation import adapt_to_images
    from vissl_uota.evaluation.features import extract_features
    from vissl_uota.models.exported import Exported

    if isinstance(model, Exported):
        refuse_for_features(model)
        return partial(model.for_images(images, intensity, tile).features, images)
    adapted, device = adapt_to_images(model, images, intensity, tile, fitting=False), best_device()

    def extract() -> tuple[list[int], np.ndarray]:
        network = adapted.network.to(device)
        found = extract_features(network, images.read_as(adapted.preprocessing), device)
        return found.rows.tolist(), found.values.numpy()

    return extract


@preserved_process_state()
def load_backbone(model: Place) -> nn.Module:
    """Return a plain module in eval mode, from normalised images `[n, c, h, w]` to `[n, features]`.

    Its `pretrained_cfg` has the model's size and normalisation, in timm's form. A tensor that is
    missing or misshapen is an error.
    """
    return opened_model(model).network
