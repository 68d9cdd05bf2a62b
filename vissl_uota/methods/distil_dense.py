"""Dense distillation: each cell of a view's map must point where the teacher's patch there does.

The loss of `distil.py` stays, so the model also serves for classes, and the views are weighted by
the same embeddings as there.
"""

from collections.abc import Callable, Mapping

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from typing_extensions import Self

from vissl_uota.data.preprocessing import Shape
from vissl_uota.errors import UsageError
from vissl_uota.methods import Batch, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.distil import Distil, DistilHead, DistilSettings
from vissl_uota.methods.heads import check_only_head
from vissl_uota.methods.registry import register_method
from vissl_uota.models.pyramid import WIDTH, Pyramid
from vissl_uota.validation import NonNegative


class DenseSettings(DistilSettings):
    """The keys of `config.LOSS.distil_dense_uota_loss`, which docs/configuration.md explains."""

    dense_weight: NonNegative = 1.0
    image_weight: NonNegative = 0.05

    def completed(self, setup: Setup) -> Self:
        check_only_head("distil_dense_uota_loss", "distil_dense_head", setup)
        if not (self.dense_weight or self.image_weight):
            raise UsageError("With dense_weight and image_weight both 0, nothing would be learnt.")
        return self


class DenseHead(DistilHead):
    """A `DistilHead`, and beside it the pyramid with one linear layer to the teacher's components.

    Args:
        maps: The stride and the channels of each of the backbone's maps.
        components: The width of the teacher's patch features.
    """

    def __init__(
        self,
        mlp: Callable[[list[int]], nn.Module],
        dims: list[int],
        maps: list[tuple[int, int]],
        components: int,
    ) -> None:
        super().__init__(mlp, dims)
        self.pyramid = Pyramid(dict(maps))
        self.to_components = nn.Conv2d(WIDTH, components, 1)

    def on_maps(self, maps: Mapping[int, Tensor], shape: Shape) -> Tensor:
        """Turn the backbone's maps of images of this `shape` into `[n, components, h, w]`."""
        return self.to_components(self.pyramid(maps, shape))


def patch_errors(maps: Tensor, targets: Tensor) -> Tensor:
    """Return each image's mean of 2 - 2 cos between its cells and their targets.

    Args:
        maps: `[images, components, h, w]`.
        targets: `[images, h, w, components]`, normalised.
    """
    return 2 - 2 * (F.normalize(maps.movedim(1, -1), dim=-1) * targets).sum(-1).mean((1, 2))


@register_method("distil_dense_uota_loss")
class DistilDense(Distil):
    """A view's loss is a weighted sum of its `patch_errors` and of `Distil`'s loss."""

    Settings = DenseSettings
    own_heads = {"distil_dense_head": DenseHead}
    free_in_branches = (*Distil.free_in_branches, "dense_weight", "image_weight")
    title = "Dense distillation"
    needs_patches = True
    settings: DenseSettings

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        assert batch.teacher_patches is not None and batch.geometry is not None
        outputs, maps = network.with_maps(batch)
        whole, errors = self.of_whole_images(outputs, batch), []
        for view, own in enumerate(maps):
            shape = own.shape[2], own.shape[3]
            errors += [patch_errors(own, batch.teacher_patches.under(batch.geometry, view, shape))]
        dense = self.settings.dense_weight * torch.stack(errors)
        return whole._replace(losses=dense + self.settings.image_weight * whole.losses)
