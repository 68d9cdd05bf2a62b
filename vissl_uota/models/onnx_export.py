"""A backbone or a classifier as one ONNX file, which is checked before it is written."""

import json
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from vissl_uota.errors import UotaError
from vissl_uota.extras import import_extra
from vissl_uota.files import write_result
from vissl_uota.models.classifier import Classifier
from vissl_uota.models.export import input_description
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.onnx_input import (
    FromPixels,
    PooledTiles,
    example_images,
    takes_whole_images,
)

_TOLERANCE = 1e-3


def write_onnx(model: Pretrained, output: Path) -> str:
    """Write the file, and return what it takes and gives."""
    for module in ("onnx", "onnxscript", "onnxruntime"):
        runtime = import_extra(module, "onnx", "The format onnx")
    classifier = Classifier.of(model)
    whole, gives = _network(model, classifier).eval(), "scores" if classifier else "features"
    # Other images than those that are traced, and another number of them.
    traced, tried = example_images(model, 2), example_images(model, 3)
    facts, axes = input_description(model), {0: "n"}
    if any_size := takes_whole_images(model):
        facts["batch"] = "whole_images"
        axes |= {1: "height", 2: "width"}
    if classifier:
        facts |= {
            "classes": json.dumps(classifier.classes),
            "tile_pooling": classifier.tile_pooling,
        }
    if joined := classifier is not None and classifier.joins_tiles and not any_size:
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
        with torch.no_grad():
            expected = whole(tried)
        error = (
            (torch.from_numpy(found) - expected).norm() / expected.norm().clamp_min(1e-12)
        ).item()
        if not error < _TOLERANCE:
            raise UotaError(f"In onnxruntime, {model.architecture} is off by {error:.1e}.")
        file.write(content)
    kind = "uint8 RGB" if model.reading.channels == 3 else "uint8"
    if model.reading.raw_channels:
        kind = f"raw float32 ({model.reading.ranges_in_words()})"
    shape = ", ".join(axes.get(axis, str(size)) for axis, size in enumerate(tried.shape))
    unchanged = ", neither resized nor cut," * any_size
    return (
        f"from {kind} `images` [{shape}]{unchanged} to `{gives}` "
        f"[{1 if joined else 'n'}, {found.shape[1]}]{', for the n tiles of one image' * joined}. "
        f"onnxruntime agrees with PyTorch to {error:.0e}"
    )


def _network(model: Pretrained, classifier: Classifier | None) -> nn.Module:
    if model.reading.tile and takes_whole_images(model):
        pooling = classifier.tile_pooling if classifier else "mean"
        features = PooledTiles(FromPixels(model, model.network), pooling)
        return nn.Sequential(features, classifier.layer, nn.Softmax(1)) if classifier else features
    network = nn.Sequential(classifier, nn.Softmax(1)) if classifier else model.network
    return FromPixels(model, network)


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
