"""How much each layer's rounded activations disturb what the network gives."""

from collections.abc import Mapping, Sequence

import numpy as np

from vissl_uota import console
from vissl_uota.export.int8.graph import Batches, Graph, needed_for
from vissl_uota.export.int8.plan import Plan
from vissl_uota.export.int8.qdq import quantised
from vissl_uota.export.int8.ranges import Levels

_SHARE_OF_IMAGES = 1 / 8


def layer_noises(
    graph: Graph,
    entries: Mapping[str, Batches],
    levels: Mapping[str, Levels],
    layers: Sequence[str],
) -> dict[str, float]:
    """Return the noise in the last layers' outputs, when one of `layers` alone is in integers.

    It is a share of each output's own variance. A constant error does not count, since the biases
    take it up.
    """
    few = {name: each[: 1 + int(len(each) * _SHARE_OF_IMAGES)] for name, each in entries.items()}

    def outputs(integer: list[str]) -> list[np.ndarray]:
        noisy = quantised(graph, Plan(graph, integer), levels, {})
        found = noisy.run(needed_for(graph.last, noisy.nodes, few), few, graph.last, fuse=False)
        axes = (1 if graph.layers[name].is_convolution else -1 for name in graph.last)
        return [_by_channel(each, axis) for each, axis in zip(found, axes, strict=True)]

    expected, noises = outputs([]), {}
    with console.progress_bar() as bar:
        for name in bar.track(layers, description="Finding the sensitive layers"):
            pairs = zip(outputs([name]), expected, strict=True)
            noises[name] = sum(_variance(a - b) / (_variance(b) + 1e-30) for a, b in pairs)
    return noises


def _by_channel(values: Batches, axis: int) -> np.ndarray:
    return np.hstack([np.moveaxis(each, axis, 0).reshape(each.shape[axis], -1) for each in values])


def _variance(by_channel: np.ndarray) -> float:
    return float(by_channel.var(1).sum())
