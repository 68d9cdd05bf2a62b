"""The optimiser's parameter groups: VISSL's, and then the parameters that those leave out."""

from typing import Any

from torch import nn

from vissl_uota.models.stages import stage_of
from vissl_uota.vissl_ext.classy_optimizers import ScaledSchedule

Group = dict[str, Any]


def with_missed_parameters(groups: list[Group], model: nn.Module, decay_norms: bool) -> list[Group]:
    """VISSL's `groups`, and more until every parameter that requires a gradient is in one.

    Of a linear, convolutional or normalising layer VISSL takes only the weight and the bias, and
    so misses the gains of an NFNet. Such a vector decays only if normalising layers do.
    """
    taken = {parameter for group in groups for parameter in group["params"]}
    missed = [each for each in model.parameters() if each.requires_grad and each not in taken]
    plain = {p for p in missed if p.squeeze().ndim <= 1 and not decay_norms}
    trunk = groups[0]
    added = [
        {**trunk, "params": [each for each in missed if each not in plain]},
        {**trunk, "params": [each for each in missed if each in plain], "weight_decay": 0.0},
    ]
    return groups + [group for group in added if group["params"]]


def in_stages(groups: list[Group], trunk: nn.Module, rates: list[float]) -> list[Group]:
    """Split `groups`, so that each stage of the trunk has its share of the rate."""
    own = list(trunk.parameters())
    shares = {each: rates[stage_of(number, len(own))] for number, each in enumerate(own)}
    parts = []
    for share in sorted({*rates, 1.0}, reverse=True):
        for group in groups:
            if members := [each for each in group["params"] if shares.get(each, 1.0) == share]:
                parts.append({**group, "params": members, "lr": ScaledSchedule(group["lr"], share)})
    return parts
