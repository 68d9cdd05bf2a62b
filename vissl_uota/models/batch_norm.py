"""Forward passes that use batch norm differently from a training step."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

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
def restoring_modes(module: nn.Module) -> Iterator[None]:
    """On leaving, put each layer back into the mode, training or eval, that it had."""
    modes = {layer: layer.training for layer in module.modules()}
    try:
        yield
    finally:
        module.train(modes[module])  # which also clears what some models cache in eval mode
        for layer, mode in modes.items():
            layer.training = mode


@contextmanager
def noiseless(module: nn.Module) -> Iterator[None]:
    """Inside, dropout and drop-path are off, while batch norm stays in the mode that it has."""
    norms = [m for m in module.modules() if isinstance(m, _BatchNorm) or _keeps_statistics(m)]
    learning = [layer for layer in norms if layer.training]
    with restoring_modes(module):
        module.eval()
        for layer in learning:
            layer.training = True
        yield


@contextmanager
def untracked(module: nn.Module) -> Iterator[None]:
    """Inside, batch norm updates copies of its running statistics, which are then dropped.

    Turning tracking off would not do: without statistics, SyncBN's CUDA kernel expects its counts
    in the input's precision, and fails under autocast.
    """
    with ExitStack() as undo:
        for layer in filter(_keeps_statistics, module.modules()):
            for name, buffer in layer.named_buffers(recurse=False):
                undo.callback(setattr, layer, name, buffer)
                setattr(layer, name, buffer.clone())
        yield


@contextmanager
def batch_statistics(module: nn.Module, enabled: bool = True) -> Iterator[None]:
    """Inside, the batch norm of a module in eval mode works as in training, and learns nothing."""
    with untracked(module), restoring_modes(module):
        for layer in _tracking_layers(module):
            layer.train(enabled)
        yield


@contextmanager
def lagged(module: nn.Module, rate: float) -> Iterator[None]:
    """Inside, batch norm applies the statistics of earlier batches, and learns this one's after.

    So an image's output cannot depend on the images beside it. The statistics move at `rate`,
    and are averaged over the ranks. At 1 the pass sets them from this batch alone, as a start.
    """
    seen: list[tuple[Tensor, Tensor]] = []

    def observe(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        x = inputs[0].float()
        mean, variance = x.new_zeros((2, x.shape[1]))
        torch.batch_norm_update_stats(x, mean, variance, 1.0)
        seen.append((layer.get_buffer("running_mean"), mean))
        seen.append((layer.get_buffer("running_var"), variance))

    with ExitStack() as undo:
        for layer in _tracking_layers(module):
            undo.callback(layer.train, layer.training)
            undo.enter_context(layer.train(rate == 1).register_forward_pre_hook(observe))
        yield
    if seen:
        running, current = zip(*seen, strict=True)
        shared = global_mean(torch.cat(current), 1).split([len(values) for values in current])
        get_ema_multi_avg_fn(1 - rate)(list(running), list(shared), None)
