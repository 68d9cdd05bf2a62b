"""Whether computing in integers can make a network faster, judged by its graph and not by a clock.

Hard-swish and SiLU run in float, so each of their values is converted there and back.
"""

from collections.abc import Mapping

from vissl_uota.export.int8.graph import Batches, Graph, Walk

_GATES = ("Sigmoid", "HardSigmoid", "HardSwish")
# Multiplications in the layers for each such value. On x86, MobileNetV3 and EfficientNet have 60
# to 150 and get slower. A ResNet-18 with SiLU has 800, and gets over twice as fast.
_BREAK_EVEN = 200


def integers_save_time(graph: Graph, entries: Mapping[str, Batches]) -> bool:
    """Tell whether the layers do enough work to pay for the conversions between them."""
    walk = Walk(graph, {name: values[:1] for name, values in entries.items()})
    multiplications = gated = 0
    for node in graph.network:
        count = walk.step(node)[0].size
        if layer := graph.layers.get(node.output[0]):
            multiplications += count * layer.weight[0].size
        elif node.op_type in _GATES:
            gated += count
    return multiplications >= _BREAK_EVEN * gated
