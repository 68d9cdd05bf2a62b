"""Forward passes that use batch norm differently from a training step."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from vissl_uota.arbitration.ranks import global_mean

_BatchNorm = nn.BatchNorm1d | nn.BatchNorm2d | nn.BatchNorm3d | nn.SyncBatchNorm


def _tracking_layers(module: nn.Module) -> list[_BatchNorm]:
    return [m for m in module.modules() if isinstance(m, _BatchNorm) and m.track_running_stats]


def _keeps_statistics(layer: nn.Module) -> bool:
    """Some of timm's layers, such as EvoNorm, do so without being a batch norm."""
    return getattr(layer, "running_var", None) is not None


@contextmanager
def noiseless(module: nn.Module) -> Iterator[None]:
    """Inside, dropout and drop-path are off, while batch norm stays in the mode that it has."""
    modes = {layer: layer.training for layer in module.modules()}
    training = module.training
    module.eval()
    for layer, mode in modes.items():
        if isinstance(layer, _BatchNorm) or _keeps_statistics(layer):
            layer.training = mode
    try:
        yield
    finally:
        module.train(training)  # which also clears what some models cache in eval mode
        for layer, mode in modes.items():
            layer.training = mode


@contextmanager
def untracked(module: nn.Module) -> Iterator[None]:
    """Inside, batch norm updates copies of its running statistics, which are then dropped.

    Turning tracking off would not do: without statistics, SyncBN's CUDA kernel expects its counts
    in the input's precision, and fails under autocast.
    """
    layers = filter(_keeps_statistics, module.modules())
    kept = [(layer, *buffer) for layer in layers for buffer in layer.named_buffers(recurse=False)]
    for layer, name, buffer in kept:
        setattr(layer, name, buffer.clone())
    try:
        yield
    finally:
        for layer, name, buffer in kept:
            setattr(layer, name, buffer)


@contextmanager
def batch_statistics(module: nn.Module, enabled: bool = True) -> Iterator[None]:
    """Inside, the batch norm of a module in eval mode works as in training, and learns nothing."""
    layers = _tracking_layers(module)
    with untracked(module):
        try:
            for layer in layers:
                layer.train(enabled)
            yield
        finally:
            for layer in layers:
                layer.eval()


@contextmanager
def lagged(module: nn.Module, rate: float) -> Iterator[None]:
    """Inside, batch norm applies the statistics of earlier batches, and learns this one's after.

    So an image's output cannot depend on the images beside it. The statistics move at `rate`,
    and are averaged over the ranks. At 1 the pass sets them from this batch alone, as a start.
    """
    layers = _tracking_layers(module)
    seen: list[tuple[Tensor, Tensor]] = []

    def observe(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        x = inputs[0].float()
        mean, variance = x.new_zeros((2, x.shape[1]))
        torch.batch_norm_update_stats(x, mean, variance, 1.0)
        seen.append((layer.get_buffer("running_mean"), mean))
        seen.append((layer.get_buffer("running_var"), variance))

    modes = [layer.training for layer in layers]
    handles = [layer.train(rate == 1).register_forward_pre_hook(observe) for layer in layers]
    try:
        yield
    finally:
        for layer, mode, handle in zip(layers, modes, handles, strict=True):
            layer.train(mode)
            handle.remove()
    if seen:
        running, current = zip(*seen, strict=True)
        shared = global_mean(torch.cat(current), 1).split([len(values) for values in current])
        get_ema_multi_avg_fn(1 - rate)(list(running), list(shared), None)
