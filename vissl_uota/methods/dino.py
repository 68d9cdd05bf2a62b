"""DINO (Caron et al., 2021). Views are judged at the head's bottleneck, before the prototypes."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from typing_extensions import Self

from vissl_uota.arbitration.ranks import global_mean
from vissl_uota.methods import Batch, MethodSettings, Network, Progress, Setup, ViewLosses
from vissl_uota.methods.heads import check_only_head
from vissl_uota.methods.momentum_teacher import MomentumTeacher
from vissl_uota.methods.pairs import PairedMethod, cross_entropies, paired_views
from vissl_uota.methods.registry import register_method
from vissl_uota.validation import BelowOne, Positive, Share, Whole


class DinoSettings(MethodSettings):
    """The keys of `config.LOSS.dino_uota_loss`, which docs/configuration.md explains."""

    crops_for_teacher: list[Whole] = [0, 1]
    momentum: Share = 0.996
    student_temperature: Positive = 0.1
    teacher_temperature: Positive = 0.07
    warmup_temperature: Positive = 0.04
    warmup_share: Share = 0.1
    center_momentum: BelowOne = 0.9

    def unused(self) -> dict[str, str]:
        return {} if self.warmup_share else {"warmup_temperature": "warmup_share is 0"}

    def completed(self, setup: Setup) -> Self:
        check_only_head("dino_uota_loss", "dino_head", setup)
        views = paired_views(setup.sizes, student=None, crops_for_teacher=self.crops_for_teacher)
        return self.model_copy(update={"crops_for_teacher": views["crops_for_teacher"]})

    def teacher_views(self, setup: Setup) -> list[int]:
        return self.crops_for_teacher

    def teacher_temperature_at(self, done: float) -> float:
        """It moves in a straight line, until the warm-up's share of the run is `done`."""
        left = 1 - done / self.warmup_share if done < self.warmup_share else 0.0
        return left * self.warmup_temperature + (1 - left) * self.teacher_temperature


class DinoHead(nn.Module):
    """An MLP of widths `dims`, then prototypes. Returns `[unit bottleneck, scores]`.

    The prototypes are weight-normalised with the gain held at 1, so a score is a cosine.
    """

    def __init__(
        self, _mlp: Callable[..., nn.Module], dims: list[int], prototypes: int, use_bn: bool = False
    ) -> None:
        super().__init__()
        if prototypes < 2:
            raise ValueError("it needs at least 2 prototypes")
        layers: list[nn.Module] = []
        for before, after in pairwise(dims):
            if layers:
                layers += [nn.BatchNorm1d(before), nn.GELU()] if use_bn else [nn.GELU()]
            layers.append(linear := nn.Linear(before, after))
            nn.init.trunc_normal_(linear.weight, std=0.02)
            nn.init.zeros_(linear.bias)
        self.projector = nn.Sequential(*layers)
        self.prototypes = nn.Linear(dims[-1], prototypes, bias=False)

    def forward(self, features: Tensor) -> list[Tensor]:
        z = F.normalize(self.projector(features))
        return [z, F.linear(z, F.normalize(self.prototypes.weight))]


@register_method("dino_uota_loss")
class Dino(PairedMethod):
    """Every view learns to give the teacher's distribution for each large view but itself."""

    Settings = DinoSettings
    own_heads = {"dino_head": DinoHead}
    free_in_branches = (
        *("momentum", "center_momentum", "student_temperature"),
        *("teacher_temperature", "warmup_temperature", "warmup_share"),
    )
    title = "DINO"
    collapse_cure = "Lower the loss's teacher_temperature or the learning rate, or crop less."
    settings: DinoSettings
    center: Tensor

    def __init__(self, settings: DinoSettings, setup: Setup, network: Network) -> None:
        super().__init__(settings, setup, network)
        self.teacher = MomentumTeacher(network, settings.momentum, rising=True)
        prototypes = network.heads.get_parameter("0.prototypes.weight")
        self.register_buffer("center", torch.zeros(len(prototypes)))

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        settings = self.settings
        z, scores = network(batch)
        targets, teacher_scores = self.teacher([batch[view] for view in self.teacher_views])
        sharpened = (teacher_scores - self.center) / settings.teacher_temperature_at(progress.done)
        logits = scores / settings.student_temperature
        losses = cross_entropies(self.pairs, sharpened.softmax(-1), logits)
        mean = global_mean(teacher_scores.sum((0, 1)), teacher_scores.shape[:2].numel())
        self.center = mean.lerp(self.center, settings.center_momentum)
        return ViewLosses(losses, z, targets, chance=math.log(len(self.center)))

    @staticmethod
    def embed(outputs: Sequence[Tensor]) -> Tensor:
        return outputs[0]
