"""Rounding a layer's weights so that its outputs change least.

As in GPTQ (Frantar et al., 2022), the weights are rounded one input at a time, and those that are
still free make up for the error. The layer is fitted to the float network's outputs from the
quantised network's inputs, so it also makes up for some of the earlier layers' errors.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor

from vissl_uota.export.int8.graph import Batches, Layer, attribute

# Without VNNI, x86 kernels add two products of a uint8 and a weight in 16 bits, which saturate.
# 2 * 255 * 63 fits. Weights that are only stored as integers can have all 8 bits.
LARGEST_COMPUTED, LARGEST_STORED = 63, 127
_SAMPLES = 8192  # places in the maps that a layer is fitted on
_LEAST_STEP = 1e-6
_BLOCK = 576  # inputs whose correlations are used together
_RIDGE, _RIDGE_FOR_FEW = 0.01, 3.0  # of the inputs' variance, and more by inputs over samples


class Rounded(NamedTuple):
    """A layer's parameters.

    Attributes:
        integers: int8, laid out like `Layer.weight`.
        steps: `[outputs]`, what each output's integers are multiplied by.
        input_steps: `[1, inputs, 1, ...]`, a second factor, if the layer computes in float.
    """

    integers: np.ndarray
    steps: np.ndarray
    bias: np.ndarray | None
    input_steps: np.ndarray | None = None

    @property
    def weight(self) -> np.ndarray:
        """The float weight that it stands for."""
        weight = (self.integers.T * self.steps).T
        return weight if self.input_steps is None else weight * self.input_steps


def stored_weights(layer: Layer, inputs: Batches, targets: Batches) -> Rounded:
    """Round the weights of a layer that computes in float, where each input can have its step."""
    if layer.groups > 1:
        return rounded_weights(layer, inputs, targets, LARGEST_STORED)
    sizes, kernel = np.abs(layer.weight), tuple(range(2, layer.weight.ndim))
    sizes /= sizes.max((1, *kernel), keepdims=True).clip(1e-30)
    steps = sizes.max((0, *kernel), keepdims=True).clip(1e-4)
    even = replace(layer, weight=layer.weight / steps)
    found = rounded_weights(even, [each * steps for each in inputs], targets, LARGEST_STORED)
    return found._replace(input_steps=steps)


def rounded_weights(layer: Layer, inputs: Batches, targets: Batches, largest: int) -> Rounded:
    """Return integers up to `largest`, with which the layer best gives `targets` from `inputs`."""
    x, y = _samples(layer, inputs, targets)
    weight = torch.tensor(layer.weight).reshape(layer.groups, y.shape[2], -1).mT.contiguous()
    # A dead filter gives only its bias, which must fit an int32 in multiples of its step.
    least = _LEAST_STEP * y.abs().amax(1, keepdim=True) / x.abs().max().clamp_min(1e-6)
    steps = (weight.abs().amax(1, keepdim=True) / largest).maximum(least).clamp_min(1e-12)
    if layer.bias is None:  # a transformer's, which is more accurate if it only makes up for itself
        y = x @ weight
    x_mean, y_mean = (each.mean(1, keepdim=True) * (layer.bias is not None) for each in (x, y))
    x -= x_mean
    missing, integers = y - y_mean - x @ weight, torch.empty_like(weight)
    for first in range(0, x.shape[2], _BLOCK):
        block = slice(first, first + _BLOCK)
        read, exact = x[..., block], weight[:, block]
        integers[:, block] = _rounded_block(read, missing / steps, exact / steps, largest)
        missing -= read @ (integers[:, block] * steps - exact)
    bias = (y_mean - x_mean @ (integers * steps)).flatten().numpy()
    found = integers.mT.reshape(layer.weight.shape).to(torch.int8).numpy()
    return Rounded(found, steps.flatten().numpy(), None if layer.bias is None else bias)


def _rounded_block(x: Tensor, missing: Tensor, weight: Tensor, largest: int) -> Tensor:
    """Return integers near `weight` `[groups, inputs, outputs]` that add `missing` to its outputs.

    The ridge keeps them near. It is stronger where the samples are few for so many inputs.
    """
    _, samples, inputs = x.shape
    moments = (x.mT @ x).double()
    diagonal = moments.diagonal(dim1=1, dim2=2)
    ridge = _RIDGE + _RIDGE_FOR_FEW * inputs / samples
    diagonal += ridge * diagonal.mean(1, keepdim=True) + 1e-12
    factor = torch.linalg.cholesky(moments)
    ideal = (weight + torch.cholesky_solve((x.mT @ missing).double(), factor)).float().numpy()
    # With moments = L L', the loss is |L' error|². Its term i has only the errors from input i on.
    shares = (factor / factor.diagonal(dim1=1, dim2=2)[:, None]).mT.float().contiguous().numpy()
    integers, errors = np.empty_like(ideal), np.zeros_like(ideal)
    for i in reversed(range(inputs)):
        wanted = ideal[:, i] + (shares[:, i : i + 1, i + 1 :] @ errors[:, i + 1 :])[:, 0]
        integers[:, i] = np.rint(wanted).clip(-largest, largest)
        errors[:, i] = ideal[:, i] - integers[:, i]
    return torch.from_numpy(integers)


def _samples(layer: Layer, inputs: Batches, targets: Batches) -> tuple[Tensor, Tensor]:
    """Return what the layer reads and gives at random places, each `[groups, places, values]`."""
    random, read, given = np.random.default_rng(0), [], []
    share = _SAMPLES * len(layer.weight) / sum(each.size for each in targets)
    for x, y in zip(inputs, targets, strict=True):
        if layer.is_convolution:
            x, y = _windows(layer, x), np.moveaxis(y, 1, -1)
        count = y.size // y.shape[-1]
        drawn = np.sort(random.permutation(count)[: int(np.ceil(share * count))])
        places = np.unravel_index(drawn, y.shape[:-1])
        read.append(x[places].reshape(len(drawn), layer.groups, -1))
        given.append(y[places].reshape(len(drawn), layer.groups, -1))
    first, second = (torch.from_numpy(np.vstack(each)).transpose(0, 1) for each in (read, given))
    return first.contiguous(), second.contiguous()


def _windows(layer: Layer, maps: np.ndarray) -> np.ndarray:
    """Return a view `[n, rows, columns, channels, height, width]` of what a convolution reads."""
    top, left, bottom, right = attribute(layer.node, "pads", [0] * 4)
    down, across = attribute(layer.node, "strides", [1, 1])
    tall, wide = attribute(layer.node, "dilations", [1, 1])
    if top or left or bottom or right:
        maps = np.pad(maps, ((0, 0), (0, 0), (top, bottom), (left, right)))
    spans = (np.array(layer.weight.shape[2:]) - 1) * (tall, wide) + 1
    windows = sliding_window_view(maps, tuple(spans), (2, 3))
    return np.moveaxis(windows[:, :, ::down, ::across, ::tall, ::wide], 1, 3)
