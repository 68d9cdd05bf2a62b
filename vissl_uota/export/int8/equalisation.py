"""Cross-layer equalisation: rescaling channels, so that one range suits all of a tensor's.

Integer kernels take one scale for a whole tensor. In a mobile network, its channels can differ a
hundredfold in size, and the small ones would round to nothing. So the layer that makes a channel
divides it by a factor, and the layers that read it multiply their weights by the same. The network
computes what it did.
"""

from collections.abc import Mapping

import numpy as np
from onnx import NodeProto, helper

from vissl_uota.export.int8.graph import Batches, Graph, Layer, Walk, rewired

# Scaling a channel before one of these is the same as scaling it afterwards.
_COMMUTING = ("Relu", "Add", "MaxPool", "AveragePool", "GlobalAveragePool", "Resize")
_STRENGTH = 0.8  # at 1, all of the channels' spread would move into the next layer's weights
_FLOOR = 0.25  # of the median. A channel that these images hardly excite may be larger in others.
_MOST_WASTE = 1.5  # how much coarser a tensor may get by sharing its factors with others
_LEAST_WASTE = 1.2  # below which a tensor is left as it is

Arrays = Mapping[str, np.ndarray]


def equalised(graph: Graph, entries: Mapping[str, Batches]) -> Graph:
    """Return a graph with the same outputs, whose channels are of like size on these images."""
    sizes = _channel_sizes(graph, entries)
    factors: dict[str, np.ndarray] = {}
    for group in _groups(graph, sizes):
        size = _joint_size(graph, group, sizes)
        readers = [each for each in graph.layers.values() if each.input in group]
        is_free = all(each.weight.shape[1] == 1 for each in readers)  # depthwise
        if _waste(size, np.ones_like(size)) > _LEAST_WASTE:
            factors |= dict.fromkeys(group, size ** np.float32(1 if is_free else _STRENGTH))
    return _Rescaler(graph, factors, sizes).graph()


def _channel_sizes(graph: Graph, entries: Mapping[str, Batches]) -> Arrays:
    """Return each channel's magnitude as a share of the largest, where it could be rescaled."""
    walk, sizes = Walk(graph, entries), {}
    for node in graph.network:
        layer = graph.layers.get(output := node.output[0])
        if layer and layer.input not in sizes:
            sizes[layer.input] = _size(walk.values[layer.input], layer.is_convolution)
        values = walk.step(node)
        if node.op_type in ("Conv", *_COMMUTING) and values[0].ndim == 4:
            sizes[output] = _size(values, True)
    return sizes


def _size(values: Batches, are_maps: bool) -> np.ndarray:
    """The result broadcasts against the values."""
    others = (0, 2, 3) if are_maps else tuple(range(values[0].ndim - 1))
    size = np.max([np.maximum(each.max(others), -each.min(others)) for each in values], 0)
    size = np.maximum(size, _FLOOR * np.median(size[size > 0]) if size.any() else 1)
    return (size / size.max()).astype(np.float32).reshape((-1, 1, 1) if are_maps else -1)


def _groups(graph: Graph, sizes: Arrays) -> list[list[str]]:
    """Return the sets of tensors that share their factors, such as a residual stream."""
    group_of: dict[str, list[str]] = {}
    for node in graph.network:
        output, inputs = node.output[0], graph.variables(node)
        if output in graph.last:
            continue
        if layer := graph.layers.get(output):
            group_of.setdefault(layer.input, [layer.input])
            is_clipped = any(each.op_type == "Clip" for each in graph.readers[output])
            if layer.is_convolution and not is_clipped:
                group_of[output] = [output]
        elif _commutes(graph, node, sizes) and all(name in group_of for name in inputs):
            joined = [output]
            for group in (group_of[name] for name in inputs):
                own, others = sizes[graph.activated(output)], _joint_size(graph, group, sizes)
                shared = np.maximum(own, others)
                is_bound = node.op_type == "Add" and _read_by_layers(graph, group)
                if not is_bound or max(_waste(own, shared), _waste(others, shared)) < _MOST_WASTE:
                    joined += [name for name in group if name not in joined]
            group_of |= dict.fromkeys(joined, joined)
    return list({each[0]: each for each in group_of.values()}.values())


def _commutes(graph: Graph, node: NodeProto, sizes: Arrays) -> bool:
    tensors = [*graph.variables(node), node.output[0]]
    if node.op_type not in _COMMUTING or len(tensors) != (3 if node.op_type == "Add" else 2):
        return False
    return sizes.keys() >= set(tensors) and len({sizes[name].shape for name in tensors}) == 1


def _read_by_layers(graph: Graph, group: list[str]) -> list[str]:
    return [each.input for each in graph.layers.values() if each.input in group]


def _joint_size(graph: Graph, group: list[str], sizes: Arrays) -> np.ndarray:
    """A residual branch does not count, since its small channels matter little in the sum."""
    tensors = _read_by_layers(graph, group) or [graph.activated(name) for name in group]
    return np.max([sizes[name] for name in tensors if name in group] or [sizes[group[0]]], 0)


def _waste(own: np.ndarray, shared: np.ndarray) -> float:
    """Return how much coarser the channels' steps are with the `shared` sizes than their own."""
    return float(np.sqrt(np.mean((shared / own) ** 2)))


class _Rescaler:
    """A rescaled tensor gets a new name. A Mul converts it for a node that needs other factors."""

    def __init__(self, graph: Graph, factors: Arrays, sizes: Arrays) -> None:
        self._graph, self._factors, self._sizes = graph, factors, sizes
        self._nodes: list[NodeProto] = []
        self._constants = dict(graph.constants)
        self._made_scaled: set[str] = set()
        self._converted: dict[tuple[str, int], str] = {}

    def graph(self) -> Graph:
        """Return the new graph. The Muls that nothing reads are dropped from it."""
        for node in self._graph.nodes:
            output, inputs = node.output[0], list(node.input)
            after = self._factors.get(output)
            if layer := self._graph.layers.get(output):
                before = self._factors.get(layer.input)
                after = after if layer.is_convolution else None
                inputs[0] = self._scaled(layer.input, before)
                inputs[1:] = self._parameters(layer, before, after)
            elif after is not None and _commutes(self._graph, node, self._sizes):
                for place in range(len(self._graph.variables(node))):
                    inputs[place] = self._scaled(inputs[place], after)
            else:
                after = None
            if after is None:
                self._nodes.append(rewired(node, inputs, node.output))
            else:
                self._nodes.append(rewired(node, inputs, [f"{output}/e"]))
                self._multiply(f"{output}/e", after, output)
                self._made_scaled.add(output)
        return Graph(self._graph.shell, self._nodes, self._constants)

    def _scaled(self, tensor: str, factors: np.ndarray | None) -> str:
        """Return the name of `tensor` divided by `factors`."""
        if factors is None:
            return tensor
        source, own = tensor, np.ones_like(factors)
        if tensor in self._made_scaled:
            source, own = f"{tensor}/e", self._factors[tensor]
        if own is factors:
            return source
        if (key := (tensor, id(factors))) not in self._converted:
            self._converted[key] = f"{tensor}/e{len(self._converted)}"
            self._multiply(source, own / factors, self._converted[key])
        return self._converted[key]

    def _multiply(self, source: str, by: np.ndarray, target: str) -> None:
        self._constants[f"{target}/f"] = by
        self._nodes.append(helper.make_node("Mul", [source, f"{target}/f"], [target]))

    def _parameters(
        self, layer: Layer, before: np.ndarray | None, after: np.ndarray | None
    ) -> list[str]:
        """Name the weight and any bias of a layer whose input and output are divided by these."""
        shape, groups, bias = layer.weight.shape, layer.groups, layer.bias
        weight = layer.weight.reshape(groups, shape[0] // groups, shape[1], -1)
        if before is not None:
            weight = weight * before.reshape(groups, 1, -1, 1)
        if after is not None and bias is not None:
            weight, bias = weight / after.reshape(groups, -1, 1, 1), bias / after.ravel()
        found = layer.parameters(weight.reshape(shape), bias)
        self._constants |= found
        return list(found)
