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
from vissl_uota.models.onnx_input import FromPixels, example_images

_TOLERANCE = 1e-3


def write_onnx(model: Pretrained, output: Path) -> str:
    """Write the file, and return what it takes and gives."""
    for module in ("onnx", "onnxscript", "onnxruntime"):
        runtime = import_extra(module, "onnx", "The format onnx")
    classifier = Classifier.of(model)
    network = nn.Sequential(classifier, nn.Softmax(1)) if classifier else model.network
    whole, gives = FromPixels(model, network).eval(), "scores" if classifier else "features"
    # Other images than those that are traced, and another number of them.
    traced, tried = example_images(model, 5).split([2, 3])
    facts = input_description(model)
    if classifier:
        facts |= {
            "classes": json.dumps(classifier.classes),
            "tile_pooling": classifier.tile_pooling,
        }
    if joined := classifier is not None and classifier.joins_tiles:
        facts["batch"] = "tiles_of_one_image"
    with write_result(output, model.path) as file:
        try:
            content = _converted(whole, traced, gives, facts)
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
    return (
        f"from {kind} `images` [n, {', '.join(map(str, tried.shape[1:]))}] to `{gives}` "
        f"[{1 if joined else 'n'}, {found.shape[1]}]{', for the n tiles of one image' * joined}. "
        f"onnxruntime agrees with PyTorch to {error:.0e}"
    )


def _converted(network: nn.Module, example: Tensor, gives: str, facts: dict[str, str]) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # on the exporter's own internals
        program = torch.onnx.export(
            network,
            (example,),
            input_names=["images"],
            output_names=[gives],
            dynamic_shapes=[{0: "n"}],
            verbose=False,
        )
    assert program is not None
    program.model.metadata_props.update(facts)
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with this machine's paths
    return program.model_proto.SerializeToString()
