"""SGD with LARC, LARS and AdamW, each in a few kernels over all tensors, and without host reads."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

_BLOCK = 4096


class Larc(NamedTuple):
    """LARC's settings. With `clip`, a tensor's rate never exceeds the global one."""

    trust_coefficient: float = 0.02
    clip: bool = True
    eps: float = 1e-8


class FusedSGD(torch.optim.SGD):
    """SGD, with LARC (You et al., 2017; as apex defines it) when `larc` holds its settings."""

    def __init__(self, params: ParamsT, larc: Larc | None = None, **options: float) -> None:
        super().__init__(params, fused=True, **options)  # type: ignore[arg-type]
        self.larc = larc
        for group in self.param_groups:
            for parameter in group["params"] if group["momentum"] else ():
                # The kernel would leave a new buffer uninitialised if the first step overflows.
                self.state[parameter]["momentum_buffer"] = torch.zeros_like(parameter)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """Update the parameters, after scaling their gradients by LARC if it is on."""
        if self.larc is None:
            super().step(closure)
            return
        decays = [group["weight_decay"] for group in self.param_groups]
        for group in self.param_groups:
            weights = [parameter for parameter in group["params"] if parameter.grad is not None]
            if weights:
                _adapt_gradients(weights, group["lr"], group["weight_decay"], self.larc)
            group["weight_decay"] = 0.0
        super().step(closure)
        for group, decay in zip(self.param_groups, decays, strict=True):
            group["weight_decay"] = decay


def _adapt_gradients(weights: list[Tensor], lr: float, decay: float, larc: Larc) -> None:
    """Add the decay to each tensor's gradient, and scale it by that tensor's trust ratio."""
    gradients, (trust_coefficient, clip, eps) = _gradients(weights), larc
    weight_norms, gradient_norms = _norms(weights), _norms(gradients)
    ratios = trust_coefficient * weight_norms / (gradient_norms + decay * weight_norms + eps)
    if clip:
        ratios = (ratios / lr).clamp(max=1)
    # A zero tensor takes its plain gradient, and a tensor without gradient does not decay.
    ratios = ratios.masked_fill(weight_norms == 0, 1).masked_fill(gradient_norms == 0, 0)
    if decay:
        torch._foreach_add_(gradients, list(weights), alpha=decay)
    _scale_each(gradients, ratios)


class Lars(torch.optim.Optimizer):
    """LARS (You et al., 2017), with the arithmetic and the saved state of VISSL's.

    Args:
        params: The parameters, or their groups.
        lr: The learning rate.
        momentum: The momentum.
        eta: The trust coefficient.
        exclude: Leave vectors, such as biases, without a trust ratio.
    """

    def __init__(
        self, params: ParamsT, lr: float, momentum: float, eta: float, exclude: bool
    ) -> None:
        settings = {"lr": lr, "momentum": momentum, "eta": eta, "exclude": exclude}
        super().__init__(params, {**settings, "weight_decay": 0.0})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """Update the parameters that have a gradient."""
        for group in self.param_groups:
            if weights := [each for each in group["params"] if each.grad is not None]:
                self._descend(weights, group)

    def _descend(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        gradients = _gradients(weights)
        if decay := group["weight_decay"]:
            torch._foreach_add_(gradients, weights, alpha=decay)
        if adapted := [each for each in weights if each.ndim != 1 or not group["exclude"]]:
            updates = _gradients(adapted)
            weight_norms, update_norms = _norms(adapted), _norms(updates)
            ratios = group["eta"] * weight_norms / update_norms
            _scale_each(updates, ratios.masked_fill((weight_norms == 0) | (update_norms == 0), 1))
        for weight in weights:
            if "mu" not in self.state[weight]:
                self.state[weight]["mu"] = torch.zeros_like(weight)
        velocities = [self.state[weight]["mu"] for weight in weights]
        torch._foreach_mul_(velocities, group["momentum"])
        torch._foreach_add_(velocities, gradients)
        torch._foreach_add_(weights, velocities, alpha=-group["lr"])


def _gradients(weights: list[Tensor]) -> list[Tensor]:
    return [weight.grad for weight in weights if weight.grad is not None]


def _norms(tensors: Sequence[Tensor]) -> Tensor:
    return torch.stack(torch._foreach_norm(list(tensors)))


def _scale_each(tensors: list[Tensor], factors: Tensor) -> None:
    """Multiply each of `tensors` by its entry of `factors`, which the host does not read.

    CUDA takes a list in one kernel only if both operands agree in sizes and strides. So each
    factor is spread over whole blocks of a buffer, and viewed in the layout of its tensor.
    """
    blocks = [-(-tensor.numel() // _BLOCK) for tensor in tensors]
    owners = torch.from_numpy(np.repeat(np.arange(len(blocks)), blocks))
    by_block = factors.index_select(0, owners.to(factors.device, non_blocking=True))
    spread = by_block[:, None].repeat(1, _BLOCK)
    starts = zip(tensors, accumulate(blocks, initial=0), strict=False)
    views = [spread.as_strided(each.shape, each.stride(), _BLOCK * n) for each, n in starts]
    torch._foreach_mul_(tensors, views)
