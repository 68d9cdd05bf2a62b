"""BYOL (Grill et al., 2020) with UOTA. Views are judged by projection, never by prediction."""

import math
from collections.abc import Sequence
from typing import Any

import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.losses.arbiter import Arbiter
from vissl_uota.losses.momentum import MomentumLoss, complete_views

from classy_vision.losses import register_loss
from vissl.config import AttrDict


@register_loss("byol_uota_loss")
class ByolUotaLoss(MomentumLoss):
    """Takes `byol_head`'s output. With two views, the loss is the sum of both directions."""

    title = "BYOL"
    collapse_cure = "Raise the loss's momentum or the weight decay, or lower the learning rate."

    def __init__(
        self,
        arbiter: Arbiter,
        crops_for_online: Sequence[int] = (0, 1),
        crops_for_target: Sequence[int] = (0, 1),
        momentum: float = 0.996,
    ) -> None:
        super().__init__(arbiter, crops_for_online, crops_for_target)
        self.momentum = momentum

    @classmethod
    def from_config(cls, config: AttrDict) -> "ByolUotaLoss":
        arbiter = Arbiter.from_config(config.uota, config.embedding_dim)
        return cls(arbiter, config.crops_for_online, config.crops_for_target, config.momentum)

    @classmethod
    def complete_config(cls, settings: AttrDict, heads: list[Any], sizes: list[int]) -> None:
        if [name for name, _ in heads] != ["byol_head"]:
            raise UsageError(f"byol_uota_loss needs one byol_head; MODEL.HEAD.PARAMS is {heads}.")
        complete_views(settings, "crops_for_online", "crops_for_target", sizes)

    def projector(self, model: Any) -> Sequence[nn.Module]:
        return [model.heads[0].projector]

    def embed(self, output: list[Tensor]) -> Tensor:
        return F.normalize(output[0])

    def view_losses(self, output: list[Tensor]) -> Tensor:
        squared_errors = 2 - 2 * self.similarities(F.normalize(output[1]))
        return 2 * (self.pairs.to(squared_errors)[..., None] * squared_errors).sum(0)

    def after_update(self, model: nn.Module, progress: float) -> None:
        """The momentum rises from its base to 1 along half a cosine."""
        self.encoder.follow(1 - (1 - self.momentum) * (1 + math.cos(math.pi * progress)) / 2)
