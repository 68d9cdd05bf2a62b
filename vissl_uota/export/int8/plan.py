"""Which nodes compute in integers, and so which tensors are rounded for which readers."""

from collections.abc import Collection, Mapping

from onnx import NodeProto

from vissl_uota.export.int8.graph import Batches, Graph, Layer, Walk, attribute


class Plan:
    """Follows from the layers that are to compute in integers.

    onnxruntime runs a node in integers only if all its inputs are dequantised just before it, and
    its output is quantised straight away. A MatMul alone may give floats.

    Attributes:
        layers: Those layers, and any convolution whose input and output they both round.
            onnxruntime would quantise its weights itself, coarsely and with all 8 bits.
        rounded: The tensors that are quantised.
    """

    def __init__(self, graph: Graph, layers: Collection[str]) -> None:
        self._graph, self.layers = graph, set(layers)
        self._pools = [node for node in graph.network if node.op_type == "MaxPool"]
        self._follow_layers()
        while between := {name for name in graph.layers if self._is_between(name)} - self.layers:
            self.layers |= between
            self._follow_layers()

    def rounded_inputs(self, node: NodeProto) -> list[str]:
        """Return the inputs that a node reads rounded. A float node has the others exact."""
        among = self.rounded if node.output[0] in self._nodes else self._born
        return [name for name in node.input if name in among]

    def _follow_layers(self) -> None:
        """Find the other nodes in integers, and the tensors that are born as integers."""
        graph, self._nodes = self._graph, set(self.layers)
        chosen = [graph.layers[name] for name in self.layers]
        self._born = {graph.activated(each.output) for each in chosen if each.is_convolution}
        self.rounded = self._born | {each.input for each in chosen}
        for node in graph.network:
            result = graph.activated(node.output[0])
            if node.op_type in ("Add", "MaxPool") and self.rounded >= {*node.input, result}:
                self._nodes.add(node.output[0])
                self._born.add(result)

    def _is_between(self, name: str) -> bool:
        """onnxruntime moves a rounding across a MaxPool, in either direction.

        It pools integers quickly only straight after an integer layer, so that one counts too.
        """
        graph, layer = self._graph, self._graph.layers[name]
        after, is_pooled = graph.activated(name), False
        follows_integers = layer.input in self._born
        for pool in self._pools:
            follows_integers |= pool.output[0] == layer.input and pool.input[0] in self._born
            if graph.readers[after] == [pool]:
                after, is_pooled = pool.output[0], True
        readers = {node.output[0] for node in graph.readers[after]}
        precedes_integers = after in self.rounded and readers <= self._nodes
        return layer.is_convolution and precedes_integers and (follows_integers or is_pooled)


def integer_layers(graph: Graph, entries: Mapping[str, Batches]) -> list[str]:
    """Return the layers that may compute in integers: the inner ones on maps or tokens."""
    walk, found = Walk(graph, {name: values[:1] for name, values in entries.items()}), []
    for node in graph.network:
        if walk.step(node)[0].ndim > 2 and node.output[0] in graph.layers:
            found.append(node.output[0])
    return [n for n in found if n not in graph.last and not _embeds_patches(graph, graph.layers[n])]


def _embeds_patches(graph: Graph, layer: Layer) -> bool:
    """With that layer of a ViT in integers, OpenVINO gives wrong values for a batch of any size."""
    side_by_side = attribute(layer.node, "strides", None) == list(layer.weight.shape[2:])
    return layer.input in graph.entries and side_by_side
