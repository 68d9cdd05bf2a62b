"""Whether a classifier's confidence can be trusted: calibration, and accuracy where it is sure."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.intervals import percent

_BINS = 15
_SCALE_SPREAD = 0.5
_PERCENT_KEPT = (100, 90, 80, 70, 50)


def calibrating_scale(logits: Tensor, labels: Tensor) -> float:
    """Return the factor for logits that makes their softmax fair (Guo et al.'s 1 / temperature).

    Its log has a normal prior, so that a few images change little, even if all are right.

    Args:
        logits: `[n, classes]`, of held-out images.
        labels: `[n]`. Images of any further class are passed over.
    """
    from scipy.optimize import minimize_scalar

    known = labels < logits.shape[1]
    logits, labels = logits[known].double(), labels[known]

    def cost(log_scale: float) -> float:
        loss = F.cross_entropy(math.exp(log_scale) * logits, labels, reduction="sum")
        return float(loss) + (log_scale / _SCALE_SPREAD) ** 2 / 2

    return math.exp(minimize_scalar(cost, bounds=(-5, 3), method="bounded").x)


def calibration_error(confidences: Tensor, hits: Tensor) -> float:
    """Return the expected calibration error (Guo et al., 2017) over 15 equal bins, from 0 to 1.

    Args:
        confidences: `[n]`, the probability of each image's predicted class.
        hits: `[n]`, whether that class is right.
    """
    bins = torch.bucketize(confidences.double(), torch.arange(1, _BINS).double() / _BINS)
    gaps = bins.bincount(weights=hits.double() - confidences.double())
    return round(gaps.abs().sum().item() / len(hits), 4)


def accuracy_by_confidence(confidences: Tensor, hits: Tensor) -> list[dict[str, float]]:
    """Return the accuracy as more and more of the least sure images are set aside.

    Each row has a `confidence` to cut at, the percentage `kept` of images that have at least that,
    and their accuracy `top1`. Equally sure images stay together, so there may be fewer rows.
    """
    falling = confidences.sort(descending=True).values
    cuts = {falling[math.ceil(len(hits) * kept / 100) - 1].item() for kept in _PERCENT_KEPT}
    rows = []
    for cut in sorted(cuts):
        kept = hits[confidences >= cut].double()
        share, top1 = percent(len(kept) / len(hits)), percent(kept.mean())
        rows.append({"kept": share, "confidence": cut, "top1": top1})
    return rows
