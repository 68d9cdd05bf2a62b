"""BYOL (Grill et al., 2020). Views are judged by their projection, never by their prediction."""

from collections.abc import Callable

import torch.nn.functional as F
from torch import Tensor, nn
from typing_extensions import Self

from vissl_uota.methods import Batch, MethodSettings, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.heads import Standardize, check_only_head
from vissl_uota.methods.momentum_teacher import MomentumTeacher
from vissl_uota.methods.pairs import PairedMethod, cosines, paired_views
from vissl_uota.methods.registry import register_method
from vissl_uota.validation import Share, Whole


class ByolSettings(MethodSettings):
    """The keys of `config.LOSS.byol_uota_loss`, which docs/configuration.md explains."""

    crops_for_online: list[Whole] | None = None
    crops_for_target: list[Whole] = [0, 1]
    momentum: Share = 0.996

    def completed(self, setup: Setup) -> Self:
        check_only_head("byol_uota_loss", "byol_head", setup)
        online, target = self.crops_for_online, self.crops_for_target
        views = paired_views(setup.sizes, crops_for_online=online, crops_for_target=target)
        return self.model_copy(update=views)

    def trained_views(self, setup: Setup) -> list[int]:
        return self.crops_for_online or super().trained_views(setup)

    def teacher_views(self, setup: Setup) -> list[int]:
        return self.crops_for_target


class ByolHead(nn.Module):
    """The projector, of widths `dims`, and the predictor. Returns `[projection, prediction]`.

    In a short run the projections stay in a few directions. Both options work against that.

    Args:
        standardize: The projector ends in a batch norm without parameters.
        predictor_scale: Multiplies the predictor's initial weights. Their scale changes no
            prediction's direction, so smaller ones follow the projector faster.
    """

    def __init__(
        self,
        mlp: Callable[[list[int]], nn.Module],
        dims: list[int],
        predictor_hidden: int,
        standardize: bool = False,
        predictor_scale: float = 1.0,
    ) -> None:
        super().__init__()
        self.projector, self.predictor = mlp(dims), mlp([dims[-1], predictor_hidden, dims[-1]])
        if not predictor_scale > 0:
            raise ValueError("predictor_scale must be above 0")
        if standardize:
            self.projector = nn.Sequential(self.projector, Standardize(mlp, dims[-1:]))
        for layer in self.predictor.modules():
            for parameter in layer.parameters() if isinstance(layer, nn.Linear) else ():
                parameter.data *= predictor_scale

    def forward(self, features: Tensor) -> list[Tensor]:
        projection = self.projector(features)
        return [projection, self.predictor(projection)]


@register_method("byol_uota_loss")
class Byol(PairedMethod):
    """With two views, the loss is the sum of both directions."""

    Settings = ByolSettings
    own_heads = {"byol_head": ByolHead}
    free_in_branches = ("momentum", "crops_for_online")
    title = "BYOL"
    collapse_cure = "Raise the loss's momentum or the weight decay, or lower the learning rate."

    def __init__(self, settings: ByolSettings, setup: Setup, network: Network) -> None:
        super().__init__(settings, setup, network)
        projector = network.heads.get_submodule("0.projector")
        self.teacher = MomentumTeacher(network, settings.momentum, [projector], rising=True)

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        outputs = network([batch[view] for view in self.trained_views])
        targets = self.embed(self.teacher([batch[view] for view in self.teacher_views]))
        squared_errors = 2 - 2 * cosines(targets, F.normalize(outputs[1], dim=-1))
        return ViewLosses(2 * self.by_view(squared_errors), self.embed(outputs), targets)
