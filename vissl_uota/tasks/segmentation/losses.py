"""What finetuning a segmenter minimises. Each loss gives thin and rare classes their due."""

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.data.masks import IGNORE
from vissl_uota.models.pyramid import resized

# A pixel counts by its class's share of the area, to the power of minus this.
_BALANCE = 0.5
_LEAST_SHARE = 1e-3
_TEMPERATURE = 0.5


def mask_loss(logits: Tensor, masks: Tensor, areas: Tensor) -> Tensor:
    """Balanced cross-entropy plus one less the soft mean IoU, at the masks' size.

    Args:
        logits: `[n, classes, rows, columns]`.
        masks: `[n, height, width]`, class numbers or `IGNORE`.
        areas: `[classes]`, how much each class covers in all training masks.
    """
    log_chances = resized(logits, (masks.shape[1], masks.shape[2])).log_softmax(1)
    true = masks[:, None] == torch.arange(len(areas), device=masks.device)[:, None, None]
    chances = log_chances.exp() * (masks != IGNORE)[:, None]
    both, sizes = (chances * true).sum((0, 2, 3)), true.sum((0, 2, 3))
    ious = both / (chances.sum((0, 2, 3)) + sizes - both).clamp_min(1)
    missed = ((1 - ious) * (sizes > 0)).sum() / sizes.count_nonzero().clamp_min(1)
    weights = _class_weights(areas)
    entropy = F.nll_loss(log_chances, masks, weights, ignore_index=IGNORE, reduction="sum")
    return entropy / masks.numel() + missed


def pseudo_label_loss(logits: Tensor, labels: Tensor, areas: Tensor) -> Tensor:
    """Balanced cross-entropy to a labeller's sharpened answers.

    Args:
        logits: `[n, classes, rows, columns]`.
        labels: The labeller's logits, on any grid.
        areas: `[classes]`, how much each class covers in all of the labeller's answers.
    """
    targets = (resized(labels, (logits.shape[2], logits.shape[3])) / _TEMPERATURE).softmax(1)
    return F.cross_entropy(logits, targets, _class_weights(areas))


def _class_weights(areas: Tensor) -> Tensor:
    """Return `[classes]`, whose mean over all pixels is 1."""
    shares = areas / areas.sum()
    weights = shares.clamp_min(_LEAST_SHARE) ** -_BALANCE
    return weights / (weights * shares).sum()
