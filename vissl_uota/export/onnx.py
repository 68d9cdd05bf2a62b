"""A backbone or a task model as one ONNX file, which is checked before it is written."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from vissl_uota.errors import UotaError
from vissl_uota.evaluation.features import pool_tiles
from vissl_uota.export.onnx_input import FromPixels, example_images
from vissl_uota.extras import import_extra
from vissl_uota.files import write_result
from vissl_uota.models.description import input_description
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.task_model import TaskModel, is_task_model

_TOLERANCE = 1e-3


def write(model: Pretrained, output: Path) -> str:
    """Write the file, and return what it takes and gives."""
    for module in ("onnx", "onnxscript", "onnxruntime"):
        runtime = import_extra(module, "onnx", "The format onnx")
    task_model = TaskModel.stored_in(model) if is_task_model(model) else None
    whole = _OnnxGraph(model, task_model).eval()
    gives = task_model.head.output_name if task_model else "features"
    # It is checked on other images than those that are traced, and on another number of them.
    traced, tried = example_images(model.preprocessing, 2), example_images(model.preprocessing, 3)
    with torch.no_grad():  # before tracing, since a backbone measures its maps on first use
        expected = whole(tried)
    facts, axes = input_description(model.preprocessing), {0: "n"}
    if task_model:
        facts = task_model.head.metadata() | facts | {"task": task_model.head.name}
    if whole.pixels.takes_whole_images:
        facts["batch"] = "whole_images"
        axes |= {1: "height", 2: "width"}
    if whole.batch_is_one_image:
        facts["batch"] = "tiles_of_one_image"
    with write_result(output, model.path) as file:
        try:
            content = _converted(whole, traced, axes, gives, facts)
            options = runtime.SessionOptions()
            options.intra_op_num_threads = torch.get_num_threads()  # it reads no OMP_NUM_THREADS
            session = runtime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
            (found,) = session.run(None, {"images": tried.numpy()})
        except Exception as problem:  # the exporter, protobuf and the runtime each have their own
            cause = str(problem.__cause__ or problem).strip().splitlines()[0]
            raise UotaError(f"{model.architecture} cannot be put into ONNX: {cause}") from problem
        error = float(torch.from_numpy(found).dist(expected) / expected.norm().clamp_min(1e-12))
        if not error < _TOLERANCE:
            raise UotaError(f"In onnxruntime, {model.architecture} is off by {error:.1e}.")
        file.write(content)
    kind = "uint8 RGB" if model.preprocessing.channels == 3 else "uint8"
    if model.preprocessing.raw_channels:
        kind = f"raw float32 ({model.preprocessing.describe_ranges()})"
    shape = ", ".join(axes.get(axis, str(size)) for axis, size in enumerate(tried.shape))
    takes = f"{kind} `images` [{shape}]"
    if whole.pixels.takes_whole_images:
        takes += ", neither resized nor cut,"
    shape = ", ".join(["1" if whole.batch_is_one_image else "n", *map(str, found.shape[1:])])
    gives = f"`{gives}` [{shape}]"
    if whole.batch_is_one_image:
        gives += ", for the n tiles of one image"
    return f"from {takes} to {gives}. onnxruntime agrees with PyTorch to {error:.0e}"


class _OnnxGraph(nn.Module):
    """From pixels `[n, h, w, channels]` to a backbone's features, or a task's decoded outputs."""

    def __init__(self, model: Pretrained, task_model: TaskModel | None) -> None:
        super().__init__()
        self.pixels, self.backbone = FromPixels(model.preprocessing), model.backbone
        self.task_model = task_model
        self.pooling = task_model.head.tile_pooling if task_model else "mean"
        tiled = bool(model.preprocessing.tile)
        self.cuts_tiles = tiled and self.pixels.takes_whole_images
        # With the mean, each tile can be scored alone, so the batch stays free.
        self.batch_is_one_image = tiled and not self.cuts_tiles and self.pooling != "mean"

    def forward(self, images: Tensor) -> Tensor:
        views, task_model = self.pixels(images), self.task_model
        if task_model and task_model.head.needs_maps:
            return task_model.head.decode(task_model(views))
        features = self.backbone(views)
        if self.cuts_tiles:
            by_tile = features.reshape(images.shape[0], -1, features.shape[1]).transpose(0, 1)
            features = pool_tiles(by_tile, [self.pooling])[0]
        elif self.batch_is_one_image:
            features = pool_tiles(features, [self.pooling])
        return task_model.head.decode(task_model.from_pooled(features)) if task_model else features


def _converted(
    network: nn.Module, example: Tensor, axes: dict[int, str], gives: str, facts: dict[str, str]
) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # on the exporter's own internals
        program = torch.onnx.export(
            network,
            (example,),
            input_names=["images"],
            output_names=[gives],
            dynamic_shapes=[axes],
            verbose=False,
        )
    assert program is not None
    program.model.metadata_props.update(facts)
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with this machine's paths
    return program.model_proto.SerializeToString()
