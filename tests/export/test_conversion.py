"""What is in an ONNX file, and how it is checked."""

import numpy as np
import pytest
import timm
import torch
import torch.nn.functional as F
from PIL import Image
from torch import nn

from tests.generated_models import write_model
from tests.support import relative_error
from tests.tasks.detection.rectangles import write_detector
from vissl_uota import UotaError
from vissl_uota.data.finding import find_images
from vissl_uota.export import onnx_boxes
from vissl_uota.export.onnx import convert
from vissl_uota.export.onnx_tracing import traced
from vissl_uota.models.loading import open_model

onnx, onnxruntime = map(pytest.importorskip, ["onnx", "onnxruntime"])


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, images):
        return (self.function(images),)


def converted(function):
    """Return the model, having compared it with PyTorch on another number of maps."""
    torch.manual_seed(0)
    maps, axes = torch.randn(3, 4, 23, 10), {"images": {0: "n"}, "outputs": {0: "n"}}
    content, opset = traced(Function(function), maps[:2], axes, {})
    (found,) = onnxruntime.InferenceSession(content).run(None, {"images": maps.numpy()})
    assert relative_error(found, function(maps)) < 1e-4
    onnx.checker.check_model(model := onnx.load_from_string(content))
    assert [(each.domain, each.version) for each in model.opset_import] == [("", opset)]
    return model


def operators(model):
    return {node.op_type for node in model.graph.node}


def axes_of(value):
    return [each.dim_param or each.dim_value for each in value.type.tensor_type.shape.dim]


@pytest.fixture(scope="module")
def backbone(made_once):
    return made_once("backbone_to_convert", lambda folder: write_model(folder, 0))


@pytest.fixture
def white(tmp_path):
    (tmp_path / "white").mkdir()
    for number in range(3):
        Image.new("RGB", (50 + number, 40), "white").save(tmp_path / f"white/{number}.png")
    return find_images(tmp_path / "white")


def test_a_resnet_is_a_few_old_operators(backbone):
    content, about, _ = convert(open_model(backbone))
    model = onnx.load_from_string(content)
    assert (model.ir_version, model.opset_import[0].version) == (7, 13) and "opset 13" in about
    layers = {"Conv", "Relu", "Add", "MaxPool", "AveragePool", "GlobalAveragePool", "Flatten"}
    assert operators(model) == {"Cast", "Transpose", "Sub", "Div", *layers}
    assert axes_of(model.graph.input[0]) == ["n", 24, 24, 3]
    assert axes_of(model.graph.output[0]) == ["n", 32]


SEEN = torch.ones(23, 23).tril().bool()
FUNCTIONS = {
    "attention": lambda x: F.scaled_dot_product_attention(x, 2 * x, x.sin()),
    "masked attention": lambda x: F.scaled_dot_product_attention(x, x, x, SEEN, scale=0.1),
    "biased attention": lambda x: F.scaled_dot_product_attention(x, x, x, attn_mask=SEEN.float()),
    "bilinear": lambda x: F.interpolate(x, (45, 20), mode="bilinear"),
    "corners": lambda x: F.interpolate(x, (7, 31), mode="bilinear", align_corners=True),
    "antialiased": lambda x: F.interpolate(x, (9, 14), mode="bicubic", antialias=True),
    "uneven pooling": lambda x: F.adaptive_avg_pool2d(x, (5, 3)),
    "fold": lambda x: F.fold(x.flatten(2), (46, 20), 2, stride=2),
    "rms norm": lambda x: F.rms_norm(x, (10,), torch.arange(10.0), 0.5),
    "no padding": lambda x: F.pad(x, (0, -x.shape[3] % 5))[:, :4].relu(),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_that_the_exporter_lacks_or_gets_wrong(name):
    model = converted(FUNCTIONS[name])
    assert model.opset_import[0].version == 13
    if plain := {"bilinear": {"Resize"}, "no padding": {"Relu"}}.get(name):
        assert operators(model) == plain


def test_a_rotary_embedding():
    small = {"in_chans": 4, "depth": 1, "embed_dim": 24, "patch_size": 4, "img_size": 16}
    any_size = {"dynamic_img_size": True, "dynamic_img_pad": True}
    model = converted(timm.create_model("eva02_tiny_patch14_224", **small, **any_size).eval())
    assert "Pad" in operators(model) and "Sin" not in operators(model)  # which is a constant


def test_a_later_operator_gets_a_later_opset(capfd):
    model = converted(lambda x: F.grid_sample(x, x[:, :, :, :2].tanh(), align_corners=False))
    assert (model.ir_version, model.opset_import[0].version) == (8, 17)
    assert capfd.readouterr() == ("", "")


def test_a_fault_that_noise_does_not_show_is_found_on_real_images(backbone, white):
    model = open_model(backbone)
    assert "3 of the images" in convert(model, images=white).about
    # A trace keeps the branch that its example has taken.
    model.network.register_forward_pre_hook(lambda _, x: -x[0] if x[0].mean() > 1 else x[0])
    convert(model)
    with pytest.raises(UotaError, match="is off by"):
        convert(model, images=white)


def test_a_detector_that_loses_boxes_is_refused_on_real_images(backbone, tmp_path, monkeypatch):
    model = open_model(write_detector(backbone, tmp_path / "model.safetensors"))
    pixels = np.random.default_rng(0).integers(256, size=(40, 50, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(tmp_path / "image.png")
    images, usual = find_images(tmp_path / "image.png"), onnx_boxes.surviving_scores
    assert "1 of the images" in convert(model, images=images).about

    def only_the_best(graph, boxes, scores):
        best = graph.op("ReduceMax", scores, axes_i=[2])
        kept = graph.op("Cast", graph.op("Equal", scores, best), to_i=onnx.TensorProto.FLOAT)
        return usual(graph, boxes, graph.op("Mul", scores, kept))

    monkeypatch.setattr(onnx_boxes, "surviving_scores", only_the_best)
    with pytest.raises(UotaError, match="is off by"):
        convert(model, images=images)
