import platform
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch
import torch.nn.functional as F
from onnx import helper, numpy_helper

from tests.export.int8 import networks
from tests.export.int8.networks import error, images, kernels, mobile, outputs
from tests.support import unavailable
from vissl_uota.export.int8 import quantiser
from vissl_uota.export.int8.equalisation import equalised
from vissl_uota.export.int8.graph import Graph, Layer
from vissl_uota.export.int8.plan import Plan, integer_layers
from vissl_uota.export.int8.quantiser import Quantiser
from vissl_uota.export.int8.ranges import Levels, best_levels, levels_of
from vissl_uota.export.int8.weights import rounded_weights

CALIBRATION = np.split(images(0), 4)


def fastest(content):
    return next(Quantiser(content, CALIBRATION).faster())


def integers_in(content):
    arrays = map(numpy_helper.to_array, onnx.load_from_string(content).graph.initializer)
    return [each.astype(int) for each in arrays if each.dtype == np.int8]


@pytest.mark.parametrize("content", [mobile(), mobile(swish=True), networks.with_tokens()], ids=len)
def test_equalising_changes_no_output(content):
    graph = Graph.parse(content)
    rescaled = equalised(graph, graph.preprocessed(CALIBRATION))
    pairs = zip(graph.layers.values(), rescaled.layers.values(), strict=True)
    assert any(np.ptp(np.log10(ours.weight / theirs.weight)) > 1 for theirs, ours in pairs)
    assert error(rescaled.content(), content) < 1e-4


def test_channels_of_unlike_sizes_survive_only_by_equalising(monkeypatch):
    assert error(fastest(mobile()).content, mobile()) < 0.03
    monkeypatch.setattr(quantiser, "equalised", lambda graph, _: graph)
    assert error(fastest(mobile()).content, mobile()) > 0.1


def test_the_file_is_standard_small_and_like_the_float_one_outside():
    made = Quantiser(mobile(), CALIBRATION)
    original = onnx.load_from_string(mobile())
    for candidate in (next(made.faster()), made.safest()):
        model = onnx.load_from_string(candidate.content)
        onnx.checker.check_model(model, full_check=True)
        assert {node.domain for node in model.graph.node} == {""}
        assert (model.graph.input, model.graph.output) == (
            original.graph.input,
            original.graph.output,
        )
        for field in ("ir_version", "opset_import", "metadata_props"):
            assert getattr(model, field) == getattr(original, field)
        assert len(candidate.content) < len(mobile()) / 3


def test_onnxruntime_runs_all_but_the_last_layer_in_integers(tmp_path):
    candidate = fastest(mobile(spread=1))
    found = kernels(candidate.content, tmp_path)
    assert (candidate.integer_layers, candidate.layers) == (6, 7)
    assert (found["QLinearConv"], found["QLinearAdd"], found["QuantizeLinear"]) == (6, 1, 1)
    graph = onnx.load(tmp_path / "optimised.onnx").graph
    (mean,) = (node.input[1] for node in graph.node if node.op_type == "Sub")
    assert [np.prod(each.dims) for each in graph.initializer if each.name == mean] == [3 * 16 * 16]


def test_stored_weights_are_made_float_once_as_the_file_loads(tmp_path):
    candidate = Quantiser(mobile(), CALIBRATION).safest()
    assert candidate.integer_layers == 0 and error(candidate.content, mobile()) < 0.01
    assert sum(each.size for each in integers_in(candidate.content)) > 100_000
    assert kernels(candidate.content, tmp_path) == kernels(mobile(), tmp_path)


def test_a_transformers_products_run_in_integers(tmp_path):
    candidate = fastest(networks.with_tokens())
    found = kernels(candidate.content, tmp_path)
    assert (found["MatMulIntegerToFloat"], found["QLinearConv"]) == (2, 0)  # not the patches' layer
    assert error(candidate.content, networks.with_tokens()) < 0.06


def test_integers_save_no_time_where_light_layers_lie_between_silus():
    contents = networks.with_silu(group=64), networks.with_silu(group=1), mobile()
    assert [Quantiser(each, CALIBRATION).can_save_time() for each in contents] == [
        False,
        True,
        True,
    ]


def test_the_fragile_layers_are_kept_in_float():
    content = networks.with_a_fragile_layer()
    first, *_, last = Quantiser(content, CALIBRATION).faster()
    assert first.integer_layers == 9 and error(first.content, content) > 0.2
    assert last.integer_layers >= 4 and error(last.content, content) < 0.05


@pytest.mark.parametrize("left_out", range(6))
def test_onnxruntime_quantises_no_float_layer_by_itself(left_out, tmp_path):
    graph = Graph.parse(mobile())
    entries = graph.preprocessed(CALIBRATION[:1])
    layers = integer_layers(graph, entries)
    levels = levels_of(graph, entries, Plan(graph, layers).rounded)
    del layers[left_out]
    candidate = quantiser._candidate(graph, entries, levels, layers)
    assert kernels(candidate.content, tmp_path)["QLinearConv"] == candidate.integer_layers


@pytest.mark.parametrize("groups", [1, 4, 8])
def test_weights_are_rounded_better_than_each_to_its_nearest(groups):
    torch.manual_seed(0)
    weight, bias = torch.randn(8, 8 // groups, 3, 3), torch.randn(8)
    weight[0] = 0  # a dead filter
    shape = {"strides": [2, 1], "dilations": [1, 2], "pads": [0, 1, 2, 3], "group": groups}
    layer = Layer(helper.make_node("Conv", "xwb", "y", **shape), weight.numpy(), bias.numpy())

    def convolved(x, weight, bias):
        return F.conv2d(F.pad(x, (1, 3, 0, 2)), weight, bias, (2, 1), 0, (1, 2), groups)

    seen, new = (F.interpolate(torch.randn(32, 8, 4, 4), 32, mode="bilinear") + 1 for _ in "ab")
    ours = rounded_weights(layer, [seen.numpy()], [convolved(seen, weight, bias).numpy()], 7)
    steps = weight.abs().amax((1, 2, 3), keepdim=True).clamp_min(1e-9) / 7
    expected = convolved(new, weight, bias)
    nearest = convolved(new, (weight / steps).round() * steps, bias) - expected
    found = convolved(new, torch.tensor(ours.weight), torch.tensor(ours.bias)) - expected
    assert np.abs(ours.integers).max() == 7
    assert found.norm() < 0.8 * nearest.norm()
    assert np.abs(ours.bias / ours.steps / (seen.abs().max().item() / 255)).max() < 2**30


def test_levels_clip_a_tail_as_a_search_by_brute_force_does():
    values = np.random.default_rng(0).laplace(size=200_000).astype(np.float32) ** 3

    def loss(levels):
        integers = np.clip(np.rint(values / levels.step) + levels.zero, 0, 255)
        assert np.allclose((integers - levels.zero) * levels.step, levels.rounded(values))
        return np.mean(((integers - levels.zero) * levels.step - values) ** 2)

    shares = np.linspace(0.5, 1, 6)
    tried = [Levels.between(a * values.min(), b * values.max()) for a in shares for b in shares]
    assert loss(best_levels([values])) < 1.25 * min(map(loss, tried))
    assert best_levels([np.abs(values)]).zero == 0 and best_levels([0 * values]).step > 0


@pytest.mark.parametrize(
    "content", [mobile(), networks.with_tokens(), networks.saturating()], ids=len
)
def test_no_two_products_can_overflow_16_bits(content):
    model = onnx.load_from_string(fastest(content).content)
    dequantised = {node.input[0] for node in model.graph.node if node.op_type == "DequantizeLinear"}
    arrays = (numpy_helper.to_array(c) for c in model.graph.initializer if c.name in dequantised)
    largest = max(np.abs(each.astype(int)).max() for each in arrays if each.dtype == np.int8)
    assert 2**15 * 0.95 < 2 * 255 * largest < 2**15


@pytest.mark.slow
def test_it_is_right_on_a_processor_without_vnni_where_8_bits_are_not(tmp_path, monkeypatch):
    if platform.machine() != "x86_64":
        pytest.skip("only x86 processors add products in 16 bits")
    if not shutil.which("qemu-x86_64"):
        unavailable("needs qemu-x86_64, from the package qemu-user")
    content = networks.saturating()
    (tmp_path / "ours.onnx").write_bytes(fastest(content).content)
    monkeypatch.setattr(quantiser, "LARGEST_COMPUTED", 127)
    (tmp_path / "control.onnx").write_bytes(fastest(content).content)
    np.save(tmp_path / "images.npy", images(99))
    script = (
        "import numpy as np, onnxruntime as ort\n"
        "for name in 'ours', 'control':\n"
        "    session = ort.InferenceSession(name + '.onnx')\n"
        "    np.save(name, session.run(None, {'images': np.load('images.npy')})[0])"
    )
    command = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", script]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    expected = outputs(content, images(99))
    ours, control = (np.load(tmp_path / f"{name}.npy") - expected for name in ("ours", "control"))
    assert ours.std() < 0.03 * expected.std() and control.std() > 0.3 * expected.std()
