"""Writing a quantised graph in ONNX's QuantizeLinear and DequantizeLinear operators."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper

from vissl_uota.export.int8.graph import Graph, Layer, rewired
from vissl_uota.export.int8.plan import Plan
from vissl_uota.export.int8.ranges import Levels
from vissl_uota.export.int8.weights import Rounded

_LARGEST_BIAS = 2**30  # which leaves room for the products in an int32


def quantised(
    graph: Graph, plan: Plan, levels: Mapping[str, Levels], weights: Mapping[str, Rounded]
) -> Graph:
    """Return the graph as planned. A layer that is not in `weights` keeps its float ones."""
    writer = _Writer(graph, levels)
    for node in graph.nodes:
        rounded, name = plan.rounded_inputs(node), node.output[0]
        inputs = [writer.rounded(each) if each in rounded else each for each in node.input]
        if name in weights and name in plan.layers:
            inputs[1:] = writer.computed(graph.layers[name], weights[name])
        elif name in weights:
            inputs[1:] = writer.stored(graph.layers[name], weights[name])
        writer.nodes.append(rewired(node, inputs, node.output))
    return Graph(graph.shell, writer.nodes, writer.constants)


def with_full_normalisation(graph: Graph, tensor: str, shape: tuple[int, ...]) -> Graph:
    """Expand the constants that normalise a network's input `tensor` to its fixed `shape`.

    For integer kernels, onnxruntime moves the channels to the last axis. It would then broadcast
    three values at a time, which can take a third of a mobile network's time. It expands the
    constants once, as it loads the file.
    """
    nodes, constants = list(graph.nodes), graph.constants | {"q/shape": np.array([1, *shape])}
    for place, node in reversed(list(enumerate(nodes))):
        is_affine = node.op_type in ("Sub", "Div", "Mul") and node.input[1] in constants
        if is_affine and node.output[0] == tensor:
            tensor, full = node.input[0], f"q/full{place}"
            expand = helper.make_node("Expand", [node.input[1], "q/shape"], [full])
            nodes[place : place + 1] = expand, rewired(node, [tensor, full], node.output)
    return Graph(graph.shell, nodes, constants)


class _Writer:
    """Adds nodes and constants. Their names are short, since a small file has thousands."""

    def __init__(self, graph: Graph, levels: Mapping[str, Levels]) -> None:
        self.nodes: list[NodeProto] = []
        self.constants, self._levels = dict(graph.constants), levels
        self._rounded: dict[str, str] = {}

    def rounded(self, tensor: str) -> str:
        """Return a tensor's copy that has been quantised and dequantised."""
        if tensor not in self._rounded:
            step, zero = self._levels[tensor]
            scale = self._constant(np.float32(step)), self._constant(np.uint8(zero))
            integers = self._node("QuantizeLinear", tensor, *scale)
            self._rounded[tensor] = self._node("DequantizeLinear", integers, *scale)
        return self._rounded[tensor]

    def computed(self, layer: Layer, weights: Rounded) -> list[str]:
        """Return the weight and any bias, for a layer that computes in integers."""
        integers, steps, bias, _ = weights
        zeros = self._constant(np.zeros(len(steps), np.int8))
        parts = self._constant(layer.as_stored(integers)), self._constant(steps), zeros
        weight = self._node("DequantizeLinear", *parts, axis=int(layer.is_transposed))
        if bias is None:
            return [weight]
        steps = steps * np.float32(self._levels[layer.input].step)
        whole = np.rint(bias / steps).clip(-_LARGEST_BIAS, _LARGEST_BIAS).astype(np.int32)
        bias_parts = self._constant(whole), self._constant(steps)
        return [weight, self._node("DequantizeLinear", *bias_parts, axis=0)]

    def stored(self, layer: Layer, weights: Rounded) -> list[str]:
        """Return the same for a layer that computes in float.

        onnxruntime folds a Cast and a Mul as it loads the file. It would run a DequantizeLinear
        for every image.
        """
        integers, steps, bias, input_steps = weights
        cast = self._node("Cast", self._constant(layer.as_stored(integers)), to=TensorProto.FLOAT)
        steps = layer.as_stored(steps.reshape(-1, *[1] * (integers.ndim - 1)))
        weight = self._node("Mul", cast, self._constant(steps))
        if input_steps is not None:
            weight = self._node("Mul", weight, self._constant(layer.as_stored(input_steps)))
        return [weight] if bias is None else [weight, self._constant(bias)]

    def _constant(self, values: Any) -> str:
        self.constants[name := f"q/c{len(self.constants)}"] = np.asarray(values)
        return name

    def _node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"q/{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name
