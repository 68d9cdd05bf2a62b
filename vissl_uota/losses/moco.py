"""MoCo-v2 (Chen et al., 2020) and its multi-crop form, the paper's MoCo-v2*, with UOTA."""

import math
from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vissl_uota.arbitration.ranks import global_batch
from vissl_uota.errors import UsageError
from vissl_uota.losses import contrastive
from vissl_uota.losses.arbiter import Arbiter
from vissl_uota.losses.momentum import MomentumLoss, complete_views
from vissl_uota.models.batch_norm import lagged

from classy_vision.losses import register_loss
from vissl.config import AttrDict

OBJECTIVES = ("info_nce", "focal", "gce", "mil_nce", "debiased")
_KEY_STATISTICS_MOMENTUM = 0.1


@register_loss("moco_uota_loss")
class MocoUotaLoss(MomentumLoss):
    """Takes the projections of the query views. The first key view feeds the queue.

    Batch norm must not tell a query which keys came in its batch. Shuffling across GPUs, as MoCo
    does, cannot hide that in one process; here keys are normalised by earlier batches' statistics.
    """

    title = "MoCo"
    collapse_cure = "Lower the learning rate, or raise the loss's momentum."
    queue: Tensor

    def __init__(
        self,
        arbiter: Arbiter,
        embedding_dim: int,
        crops_for_query: Sequence[int] = (0,),
        crops_for_key: Sequence[int] = (1,),
        queue_size: int = 65536,
        momentum: float = 0.999,
        temperature: float = 0.2,
        objective: str = "info_nce",
        focal_gamma: float = 2.0,
        gce_q: float = 0.7,
        debiased_prior: float = 0.01,
    ) -> None:
        super().__init__(arbiter, crops_for_query, crops_for_key)
        self.momentum, self.temperature, self.objective = momentum, temperature, objective
        self.focal_gamma, self.gce_q, self.debiased_prior = focal_gamma, gce_q, debiased_prior
        self.register_buffer("queue", F.normalize(torch.randn(queue_size, embedding_dim)))

    @classmethod
    def from_config(cls, config: AttrDict) -> "MocoUotaLoss":
        arguments = {k: v for k, v in config.items() if k not in ("name", "uota", "num_crops")}
        return cls(Arbiter.from_config(config.uota, config.embedding_dim), **arguments)

    @classmethod
    def complete_config(cls, settings: AttrDict, heads: list[Any], sizes: list[int]) -> None:
        if any(name != "mlp" for name, _ in heads):
            raise UsageError(f"moco_uota_loss needs mlp heads, but MODEL.HEAD.PARAMS is {heads}.")
        complete_views(settings, "crops_for_query", "crops_for_key", sizes)

    def projector(self, model: Any) -> Sequence[nn.Module]:
        return list(model.heads)

    def embed(self, output: Tensor) -> Tensor:
        return F.normalize(output)

    def chance_loss(self, output: Tensor) -> float | None:
        return math.log(1 + len(self.queue)) if self.objective == "info_nce" else None

    def before_loss(self, model: nn.Module, views: list[Tensor], step: int) -> None:
        if step == 0:  # there are no earlier batches yet
            with lagged(self.encoder, momentum=1):
                super().before_loss(model, views, step)
        with lagged(self.encoder, _KEY_STATISTICS_MOMENTUM):
            super().before_loss(model, views, step)

    def view_losses(self, output: Tensor) -> Tensor:
        queries = self.embed(output) / self.temperature
        positive = self.similarities(queries)
        negative = (queries @ self.queue.T.to(queries)).logsumexp(1).view(positive.shape[1:])
        losses = self._pair_losses(positive, negative)
        self.queue = torch.cat([global_batch(self.teachers[0]), self.queue])[: len(self.queue)]
        return (self.pairs.to(losses)[..., None] * losses).sum(0)

    def after_update(self, model: nn.Module, progress: float) -> None:
        self.encoder.follow(self.momentum)

    def _pair_losses(self, positive: Tensor, negative: Tensor) -> Tensor:
        match self.objective:
            case "focal":
                return contrastive.focal(positive, negative, self.focal_gamma)
            case "gce":
                return contrastive.gce(positive, negative, self.gce_q)
            case "mil_nce":
                return contrastive.mil_nce(positive, negative, self.pairs > 0)
            case "debiased":
                return contrastive.debiased(
                    positive, negative, self.debiased_prior, len(self.queue), self.temperature
                )
        return contrastive.info_nce(positive, negative)
