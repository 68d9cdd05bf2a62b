"""The slowly moving copy of the network that gives a method its keys or its targets."""

import copy
import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

from vissl_uota.models.batch_norm import noiseless
from vissl_uota.models.network import Network


class MomentumTeacher(nn.Module):
    """An exponential moving average of `network`, without dropout and without gradient.

    As an attribute of a method, it is updated after every step and saved with the run.

    Args:
        momentum: The share of its own weights that it keeps at each step.
        heads: The layers to copy beside the backbone. None is all of the network's heads.
        rising: The momentum rises to 1 over the run, along half a cosine.
    """

    def __init__(
        self,
        network: Network,
        momentum: float,
        heads: Sequence[nn.Module] | None = None,
        rising: bool = False,
    ) -> None:
        super().__init__()
        self.momentum, self.rising = momentum, rising
        heads = list(network.heads) if heads is None else heads
        student = Network(network.backbone, heads, network.precision)
        groups = [m.process_group for m in student.modules() if isinstance(m, nn.SyncBatchNorm)]
        shared = {id(group): group for group in groups}  # a process group cannot be copied
        self.network = copy.deepcopy(student, shared).requires_grad_(False)
        self._student: list[Tensor] = list(student.parameters())

    @torch.no_grad()
    def forward(self, views: Sequence[Tensor]) -> list[Tensor]:
        """Return each head output as `[views, images, width]`, as a `Network` does."""
        with noiseless(self):
            return self.network(views)

    def follow(self, done: float) -> None:
        """Move towards the student, when the share `done` of the run lies behind."""
        step = (1 - self.momentum) * ((1 + math.cos(math.pi * done)) / 2 if self.rising else 1)
        get_ema_multi_avg_fn(1 - step)(list(self.parameters()), self._student, None)
