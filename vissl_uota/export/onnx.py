"""A backbone or a task model as one ONNX file, which is checked before it is written."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UotaError, UsageError, cause_of
from vissl_uota.evaluation.features import pool_tiles
from vissl_uota.export import onnx_boxes
from vissl_uota.export.onnx_file import OnnxFile
from vissl_uota.export.onnx_input import FromPixels, example_images
from vissl_uota.export.onnx_metadata import metadata_of
from vissl_uota.export.onnx_tracing import traced
from vissl_uota.extras import import_extra
from vissl_uota.models.backbone import Features
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.class_predictions import UNKNOWN_ABOVE
from vissl_uota.tasks.detection.suppression import ScoredBoxes
from vissl_uota.tasks.detection.whole_images import candidates_at_own_size
from vissl_uota.tasks.detection.workflow import BoxWorkflow
from vissl_uota.tasks.table_workflow import workflow_of
from vissl_uota.tasks.task_model import TaskModel, is_task_model

_TOLERANCE = 1e-3
_REAL_IMAGES = 8  # that a file is checked on
# Of each, at most so many tiles and so long a side, since the check holds all outputs twice.
_MOST_TILES, _LONGEST_SIDE = 16, 1024


class Converted(NamedTuple):
    """An ONNX file's bytes, in words what it takes and gives, and any classes in their order."""

    content: bytes
    about: str
    classes: Sequence[str] = ()


def convert(model: Pretrained, novelty: bool = False, images: ImageList | None = None) -> Converted:
    """Convert a backbone or a task model, and check the result against PyTorch.

    Args:
        novelty: Give a classifier's novelty as a second output.
        images: It is checked on noise, and also on a few of these.
    """
    for module in ("onnx", "onnxscript", "onnxruntime"):
        import_extra(module, "onnx", "The format onnx")
    task_model = TaskModel.stored_in(model) if novelty or is_task_model(model) else None
    if task_model and novelty and (cause := task_model.head.why_no_novelty()):
        raise UsageError(f"{model.name} cannot give novelty. {cause}")
    whole: _OnnxGraph | _WholeImageGraph
    if task_model and (workflow := workflow_of(type(task_model.head))).whole_image_outputs:
        graph = _BoxGraph if isinstance(workflow, BoxWorkflow) else _WholeImageGraph
        whole = graph(task_model).eval()
    else:
        whole = _OnnxGraph(model, task_model, novelty).eval()
    # It is checked on other images than those that are traced, and on another number of them.
    example, tried = (example_images(model.preprocessing, n, whole.any_size) for n in (2, 3))
    with torch.no_grad():  # before tracing, since a backbone measures its maps on first use
        expected = whole.expected_of_noise(tried)
    facts, axes = metadata_of(model, task_model), {0: "n"}
    if novelty:
        facts["unknown_above"] = str(UNKNOWN_ABOVE)
    if whole.any_size:
        facts["batch"] = "whole_images"
        axes |= {1: "height", 2: "width"}
    if whole.batch_is_one_image:
        facts["batch"] = "tiles_of_one_image"
    try:
        content, opset = traced(whole, example, {"images": axes} | whole.free_axes(), facts)
        file = OnnxFile(whole.for_noise(content), model.name)
        found = list(file.run(tried.numpy()).values())
    except Exception as problem:  # the exporter, protobuf and the runtime each have their own
        cause = cause_of(inner if isinstance(inner := problem.__cause__, Exception) else problem)
        raise UotaError(f"{model.architecture} cannot be put into ONNX: {cause}.") from problem
    errors = [whole.error_on_noise(found, expected)]
    if images is not None:
        file = file if file.content is content else OnnxFile(content, model.name)
        with torch.no_grad():
            errors += [whole.error(file, batch) for batch in _real_batches(file, images)]
    if not (error := float(np.max(errors))) < _TOLERANCE:
        raise UotaError(f"In onnxruntime, {model.architecture} is off by {error:.1e}.")
    kind = "uint8 RGB" if model.preprocessing.channels == 3 else "uint8"
    if model.preprocessing.raw_channels:
        kind = f"raw float32 ({model.preprocessing.describe_ranges()})"
    shape = ", ".join(axes.get(axis, str(size)) for axis, size in enumerate(tried.shape))
    takes = f"{kind} `images` [{shape}]"
    if whole.any_size:
        takes += ", neither resized nor cut,"
    outputs = zip(whole.names, whole.describe_axes(found), strict=True)
    gives = " and ".join(f"`{name}` [{axes}]" for name, axes in outputs)
    if whole.batch_is_one_image:
        gives += ", for the n tiles of one image"
    about = f"in opset {opset}, from {takes} to {gives}. "
    real = f" on noise and {len(errors) - 1} of the images" if len(errors) > 1 else ""
    about += f"onnxruntime agrees with PyTorch to {error:.0e}{real}"
    is_built_in = facts.get("task") in ("classifier", "segmenter", "detector")
    return Converted(content, about, json.loads(facts["classes"]) if is_built_in else ())


def _real_batches(file: OnnxFile, images: ImageList) -> Iterator[Tensor]:
    """Yield the input for each of a few `images`. Of a very large one, it is a part."""
    sample, tile = images.sample(_REAL_IMAGES), file.preprocessing.tile
    for rows, batch in file.inputs(sample, quiet=True):
        for image in np.split(batch, len(rows)):
            if file.takes_whole_images and tile:
                side = min(3 * tile, max(_LONGEST_SIDE, 3 * tile // 2))
                image = image[:, :side, :side]
            elif file.takes_whole_images:
                step = math.ceil(max(image.shape[1:3]) / _LONGEST_SIDE)
                image = image[:, ::step, ::step]
            yield torch.from_numpy(image[:_MOST_TILES].copy())


def _largest_error(found: list[np.ndarray], expected: tuple[Tensor, ...]) -> float:
    """Each output's error is relative to its size. A NaN in any of them is kept."""
    pairs = zip(map(torch.from_numpy, found), expected, strict=True)
    return float(torch.stack([_error(theirs, ours) for theirs, ours in pairs]).max())


def _error(theirs: Tensor, ours: Tensor) -> Tensor:
    """For class numbers, it is the share of them that differ."""
    if not ours.is_floating_point():
        return (theirs != ours).float().mean()
    return theirs.dist(ours) / ours.norm().clamp_min(1e-12)


class _Graph(nn.Module):
    """What is exported, and how its file is checked against PyTorch."""

    def expected_of_noise(self, images: Tensor) -> tuple[Tensor, ...]:
        return self(images)

    def for_noise(self, content: bytes) -> bytes:
        return content

    def error_on_noise(self, found: list[np.ndarray], expected: tuple[Tensor, ...]) -> float:
        return _largest_error(found, expected)

    def error(self, file: OnnxFile, images: Tensor) -> float:
        return _largest_error(list(file.run(images.numpy()).values()), self(images))


class _WholeImageGraph(_Graph):
    """From pixels of any size to what a task's workflow makes of them, such as masks."""

    any_size, batch_is_one_image = True, False

    def __init__(self, model: TaskModel) -> None:
        super().__init__()
        self.model, self.pixels = model, FromPixels(model.pretrained.preprocessing)
        self.workflow = workflow_of(type(model.head))
        self.names = list(self.workflow.whole_image_outputs)

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        levels = self.pixels.levels(images)
        return self.workflow.on_whole_images(self.model, levels, self.pixels.as_input)

    def describe_axes(self, outputs: list[np.ndarray]) -> list[str]:
        return list(self.workflow.whole_image_outputs.values())

    def free_axes(self) -> dict[str, dict[int, str]]:
        return {
            name: {n: axis for n, axis in enumerate(axes.split(", ")) if not _is_fixed(axis)}
            for name, axes in self.workflow.whole_image_outputs.items()
        }


def _is_fixed(axis: str) -> bool:
    return axis.isdigit() or axis == "classes"


class _BoxGraph(_WholeImageGraph):
    """A detector, which would find nothing in noise."""

    def expected_of_noise(self, images: Tensor) -> tuple[Tensor, ...]:
        return candidates_at_own_size(self.model, self.pixels.levels(images), self.pixels.as_input)

    def for_noise(self, content: bytes) -> bytes:
        return onnx_boxes.with_all_scores(content)

    def error_on_noise(self, found: list[np.ndarray], expected: tuple[Tensor, ...]) -> float:
        return onnx_boxes.box_error(ScoredBoxes(*map(torch.from_numpy, found)), *expected)

    def error(self, file: OnnxFile, images: Tensor) -> float:
        found = ScoredBoxes(*map(torch.from_numpy, file.run(images.numpy()).values()))
        candidates = self.expected_of_noise(images)
        errors = onnx_boxes.box_error(found, *candidates), onnx_boxes.lost_share(found, *candidates)
        return float(np.max(errors))


class _OnnxGraph(_Graph):
    """From pixels `[n, h, w, channels]` to a backbone's features, or a task's decoded outputs."""

    def __init__(self, model: Pretrained, task_model: TaskModel | None, novelty: bool) -> None:
        super().__init__()
        self.pixels, self.backbone = FromPixels(model.preprocessing), model.backbone
        self.task_model, self.novelty = task_model, novelty
        self.names = [task_model.head.output_name if task_model else "features"]
        self.names += ["novelty"] if novelty else []
        self.any_size = self.pixels.takes_whole_images
        self.pooling = task_model.head.tile_pooling if task_model else "mean"
        tiled = bool(model.preprocessing.tile)
        self.cuts_tiles = tiled and self.pixels.takes_whole_images
        # With the mean, each tile can be scored alone, so the batch stays free. Novelty is
        # always that of a whole image, since one tile lies farther from the centres than a mean.
        joins_tiles = self.pooling != "mean" or novelty
        self.batch_is_one_image = tiled and not self.cuts_tiles and joins_tiles

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        features = self._features(images)
        if not self.task_model:
            return (features.pooled,)
        head = self.task_model.head
        decoded = head.decode(head(features))
        return (decoded, head.novelty(features)) if self.novelty else (decoded,)

    def describe_axes(self, outputs: list[np.ndarray]) -> list[str]:
        rows = "1" if self.batch_is_one_image else "n"
        return [", ".join([rows, *map(str, each.shape[1:])]) for each in outputs]

    def free_axes(self) -> dict[str, dict[int, str]]:
        return {name: {} if self.batch_is_one_image else {0: "n"} for name in self.names}

    def _features(self, images: Tensor) -> Features:
        views, task_model = self.pixels(images), self.task_model
        if task_model and task_model.head.needs_maps:
            return task_model.features(views)
        if task_model and self.novelty:
            features = task_model.head.pool(self.backbone, views)
        else:
            features = self.backbone(views)
        if self.cuts_tiles:
            by_tile = features.reshape(images.shape[0], -1, features.shape[1]).transpose(0, 1)
            features = pool_tiles(by_tile, [self.pooling])[0]
        elif self.batch_is_one_image:
            # Each counts twice. Once OpenCV 4 has pooled a single tile, it would never pool again.
            features = pool_tiles(torch.cat([features, features]), [self.pooling])
        return Features(features, {})
