"""SimCLR (Chen et al., 2020), and its multi-crop form (Caron et al., 2020)."""

import math
from typing import Any

import torch
from torch import Tensor
from typing_extensions import Self

from vissl_uota.arbitration.ranks import gather, global_sum, rank, world_size
from vissl_uota.methods import Batch, MethodSettings, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.heads import Standardize, check_projector
from vissl_uota.methods.pairs import PairedMethod, cosines, info_nce
from vissl_uota.methods.registry import register_method
from vissl_uota.validation import Positive


class SimclrSettings(MethodSettings):
    """The keys of `config.LOSS.simclr_uota_loss`, which docs/configuration.md explains."""

    temperature: Positive = 0.1

    def completed(self, setup: Setup) -> Self:
        check_projector("simclr_uota_loss", setup)
        return self


@register_method("simclr_uota_loss")
class Simclr(PairedMethod):
    """A view must pick each other view of its image from all views of all ranks' other images."""

    Settings = SimclrSettings
    own_heads = {"standardize": Standardize}
    free_in_branches = ("temperature",)
    title = "SimCLR"
    settings: SimclrSettings

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        z = self.embed(network(batch))
        anchors, everyone = z / self.settings.temperature, _OfAllRanks.apply(z)
        logits = torch.einsum("vid,wjd->viwj", anchors, everyone)
        images = torch.arange(everyone.shape[1], device=z.device)
        same_image = images.chunk(world_size())[rank()][:, None, None] == images
        negative = logits.masked_fill(same_image, torch.finfo(z.dtype).min).logsumexp((2, 3))
        losses = info_nce(cosines(z, anchors), negative)
        chance = math.log(1 + len(z) * (len(images) - 1))
        return ViewLosses(self.by_view(losses), z, chance=chance)


class _OfAllRanks(torch.autograd.Function):
    """Joins the ranks' `[views, images, dim]`. Each gets back what all losses ask of its images."""

    @staticmethod
    def forward(context: Any, z: Tensor) -> Tensor:
        return gather(z, dim=1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        summed = global_sum(gradient.clone(memory_format=torch.contiguous_format))
        return summed.chunk(world_size(), dim=1)[rank()]
