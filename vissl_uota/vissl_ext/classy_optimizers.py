"""Our optimisers and the jump of the learning rate, in the form that VISSL's task takes."""

from typing import Any

import torch
from fvcore.common.param_scheduler import ParamScheduler
from torch import Tensor
from torch.optim.optimizer import ParamsT

from vissl_uota.optimizers import FusedSGD, Larc, Lars

from classy_vision.optim import SGD, AdamW
from vissl.optimizers.lars import LARS


class _SkipsOverflowOnDevice:
    """Hands GradScaler's verdict on to a fused optimiser, so that the host need not read it."""

    _step_supports_amp_scaling = True
    found_inf: Tensor | None = None
    optimizer: Any

    def step(self, *, where: float) -> None:
        self.optimizer.found_inf = self.found_inf
        super().step(where=where)  # type: ignore[misc]


class ClassySGD(_SkipsOverflowOnDevice, SGD):
    """Classy Vision's `sgd`, run by our fused SGD with LARC."""

    def prepare(self, param_groups: ParamsT) -> None:
        larc = Larc(**self._larc_config) if self._use_larc else None
        self.optimizer = FusedSGD(
            param_groups, larc, lr=self._lr, momentum=self._momentum, nesterov=self._nesterov
        )


class ClassyAdamW(_SkipsOverflowOnDevice, AdamW):
    """Classy Vision's `adamw`, run by PyTorch's fused kernel."""

    def prepare(self, param_groups: ParamsT) -> None:
        self.optimizer = torch.optim.AdamW(
            param_groups, self._lr, self._betas, self._eps, amsgrad=self._amsgrad, fused=True
        )


class ClassyLars(LARS):
    """VISSL's `lars`, run by our LARS."""

    def prepare(self, param_groups: ParamsT) -> None:
        self.optimizer = Lars(
            param_groups, self._lr, self._momentum, self._eta, self._exclude_bias_and_norm
        )


OPTIMIZERS: dict[str, Any] = {"sgd": ClassySGD, "adamw": ClassyAdamW, "lars": ClassyLars}


class ScaledSchedule(ParamScheduler):
    """A schedule times a constant `factor`."""

    def __init__(self, schedule: ParamScheduler, factor: float) -> None:
        self.schedule, self.factor = schedule, factor
        self.update_interval = schedule.update_interval

    def __call__(self, where: float) -> float:
        return self.factor * self.schedule(where)


class JumpingSchedule(ParamScheduler):
    """A schedule that is stretched so that its `peak` is `factor` times as high.

    `floor`, the value that a cosine ends at, stays where it is.
    """

    def __init__(self, schedule: ParamScheduler, floor: float, peak: float) -> None:
        self.schedule, self.floor, self.peak, self.factor = schedule, floor, peak, 1.0
        self.update_interval = schedule.update_interval

    def __call__(self, where: float) -> float:
        value = self.schedule(where)
        height = (value - self.floor) / (self.peak - self.floor) if self.peak > self.floor else 1
        return value + (self.factor - 1) * self.peak * max(0.0, height)
