"""An ONNX graph as the quantiser sees it: its layers, and the network that they form."""

from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import NodeProto, helper, numpy_helper

Batches = list[np.ndarray]  # one tensor's values, in each batch of images


@dataclass(eq=False)
class Layer:
    """A convolution or a matrix product with constant weights.

    Attributes:
        weight: `[outputs, inputs of a group, ...]`, however the node stores it.
        bias: `[outputs]`. It is None for a MatMul, which takes none.
    """

    node: NodeProto
    weight: np.ndarray
    bias: np.ndarray | None

    @property
    def input(self) -> str:
        return self.node.input[0]

    @property
    def output(self) -> str:
        """The tensor that it gives, by which a layer is known."""
        return self.node.output[0]

    @property
    def is_convolution(self) -> bool:
        return self.node.op_type == "Conv"

    @property
    def groups(self) -> int:
        return attribute(self.node, "group", 1)

    @property
    def is_transposed(self) -> bool:
        """Whether the node stores its weight as `[inputs, outputs]`."""
        return not self.is_convolution and not attribute(self.node, "transB", 0)

    def as_stored(self, weight: np.ndarray) -> np.ndarray:
        """Return an array that is laid out like `weight`, as the node takes it."""
        return np.ascontiguousarray(weight.T) if self.is_transposed else weight

    def parameters(self, weight: np.ndarray, bias: np.ndarray | None) -> dict[str, np.ndarray]:
        """Return the constants that give the node another weight and bias, by their names."""
        found = {f"{self.output}/w": self.as_stored(weight)}
        return found if bias is None else found | {f"{self.output}/b": bias}


class Graph:
    """The nodes and the constants of a model. Its arrays are shared, and never changed in place.

    Args:
        shell: The model without those, which has the inputs, outputs, versions and metadata.
        nodes: In the order in which they can run. Those that no output needs are dropped.

    Attributes:
        layers: By their outputs, in that order.
        network: The nodes from the first layers to the last. Preprocessing lies before them, and
            decoding after them.
        entries: The tensors that the network gets from the preprocessing.
        last: The layers from which no other follows.
    """

    def __init__(
        self, shell: onnx.ModelProto, nodes: Sequence[NodeProto], constants: Mapping[str, Any]
    ) -> None:
        self.shell, self.constants = shell, dict(constants)
        self.outputs = [each.name for each in shell.graph.output]
        self.nodes = needed_for(self.outputs, nodes)
        self.readers: dict[str, list[NodeProto]] = defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self.readers[name].append(node)
        self.layers = {each.output: each for each in map(self._as_layer, self.nodes) if each}
        self.network: list[NodeProto] = []
        inside: set[str] = set()
        for node in needed_for(self.layers, self.nodes):
            if node.output[0] in self.layers or inside.intersection(node.input):
                self.network.append(node)
                inside.update(node.output)
        read = (name for node in self.network for name in self.variables(node))
        self.entries = [name for name in dict.fromkeys(read) if name not in inside]
        feeding = needed_for([each.input for each in self.layers.values()], self.network)
        inner = {node.output[0] for node in feeding}
        self.last = [name for name in self.layers if name not in inner]

    @classmethod
    def parse(cls, content: bytes) -> "Graph":
        """Read an ONNX file. A weight that it computes from constants becomes a constant."""
        shell = onnx.load_from_string(content)
        constants = {each.name: numpy_helper.to_array(each) for each in shell.graph.initializer}
        nodes, fixed = [rewired(each, each.input, each.output) for each in shell.graph.node], []
        for field in ("initializer", "node", "value_info"):
            shell.graph.ClearField(field)
        known = {"", *constants}
        for node in nodes:
            if known.issuperset(node.input):
                known.update(node.output)
                fixed.append(node)
        graph = cls(shell, nodes, constants)
        products = (node for node in graph.nodes if node.op_type in ("Conv", "Gemm", "MatMul"))
        weights = {name for node in products for name in node.input[1:]}
        if computed := sorted(weights & known - {"", *constants}):
            values = graph.run(needed_for(computed, fixed), {}, computed)
            constants |= {name: each[0] for name, each in zip(computed, values, strict=True)}
        return cls(shell, [node for node in nodes if node.output[0] not in constants], constants)

    def content(self) -> bytes:
        """Return the ONNX file."""
        model = onnx.ModelProto()
        model.CopyFrom(self.shell)
        model.graph.node.extend(self.nodes)
        model.graph.initializer.extend(self._initializers(self.nodes))
        return model.SerializeToString()

    def variables(self, node: NodeProto) -> list[str]:
        """Return the inputs of a node that depend on the images."""
        return [name for name in node.input if name and name not in self.constants]

    def activated(self, tensor: str) -> str:
        """Return the output of the ReLU or Clip that alone reads `tensor`, or else `tensor`."""
        readers = self.readers[tensor]
        is_fused = len(readers) == 1 and readers[0].op_type in ("Relu", "Clip")
        return readers[0].output[0] if is_fused and tensor not in self.outputs else tensor

    def preprocessed(self, images: Batches) -> dict[str, Batches]:
        """Return the `entries` for batches of the file's own input."""
        given = {self.shell.graph.input[0].name: images}
        values = self.run(needed_for(self.entries, self.nodes), given, self.entries)
        return dict(zip(self.entries, values, strict=True))

    def run(
        self,
        nodes: Sequence[NodeProto],
        given: Mapping[str, Batches],
        wanted: Sequence[str],
        fuse: bool = True,
    ) -> list[Batches]:
        """Run some nodes, and return the `wanted` tensors. Without `fuse`, all run in float."""
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(v[0].dtype), None)
            for name, v in given.items()
        ]
        outputs = [onnx.ValueInfoProto(name=name) for name in wanted]
        part = helper.make_graph(nodes, "part", inputs, outputs, self._initializers(nodes, given))
        versions = {"ir_version": self.shell.ir_version, "opset_imports": self.shell.opset_import}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = torch.get_num_threads(), 3
        options.enable_cpu_mem_arena = False  # which the returned arrays would keep alive
        options.add_session_config_entry("session.disable_quant_qdq", str(int(not fuse)))
        content = helper.make_model(part, **versions).SerializeToString()
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        feeds = [dict(zip(given, each, strict=True)) for each in zip(*given.values(), strict=True)]
        found = [session.run(None, feed) for feed in feeds or [{}]]
        return [list(each) for each in zip(*found, strict=True)]

    def _initializers(
        self, nodes: Iterable[NodeProto], given: Collection[str] = ()
    ) -> list[onnx.TensorProto]:
        read = dict.fromkeys(name for node in nodes for name in _read_by(node) if name not in given)
        return [numpy_helper.from_array(self.constants[n], n) for n in read if n in self.constants]

    def _as_layer(self, node: NodeProto) -> Layer | None:
        dimensions = {"Conv": 4, "Gemm": 2, "MatMul": 2}.get(node.op_type)
        if not dimensions or self.variables(node) != node.input[:1]:
            return None
        weight, *bias = (self.constants[name] for name in node.input[1:] if name)
        usual = {"alpha": 1, "beta": 1, "transA": 0, "auto_pad": b"NOTSET"}
        is_usual = all(attribute(node, name, value) == value for name, value in usual.items())
        if not is_usual or weight.ndim != dimensions or weight.dtype != np.float32:
            return None
        layer = Layer(node, weight, None)
        layer.weight = weight.T if layer.is_transposed else weight
        if node.op_type != "MatMul":
            layer.bias = np.zeros(len(layer.weight), np.float32) + (bias[0].ravel() if bias else 0)
        return layer


class Walk:
    """Runs a network one node at a time on all images, and holds only what is still to be read.

    Attributes:
        values: The tensors that are held, by name.
    """

    def __init__(self, graph: Graph, entries: Mapping[str, Batches]) -> None:
        self.graph, self.values = graph, dict(entries)
        self._last_reader = {name: node.output[0] for node in graph.network for name in node.input}

    def step(self, node: NodeProto, instead: dict[str, Batches] | None = None) -> Batches:
        """Run the next node, with other values for the tensors in `instead`. Return its output."""
        held = ChainMap(instead or {}, self.values)
        given = {name: held[name] for name in node.input if name in held}
        wanted = list(filter(None, node.output))
        found = self.graph.run([node], given, wanted)
        self.values |= dict(zip(wanted, found, strict=True))
        for name in [*given, *wanted]:
            if self._last_reader.get(name, node.output[0]) == node.output[0]:
                self.values.pop(name, None)
        return found[0]


def attribute(node: NodeProto, name: str, default: Any) -> Any:
    """Return the value of one of a node's attributes."""
    values = (helper.get_attribute_value(each) for each in node.attribute if each.name == name)
    return next(values, default)


def rewired(node: NodeProto, inputs: Iterable[str], outputs: Iterable[str]) -> NodeProto:
    """Return a node of the same kind between other tensors."""
    copy = helper.make_node(node.op_type, list(inputs), list(outputs), node.name or None)
    copy.attribute.extend(node.attribute)
    return copy


def needed_for(
    tensors: Collection[str], nodes: Sequence[NodeProto], given: Collection[str] = ()
) -> list[NodeProto]:
    """Return those of `nodes` that compute `tensors` from the `given` ones and the input."""
    wanted, needed = set(tensors), []
    for node in reversed(nodes):
        if wanted.intersection(node.output).difference(given):
            wanted.update(_read_by(node))
            needed.append(node)
    return needed[::-1]


def _read_by(node: NodeProto) -> list[str]:
    """The branches of an If also read tensors from outside."""
    inner = (each for field in node.attribute for each in field.g.node)
    return [*filter(None, node.input), *(name for each in inner for name in _read_by(each))]
