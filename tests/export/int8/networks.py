"""Small ONNX files that are built node by node, which takes no time."""

from collections import Counter

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

SIDE = 16


class Builder:
    def __init__(self):
        self.nodes, self.constants, self.rng = [], [], np.random.default_rng(0)

    def node(self, kind, *inputs, **attributes):
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"t{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, values):
        values = np.asarray(values)
        values = values.astype(np.float32) if values.dtype.kind == "f" else values
        self.constants.append(numpy_helper.from_array(values, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def pixels(self):
        levels = self.node("Cast", "images", to=TensorProto.FLOAT)
        planes = self.node("Transpose", levels, perm=[0, 3, 1, 2])
        return self.node("Sub", planes, [[[120.0]], [[128.0]], [[136.0]]])

    def conv(self, x, inputs, outputs, side=1, before=1.0, after=1.0, group=1, **attributes):
        """It expects channels of the sizes `before`, and gives channels of the sizes `after`."""
        weight = self.rng.normal(size=(outputs, inputs // group, side, side))
        weight *= np.sqrt(2 / weight[0].size) * np.reshape(after, (-1, 1, 1, 1))
        weight /= np.reshape(before, (-1, 1, 1, 1) if group > 1 else (1, -1, 1, 1))
        bias = self.rng.normal(0, 0.2, outputs) * after
        attributes = {"pads": [side // 2] * 4, "group": group} | attributes
        return self.node("Conv", x, weight, bias, **attributes)

    def file(self, output):
        self.nodes.append(helper.make_node("Identity", [output], ["features"]))
        images = helper.make_tensor_value_info("images", TensorProto.UINT8, ["n", SIDE, SIDE, 3])
        features = helper.make_tensor_value_info("features", TensorProto.FLOAT, ["n", "width"])
        graph = helper.make_graph(self.nodes, "small", [images], [features], self.constants)
        model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)])
        model.metadata_props.add(key="image_size", value=str(SIDE))
        return model.SerializeToString()


def mobile(spread=300.0, swish=False):
    """Seven layers, with a residual block whose channels differ in size by `spread`."""
    b, sizes = Builder(), np.geomspace(1, spread, 64)
    x = b.node("Relu", b.conv(b.pixels(), 3, 32, 3, before=64.0))
    x = b.node("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2])
    wide = b.node("Relu", b.conv(x, 32, 64, after=sizes))
    wide = b.conv(wide, 64, 64, 3, sizes, sizes[::-1], group=64, dilations=[2, 2], pads=[2] * 4)
    wide = b.node("Mul", wide, b.node("Sigmoid", wide)) if swish else b.node("Relu", wide)
    x = b.node("Add", x, b.conv(wide, 64, 32, before=sizes[::-1]))
    x = b.node("Relu", b.conv(x, 32, 96, 3, strides=[2, 2], pads=[0, 0, 1, 1]))
    x = b.node("Relu", b.conv(x, 96, 96, 3))
    pooled = b.node("Flatten", b.node("GlobalAveragePool", x))
    return b.file(b.node("Gemm", pooled, b.rng.normal(size=(16, 96)), np.ones(16), transB=1))


def with_silu(group):
    """Each value of its SiLU costs 9 multiplications if it is depthwise, and 576 if it is dense."""
    b = Builder()
    x = b.conv(b.conv(b.pixels(), 3, 64), 64, 64, 3, group=group)
    return b.file(b.node("Flatten", b.conv(b.node("Mul", x, b.node("Sigmoid", x)), 64, 1)))


def with_a_fragile_layer():
    """Ten layers. The fourth takes the small differences of the third's large outputs."""
    b = Builder()
    x = b.node("Relu", b.conv(b.pixels(), 3, 16, 3, before=64.0))
    x = b.node("Relu", b.conv(x, 16, 16, 3))
    x = b.node("Conv", x, np.eye(16)[..., None, None], np.full(16, 300.0))
    x = b.node("Conv", x, np.eye(16)[..., None, None], np.full(16, -300.0))
    for _ in range(5):
        x = b.node("Relu", b.conv(x, 16, 16, 3))
    return b.file(b.node("Flatten", b.conv(x, 16, 4)))


def with_tokens():
    """A patch embedding and three products, one of whose weights is computed from constants."""
    b = Builder()
    x = b.conv(b.pixels(), 3, 32, 4, before=64.0, strides=[4, 4], pads=[0] * 4)
    x = b.node("Transpose", b.node("Reshape", x, [0, 32, -1]), perm=[0, 2, 1])
    sizes = np.geomspace(1, 100, 32)
    weight = b.node("Transpose", b.rng.normal(size=(48, 32)) / sizes / 6)
    x = b.node("Tanh", b.node("MatMul", b.node("Mul", x, sizes), weight))
    x = b.node("Tanh", b.node("MatMul", x, b.rng.normal(size=(48, 24)) / 7))
    return b.file(b.node("Flatten", b.node("MatMul", x, b.rng.normal(size=(24, 4)))))


def saturating():
    """Bright inputs meet weights that are all the largest, which is the worst case for 16 bits."""
    b = Builder()
    x = b.node("Transpose", b.node("Cast", "images", to=TensorProto.FLOAT), perm=[0, 3, 1, 2])
    x = b.node("Conv", x, np.ones((32, 3, 1, 1)), np.zeros(32))
    x = b.node("Conv", x, np.ones((32, 32, 3, 3)), np.zeros(32))
    return b.file(b.node("Flatten", b.node("Conv", x, np.ones((1, 32, 1, 1)))))


def images(seed, count=64):
    """Blocks of four pixels, with a colour cast for each image."""
    rng = np.random.default_rng(seed)
    blocks = rng.normal(rng.uniform(40, 215, (count, 1, 1, 3)), 30, (count, 4, 4, 3))
    return blocks.repeat(4, 1).repeat(4, 2).clip(0, 255).astype(np.uint8)


def outputs(content, batch):
    return onnxruntime.InferenceSession(content).run(None, {"images": batch})[0]


def error(content, original):
    """On new images, as a share of how much the outputs differ from image to image."""
    found, expected = (outputs(each, images(99)) for each in (content, original))
    return np.linalg.norm(found - expected) / np.linalg.norm(expected - expected.mean(0))


def kernels(content, folder):
    """How many nodes of each kind onnxruntime runs, once it has optimised the file."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(folder / "optimised.onnx")
    onnxruntime.InferenceSession(content, options)
    return Counter(node.op_type for node in onnx.load(folder / "optimised.onnx").graph.node)
