"""Training mobile networks on a CPU without PyTorch's slow half-precision kernels."""

from functools import partial

import torch
from torch import Tensor, nn


def train_depthwise_in_float32(network: nn.Module) -> None:
    """Take the depthwise convolutions that have a stride or a large kernel out of CPU autocast.

    oneDNN has no fast bfloat16 gradient for those. It takes up to 100 times as long as in
    float32, which would be most of a step of MobileNet or EfficientNet. Passes without gradients,
    and those on a GPU, stay as they are.
    """
    for layer in network.modules():
        depthwise = isinstance(layer, nn.Conv2d) and layer.groups == layer.in_channels > 1
        if depthwise and (max(layer.stride) > 1 or max(layer.kernel_size) > 3):  # type: ignore[arg-type]
            layer.forward = partial(_forward, layer)


def _forward(layer: nn.Module, maps: Tensor) -> Tensor:
    forward = partial(type(layer).forward, layer)
    if not (maps.is_cpu and torch.is_autocast_enabled("cpu") and torch.is_grad_enabled()):
        return forward(maps)
    with torch.autocast("cpu", enabled=False):
        return forward(maps.float()).to(torch.get_autocast_dtype("cpu"))
