"""What MoCo and BYOL share: some views also pass through a momentum encoder, as teachers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.losses.arbiter import Arbiter
from vissl_uota.losses.base import UotaLoss, checked_views, cross_view_pairs
from vissl_uota.models.momentum import MomentumEncoder

from vissl.config import AttrDict


class MomentumLoss(UotaLoss):
    """Each trained view is compared with every teacher view but itself.

    The momentum encoder is a part of the loss, so it is saved and restored with it.

    Attributes:
        teachers: This step's momentum embeddings, `[teacher views, images, dim]`.
    """

    encoder: MomentumEncoder
    pairs: Tensor

    def __init__(
        self, arbiter: Arbiter, trained_views: Sequence[int], teacher_views: Sequence[int]
    ) -> None:
        super().__init__(arbiter, trained_views)
        self.teacher_views = list(teacher_views)
        self.teachers = torch.empty(0)
        pairs = cross_view_pairs(teacher_views, trained_views)
        self.register_buffer("pairs", pairs, persistent=False)

    def projector(self, model: Any) -> Sequence[nn.Module]:
        """The layers of `model` between the trunk and the projection."""
        raise NotImplementedError

    def attach(self, model: Any) -> None:
        self.encoder = MomentumEncoder(model.trunk, self.projector(model))

    def before_loss(self, model: nn.Module, views: list[Tensor], step: int) -> None:
        images = torch.cat([views[view] for view in self.teacher_views])
        self.teachers = self.encoder(images).unflatten(0, (len(self.teacher_views), -1))

    def untrained_embeddings(self) -> dict[int, Tensor]:
        embedded = zip(self.teacher_views, self.teachers, strict=True)
        return {view: z for view, z in embedded if view not in self.trained_views}

    def similarities(self, students: Tensor) -> Tensor:
        """Cosines `[teacher views, trained views, images]`, for normalised view-major rows."""
        by_view = students.unflatten(0, (len(self.trained_views), -1))
        return torch.einsum("tid,vid->tvi", self.teachers.to(by_view), by_view)


def complete_views(settings: AttrDict, trained: str, teachers: str, sizes: list[int]) -> None:
    """Check the two settings that choose views. For the trained ones, null means all."""
    if settings[trained] is None:
        settings[trained] = list(range(len(sizes)))
    for key in (trained, teachers):
        settings[key] = checked_views(key, settings[key], sizes)
    if len({sizes[view] for view in settings[teachers]}) > 1:
        raise UsageError(f"The views of {teachers}, {settings[teachers]}, must be of one size.")
    if len({*settings[trained], *settings[teachers]}) == 1:
        raise UsageError(f"{trained} and {teachers} name the same one view; a pair needs two.")
