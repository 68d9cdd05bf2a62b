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

_TOLERANCE = 1e-3


class _FromPixels(nn.Module):
    mean: Tensor
    std: Tensor
    black: Tensor
    gain: Tensor

    def __init__(self, model: Pretrained, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        for name in ("mean", "std"):
            values = torch.tensor(getattr(model.normalization, name), dtype=torch.float32)
            self.register_buffer(name, 255 * values)
        self.raw = bool(model.reading.raw_channels)
        ranges = torch.tensor(model.reading.ranges or [(0, 255)], dtype=torch.float64)
        self.register_buffer("black", ranges[:, 0].float())
        self.register_buffer("gain", (255 / (ranges[:, 1] - ranges[:, 0])).float())

    def forward(self, images: Tensor) -> Tensor:
        if self.raw:  # one channel of grey broadcasts to three
            levels = (images - self.black) * self.gain
            images = torch.where(levels > 0, levels, 0).clamp(max=255).round()
        return self.network(((images.float() - self.mean) / self.std).permute(0, 3, 1, 2))


def write_onnx(model: Pretrained, output: Path) -> str:
    """Write the file, and return what it takes and gives."""
    for module in ("onnx", "onnxscript", "onnxruntime"):
        runtime = import_extra(module, "onnx", "The format onnx")
    classifier = Classifier.of(model)
    network = nn.Sequential(classifier, nn.Softmax(1)) if classifier else model.network
    whole, gives = _FromPixels(model, network).eval(), "scores" if classifier else "features"
    # Other images than those that are traced, and another number of them.
    traced, tried = _examples(model, 5).split([2, 3])
    facts = input_description(model)
    if classifier:
        facts["classes"] = json.dumps(classifier.classes)
    with write_result(output, model.path) as file:
        try:
            content = _converted(whole, traced, gives, facts)
            session = runtime.InferenceSession(content, providers=["CPUExecutionProvider"])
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
        f"[n, {found.shape[1]}]. onnxruntime agrees with PyTorch to {error:.0e}"
    )


def _examples(model: Pretrained, count: int) -> Tensor:
    reading = model.reading
    channels = min(reading.raw_channels or reading.channels, reading.channels)
    levels = torch.randint(256, (count, *model.shape, channels), dtype=torch.uint8)
    if not reading.raw_channels:
        return levels
    black, white = torch.tensor(reading.ranges).T
    return black + levels / 255 * (white - black)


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
