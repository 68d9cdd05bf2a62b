"""SGD with LARC, and AdamW, as fused kernels that never make the host wait for the device."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

import vissl_uota.compat  # noqa: F401

from classy_vision.optim import SGD, AdamW


class FusedSGD(torch.optim.SGD):
    """SGD, with LARC (You et al., 2017; as apex defines it) when `larc` holds its settings."""

    def __init__(self, params: Any, larc: dict[str, Any] | None = None, **options: Any) -> None:
        super().__init__(params, fused=True, **options)
        self.larc = larc
        for group in self.param_groups:
            for parameter in group["params"] if group["momentum"] else ():
                # The kernel would leave a new buffer uninitialised if the first step overflows.
                self.state[parameter]["momentum_buffer"] = torch.zeros_like(parameter)

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        if self.larc is None:
            super().step(closure)
            return
        decays = [group["weight_decay"] for group in self.param_groups]
        for group in self.param_groups:
            weights = [parameter for parameter in group["params"] if parameter.grad is not None]
            if weights:
                _adapt_gradients(weights, group["lr"], group["weight_decay"], **self.larc)
            group["weight_decay"] = 0.0
        super().step(closure)
        for group, decay in zip(self.param_groups, decays, strict=True):
            group["weight_decay"] = decay


def _adapt_gradients(
    weights: Sequence[Any],
    lr: float,
    decay: float,
    trust_coefficient: float = 0.02,
    clip: bool = True,
    eps: float = 1e-8,
) -> None:
    """Add the decay to each tensor's gradient, and scale it by that tensor's trust ratio."""
    gradients = [weight.grad for weight in weights]
    weight_norms = torch.stack(torch._foreach_norm(list(weights)))
    gradient_norms = torch.stack(torch._foreach_norm(gradients))
    ratios = trust_coefficient * weight_norms / (gradient_norms + decay * weight_norms + eps)
    if clip:
        ratios = (ratios / lr).clamp(max=1)
    # A zero tensor takes its plain gradient, and a tensor without gradient does not decay.
    ratios = ratios.masked_fill(weight_norms == 0, 1).masked_fill(gradient_norms == 0, 0)
    if decay:
        torch._foreach_add_(gradients, list(weights), alpha=decay)
    torch._foreach_mul_(gradients, ratios.unbind())


class _SkipsOverflowOnDevice:
    """Hands GradScaler's verdict on to a fused optimiser, so that the host need not read it."""

    _step_supports_amp_scaling = True
    found_inf: Tensor | None = None
    optimizer: Any

    def step(self, *args: Any, **kwargs: Any) -> None:
        self.optimizer.found_inf = self.found_inf
        super().step(*args, **kwargs)  # type: ignore[misc]


class ClassySGD(_SkipsOverflowOnDevice, SGD):
    def prepare(self, param_groups: Any) -> None:
        larc = dict(self._larc_config) if self._use_larc else None
        self.optimizer = FusedSGD(
            param_groups, larc, lr=self._lr, momentum=self._momentum, nesterov=self._nesterov
        )


class ClassyAdamW(_SkipsOverflowOnDevice, AdamW):
    def prepare(self, param_groups: Any) -> None:
        self.optimizer = torch.optim.AdamW(
            param_groups, self._lr, self._betas, self._eps, amsgrad=self._amsgrad, fused=True
        )


OPTIMIZERS: dict[str, Any] = {"sgd": ClassySGD, "adamw": ClassyAdamW}
