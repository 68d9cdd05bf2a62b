"""From a float ONNX file and some images to int8 files, from the fastest to the safest."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from vissl_uota import console
from vissl_uota.export.int8.equalisation import equalised
from vissl_uota.export.int8.graph import Batches, Graph, Walk, rewired
from vissl_uota.export.int8.plan import Plan, integer_layers
from vissl_uota.export.int8.qdq import quantised, with_full_normalisation
from vissl_uota.export.int8.ranges import Levels, levels_of
from vissl_uota.export.int8.sensitivity import layer_noises
from vissl_uota.export.int8.speed import integers_save_time
from vissl_uota.export.int8.weights import (
    LARGEST_COMPUTED,
    Rounded,
    rounded_weights,
    stored_weights,
)

_EXACT_SHARE = 0.03  # of all weights. The smallest float layers keep theirs as they are.
_NOISE_LEFT = (0.5, 0.25, 0.1)  # as the layers that cause the most are kept in float
_FEWEST_LAYERS = 0.4  # With a smaller share in integers, converting costs what they save.


class Candidate(NamedTuple):
    """A quantised file, in which so many of all its `layers` compute in integers."""

    content: bytes
    integer_layers: int
    layers: int


class Quantiser:
    """Makes int8 files from a float one.

    Args:
        content: The float file.
        images: Batches of its input.
    """

    def __init__(self, content: bytes, images: Batches) -> None:
        self._plain, self._images = Graph.parse(content), images
        self._plain_entries = self._plain.preprocessed(images)

    def can_save_time(self) -> bool:
        """Tell whether the files of `faster` would be faster than the `safest`."""
        return integers_save_time(self._plain, self._plain_entries)

    def faster(self) -> Iterator[Candidate]:
        """Yield files that compute in integers, with more and more sensitive layers in float."""
        graph = equalised(self._plain, self._plain_entries)
        entries = graph.preprocessed(self._images)
        if not (count := len(possible := integer_layers(graph, entries))):
            return
        levels = levels_of(graph, entries, Plan(graph, possible).rounded)
        yield _candidate(graph, entries, levels, possible)
        noises = layer_noises(graph, entries, levels, possible)
        ranked = sorted(noises, key=noises.__getitem__)
        totals = np.cumsum([noises[name] for name in ranked])
        for share in _NOISE_LEFT:
            layers = Plan(graph, ranked[: (totals <= share * totals[-1]).sum()]).layers
            if _FEWEST_LAYERS * len(ranked) <= len(layers) < count:
                count = len(layers)
                yield _candidate(graph, entries, levels, layers)

    def safest(self) -> Candidate:
        """Return a file that only stores its weights as integers, and computes in float."""
        return _candidate(self._plain, self._plain_entries, {}, ())


def _candidate(
    graph: Graph,
    entries: Mapping[str, Batches],
    levels: Mapping[str, Levels],
    layers: Collection[str],
) -> Candidate:
    """Fit the layers in order, each to the inputs that the rounded ones before it give."""
    plan, weights = Plan(graph, layers), dict[str, Rounded]()
    exact, floats, ours = _smallest(graph, plan), Walk(graph, entries), Walk(graph, entries)
    with console.progress_bar() as bar:
        for node in bar.track(graph.network, description="Quantising"):
            targets = floats.step(node)
            read = {n: [*map(levels[n].rounded, ours.values[n])] for n in plan.rounded_inputs(node)}
            if (layer := graph.layers.get(name := node.output[0])) and name not in exact:
                inputs = read.get(layer.input) or ours.values[layer.input]
                if name in plan.layers:
                    weights[name] = rounded_weights(layer, inputs, targets, LARGEST_COMPUTED)
                else:
                    weights[name] = stored_weights(layer, inputs, targets)
                given = layer.parameters(weights[name].weight, weights[name].bias)
                read |= {key: [values] * len(inputs) for key, values in given.items()}
                ours.step(rewired(node, [layer.input, *given], node.output), read)
            else:
                ours.step(node, read)
    written, first = quantised(graph, plan, levels, weights), graph.network[0]
    if first.op_type == "Conv" and first.output[0] in plan.layers:
        shape = entries[first.input[0]][0].shape[1:]
        written = with_full_normalisation(written, first.input[0], shape)
    return Candidate(written.content(), len(plan.layers), len(graph.layers))


def _smallest(graph: Graph, plan: Plan) -> set[str]:
    sizes = {name: each.weight.size for name, each in graph.layers.items()}
    floats = sorted((name for name in sizes if name not in plan.layers), key=sizes.__getitem__)
    fits = np.cumsum([sizes[name] for name in floats]) <= _EXACT_SHARE * sum(sizes.values())
    return set(floats[: fits.sum()])
