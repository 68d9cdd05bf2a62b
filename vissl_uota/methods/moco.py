"""MoCo-v2 (Chen et al., 2020), and its multi-crop form, the paper's MoCo-v2*."""

import math
from collections.abc import Sequence
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor
from typing_extensions import Self

from vissl_uota.arbitration.ranks import gather
from vissl_uota.methods import Batch, MethodSettings, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.heads import Standardize, check_projector
from vissl_uota.methods.momentum_teacher import MomentumTeacher
from vissl_uota.methods.pairs import PairedMethod, cosines, info_nce, paired_views
from vissl_uota.methods.registry import register_method
from vissl_uota.models.batch_norm import lagged
from vissl_uota.validation import BelowOne, Count, NonNegative, Positive, Share, Whole

_KEY_STATISTICS_RATE = 0.1


class MocoSettings(MethodSettings):
    """The keys of `config.LOSS.moco_uota_loss`, which docs/configuration.md explains."""

    crops_for_query: list[Whole] | None = [0]
    crops_for_key: list[Whole] = [1]
    queue_size: Count = 65536
    momentum: Share = 0.999
    temperature: Positive = 0.2
    objective: Literal["info_nce", "focal", "gce", "mil_nce", "debiased"] = "info_nce"
    focal_gamma: NonNegative = 2.0
    gce_q: Positive = 0.7
    debiased_prior: BelowOne = 0.01

    def unused(self) -> dict[str, str]:
        others = "focal_gamma", "gce_q", "debiased_prior"
        reason = f"the objective is {self.objective}"
        return {key: reason for key in others if not key.startswith(self.objective)}

    def completed(self, setup: Setup) -> Self:
        check_projector("moco_uota_loss", setup)
        query, key = self.crops_for_query, self.crops_for_key
        views = paired_views(setup.sizes, crops_for_query=query, crops_for_key=key)
        return self.model_copy(update=views)

    def trained_views(self, setup: Setup) -> list[int]:
        return self.crops_for_query or super().trained_views(setup)

    def teacher_views(self, setup: Setup) -> list[int]:
        return self.crops_for_key


@register_method("moco_uota_loss")
class Moco(PairedMethod):
    """The first key view feeds the queue.

    Batch norm must not tell a query which keys came in its batch. Shuffling across GPUs, as MoCo
    does, cannot hide that in one process; here keys are normalised by earlier batches' statistics.
    """

    Settings = MocoSettings
    own_heads = {"standardize": Standardize}
    free_in_branches = (
        *("temperature", "momentum", "crops_for_query"),
        *("objective", "focal_gamma", "gce_q", "debiased_prior"),
    )
    title = "MoCo"
    collapse_cure = "Lower the learning rate, or raise the loss's momentum."
    settings: MocoSettings
    queue: Tensor

    def __init__(self, settings: MocoSettings, setup: Setup, network: Network) -> None:
        super().__init__(settings, setup, network)
        self.teacher = MomentumTeacher(network, settings.momentum)
        queue = torch.randn(settings.queue_size, setup.embedding_dim)
        self.register_buffer("queue", F.normalize(queue))

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        z = self.embed(network([batch[view] for view in self.trained_views]))
        keys = self._keys([batch[view] for view in self.teacher_views], progress.step)
        queries = z / self.settings.temperature
        negative = (queries @ self.queue.T.to(queries)).logsumexp(-1)
        losses = self._pair_losses(cosines(keys, queries), negative)
        self.queue = torch.cat([gather(keys[0]), self.queue])[: len(self.queue)]
        chance = math.log(1 + len(self.queue)) if self.settings.objective == "info_nce" else None
        return ViewLosses(self.by_view(losses), z, keys, chance)

    def _keys(self, views: Sequence[Tensor], step: int) -> Tensor:
        if step == 0:  # there are no earlier batches yet
            with lagged(self.teacher, rate=1):
                self.teacher(views)
        with lagged(self.teacher, _KEY_STATISTICS_RATE):
            return self.embed(self.teacher(views))

    def _pair_losses(self, positive: Tensor, negative: Tensor) -> Tensor:
        """InfoNCE, or one of the alternatives to UOTA in the paper's Table 2.

        Args:
            positive: `[keys, queries, images]`, each query's logit for each key of its image.
            negative: `[queries, images]`, the log-sum-exp of its logits over the queue.
        """
        settings = self.settings
        match settings.objective:
            case "focal":
                return focal(positive, negative, settings.focal_gamma)
            case "gce":
                return gce(positive, negative, settings.gce_q)
            case "mil_nce":
                return mil_nce(positive, negative, self.pairs > 0)
            case "debiased":
                prior, negatives = settings.debiased_prior, len(self.queue)
                return debiased(positive, negative, prior, negatives, settings.temperature)
        return info_nce(positive, negative)


def focal(positive: Tensor, negative: Tensor, gamma: float) -> Tensor:
    """`-(1 - p)^gamma log p` (Lin et al., 2017)."""
    return (gamma * F.logsigmoid(negative - positive)).exp() * info_nce(positive, negative)


def gce(positive: Tensor, negative: Tensor, q: float) -> Tensor:
    """Generalised cross-entropy, `(1 - p^q) / q` (Zhang and Sabuncu, 2018)."""
    return -torch.expm1(-q * info_nce(positive, negative)) / q


def mil_nce(positive: Tensor, negative: Tensor, in_bag: Tensor) -> Tensor:
    """A query's positives form one bag, summed inside the logarithm (Miech et al., 2020).

    `in_bag` is `[keys, queries]`. Each of a query's pairs is given the bag's loss.
    """
    bag = positive.masked_fill(~in_bag[..., None], torch.finfo(positive.dtype).min).logsumexp(0)
    return info_nce(bag, negative).expand_as(positive)


def debiased(
    positive: Tensor, negative: Tensor, prior: float, negatives: int, temperature: float
) -> Tensor:
    """InfoNCE less the share `prior` of negatives expected to be positives (Chuang et al., 2020).

    The pair's own positive stands for those, and the corrected sum is kept above its least
    possible value, `negatives * exp(-1 / temperature)`.
    """
    top = torch.maximum(positive, negative).detach()
    corrected = ((negative - top).exp() - prior * negatives * (positive - top).exp()) / (1 - prior)
    logarithm = corrected.clamp_min(torch.finfo(top.dtype).tiny).log() + top
    return info_nce(positive, logarithm.clamp_min(math.log(negatives) - 1 / temperature))
