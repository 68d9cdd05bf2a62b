"""A linear head on the student's features, fitted to labels that were spread over a pool."""

import torch
from torch import Tensor

from vissl_uota.few_labels.space import ridge

_DECAY = 1e-4


def fit_head(student: Tensor, logits: Tensor) -> dict[str, Tensor]:
    """Return a `weight` and a `bias` from features `[n, width]` to `logits` `[n, classes]`."""
    mean, scale = student.mean(0), student.var(0, correction=0).sum().clamp_min(1e-12).rsqrt()
    weight = scale * ridge((student - mean) * scale, logits - logits.mean(0), _DECAY).T
    return {"weight": weight, "bias": logits.mean(0) - weight @ mean}


def apply_head(head: dict[str, Tensor], student: Tensor) -> Tensor:
    """Return the logits `[n, classes]` of features `[n, width]`."""
    return torch.nn.functional.linear(student, head["weight"], head["bias"])
