"""Distillation: each view must point where the teacher's features of its whole image do.

A view that has lost its subject cannot, which is the case that UOTA's weights are made for. The
teacher's features stand for the clean image, so even a single view can be weighted.
"""

from collections.abc import Callable, Mapping
from typing import ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from typing_extensions import Self

from vissl_uota.methods import Batch, Method, MethodSettings, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.heads import check_only_head
from vissl_uota.methods.registry import register_method
from vissl_uota.validation import NonNegative


class DistilSettings(MethodSettings):
    """The keys of `config.LOSS.distil_uota_loss`, which docs/configuration.md explains."""

    similarity_weight: NonNegative = 10.0

    def completed(self, setup: Setup) -> Self:
        check_only_head("distil_uota_loss", "distil_head", setup)
        return self


class DistilHead(nn.Module):
    """One linear layer on standardised features. Returns `[projection, features]`.

    A deeper head would learn much of the teacher itself, and is then thrown away. This one starts
    without distorting, and between equal widths as the identity, which suits a model that is its
    own teacher.
    """

    def __init__(self, _mlp: Callable[[list[int]], nn.Module], dims: list[int]) -> None:
        super().__init__()
        if len(dims) != 2:
            raise ValueError("it has one layer, so two dims.")
        self.standardise = nn.BatchNorm1d(dims[0], affine=False)
        self.turn = nn.Linear(dims[0], dims[1], bias=False)
        (nn.init.eye_ if dims[0] == dims[1] else nn.init.orthogonal_)(self.turn.weight)

    def forward(self, features: Tensor) -> list[Tensor]:
        features = features.flatten(1)
        return [self.turn(self.standardise(features)), features]


def similarity_errors(features: Tensor, targets: Tensor) -> Tensor:
    """How far a view's cosines with the batch's other images are from the teacher's, squared.

    This is Tung and Mori's loss (2019), view by view. It needs no head, so it shapes the very
    features that are kept.

    Args:
        features: `[views, images, width]`. An image is represented by its first view.
        targets: `[images, dim]`, centred and normalised.
    """
    own = F.normalize(features - features.mean(1, keepdim=True), dim=-1)
    others = 1 - torch.eye(len(targets), device=targets.device)
    return ((own @ own[0].T - targets @ targets.T).square() * others).mean(-1)


@register_method("distil_uota_loss")
class Distil(Method):
    """A view's loss is 2 - 2 cos to its target, plus its `similarity_errors`."""

    Settings = DistilSettings
    own_heads: ClassVar[Mapping[str, Callable[..., nn.Module]]] = {"distil_head": DistilHead}
    free_in_branches: ClassVar[tuple[str, ...]] = ("similarity_weight",)
    title = "Distillation"
    needs_teacher = True
    settings: DistilSettings

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        return self.of_whole_images(network(batch), batch)

    def of_whole_images(self, outputs: list[Tensor], batch: Batch) -> ViewLosses:
        """Return the losses of a `DistilHead`'s `outputs` for the views of `batch`."""
        assert batch.teacher_features is not None
        targets = F.normalize(batch.teacher_features, dim=-1)
        z, errors = self.embed(outputs), similarity_errors(outputs[1], targets)
        losses = 2 - 2 * (z * targets).sum(-1) + self.settings.similarity_weight * errors
        return ViewLosses(losses, z, centres=targets)
