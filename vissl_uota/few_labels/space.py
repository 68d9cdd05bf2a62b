"""The features in which images are compared, in three forms."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

_COMPONENTS = 256
_NEIGHBOURS = 10
_PULL, _STEPS = 0.7, 10  # of the neighbours on an image's features
_ONE_WAY = 0.2  # the weight of a neighbour that has nearer ones, which keeps small clusters apart
_APART = 0.7  # of the way from chance to certainty
_CHUNK = 1024
_FEWEST_TAUGHT = 0.5  # the share of images that must have their teacher's features


class FeatureSpace(NamedTuple):
    """Features of `n` images, with a mean squared length of 1.

    Attributes:
        plain: The student's and the teacher's together, centred, reduced and normalised. The
            directions in which neighbours differ, as by their pose or light, count for less.
        smooth: Those, drawn towards their nearest neighbours'. Images of one cluster get nearly
            the same, so a label that is learnt from them spreads over its cluster.
        standard: The student's, standardised, as a linear probe sees them. They keep the small
            differences that no cluster follows, such as a defect.
    """

    plain: Tensor
    smooth: Tensor
    standard: Tensor

    @classmethod
    def of(cls, student: Tensor, teacher: Tensor | None = None) -> "FeatureSpace":
        """Build it from `[n, width]` features. The teacher's rows may be NaN."""
        plain = _centred_units(student)
        if teacher is not None and is_mostly_taught(teacher):
            plain = torch.cat([plain, _completed(teacher, plain)], 1)
        plain = _without_local_variation(F.normalize(_principal_components(plain)))
        standard = (student - student.mean(0)) / student.std(0, correction=0).clamp_min(1e-6)
        return cls(plain, F.normalize(smoothed(plain)), standard / student.shape[1] ** 0.5)


def is_mostly_taught(teacher: Tensor) -> bool:
    """Tell whether enough rows of a teacher's features `[n, width]` are there, and not NaN."""
    return bool(teacher.numel() and teacher[:, 0].isfinite().float().mean() >= _FEWEST_TAUGHT)


def nearest_neighbours(
    units: Tensor, count: int, first: int | None = None
) -> tuple[Tensor, Tensor]:
    """Return the cosines and the rows `[n, count]` of each unit vector's nearest others.

    With `first`, only so many vectors' neighbours are sought.
    """
    found = []
    for number, part in enumerate(units[:first].split(_CHUNK)):
        cosines = part @ units.T
        cosines.diagonal(number * _CHUNK).fill_(-2)
        found.append(cosines.topk(count))
    return torch.cat([each.values for each in found]), torch.cat([each.indices for each in found])


def lie_apart(features: Tensor, count: int) -> bool:
    """Tell whether the first `count` images keep to themselves, as if from another source.

    Their nearest neighbours are then among them far more often than chance has it.
    """
    if len(features) - count < count / 2:  # too few others to tell, or to do harm
        return False
    units = _centred_units(features)
    _, others = nearest_neighbours(units, min(_NEIGHBOURS // 2, count - 1), first=count)
    chance = (count - 1) / (len(units) - 1)
    return float((others < count).float().mean()) > chance + _APART * (1 - chance)


def smoothed(units: Tensor) -> Tensor:
    """Diffuse features `[n, width]` over their graph of nearest neighbours (Zhou et al., 2004)."""
    if not (count := _neighbours_among(len(units))):
        return units
    cosines, others = nearest_neighbours(units, count)
    mutual = (others[others] == torch.arange(len(units))[:, None, None]).any(2)
    weights = (
        (cosines.clamp_min(1e-3).pow(3) * torch.where(mutual, 1, _ONE_WAY)).flatten().repeat(2)
    )
    own, others = torch.arange(len(units)).repeat_interleave(count), others.flatten()
    edges = torch.stack([torch.cat([own, others]), torch.cat([others, own])])
    degrees = torch.zeros(len(units)).index_add_(0, edges[0], weights)
    weights /= degrees[edges].sqrt().prod(0)
    graph = torch.sparse_coo_tensor(edges, weights, check_invariants=False).coalesce()
    result = units
    for _ in range(_STEPS):
        result = _PULL * (graph @ result) + (1 - _PULL) * units
    return result


def ridge(inputs: Tensor, targets: Tensor, decay: float) -> Tensor:
    """Return the `W` that minimises the mean of `|inputs @ W - targets|²`, plus `decay |W|²`."""
    covariance = (inputs.T @ inputs / len(inputs)).double()
    covariance.diagonal().add_(decay)
    return torch.linalg.solve(covariance, (inputs.T @ targets / len(inputs)).double()).float()


def _neighbours_among(images: int) -> int:
    """A small pool has small clusters."""
    return min(_NEIGHBOURS, images // 10)


def _without_local_variation(units: Tensor) -> Tensor:
    """Whiten the differences between neighbours, which stand in for those within a class."""
    if not (count := _neighbours_among(len(units))):
        return units
    differences = (units - units[others] for others in nearest_neighbours(units, count)[1].T)
    values, vectors = torch.linalg.eigh(sum(each.T @ each for each in differences))
    return F.normalize(units @ vectors / (values + values.mean()).clamp_min(1e-12).sqrt())


def _centred_units(features: Tensor) -> Tensor:
    return F.normalize(features - features.mean(0))


def _completed(teacher: Tensor, student: Tensor) -> Tensor:
    """Estimate the teacher's missing features from the student's, which has learnt them."""
    units, taught = torch.empty_like(teacher), teacher[:, 0].isfinite()
    units[taught] = _centred_units(teacher[taught])
    if not taught.all():
        units[~taught] = F.normalize(student[~taught] @ ridge(student[taught], units[taught], 1e-4))
    return units


def _principal_components(features: Tensor) -> Tensor:
    if len(features) < features.shape[1]:
        left, values, _ = torch.linalg.svd(features, full_matrices=False)
        return (left * values)[:, :_COMPONENTS]
    return features @ torch.linalg.eigh(features.T @ features).eigenvectors[:, -_COMPONENTS:]
