"""Scores of predicted masks: IoU by class, its mean, and 95% intervals over the test images."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.masks import IGNORE
from vissl_uota.intervals import bootstrap_draws, bootstrap_margin, percent, student_margin

_RESAMPLES = 1000


def confusion(predicted: Tensor | np.ndarray, true: Tensor | np.ndarray, classes: int) -> Tensor:
    """Count pixels by their true and their predicted class, `[classes, classes]`.

    Both masks have the same shape. Pixels whose true class is `IGNORE` are left out.
    """
    said, truth = _flat(predicted), _flat(true)
    pairs = (truth * classes + said)[truth != IGNORE]
    return pairs.bincount(minlength=classes**2).view(classes, classes).cpu()


def _flat(mask: Tensor | np.ndarray) -> Tensor:
    return (mask if isinstance(mask, Tensor) else torch.tensor(mask.ravel())).flatten().int()


def areas(confusions: Tensor) -> Tensor:
    """Reduce `[..., classes, classes]` to all that IoU needs, `[..., 3, classes]`.

    Those are each class's pixels that are predicted rightly, that are true, and that are predicted.
    """
    return torch.stack([confusions.diagonal(0, -2, -1), confusions.sum(-1), confusions.sum(-2)], -2)


def _ious(counts: Tensor) -> Tensor:
    right, true, predicted = counts.double().unbind(-2)
    return torch.where(true > 0, right / (true + predicted - right), math.nan)


def mask_figures(
    confusions: Tensor, names: Sequence[str], per_class: bool = True
) -> dict[str, Any]:
    """Return the figures of `eval`, in percent, from `confusions` `[images, classes, classes]`."""
    return area_figures(areas(confusions)[None], names, per_class)


def area_figures(counts: Tensor, names: Sequence[str], per_class: bool = True) -> dict[str, Any]:
    """Return "miou", "miou_interval", "pixel_accuracy" and, `per_class`, "iou", in percent.

    Args:
        counts: `[trials, images, 3, classes]`, from `areas`. The figures are means over the trials.
            An image that a trial did not test has zeros there.
        names: The classes' names. One that no true mask holds has None as its IoU.
    """
    right, true, _ = counts.sum((0, 1, 3)).tolist()
    miou, margin = _mean_and_margin(*_resampled(counts))
    figures: dict[str, Any] = {"miou": miou, "miou_interval": margin}
    figures["pixel_accuracy"] = percent(right / max(1, true))
    if per_class:
        ious = zip(names, _ious(counts.sum(1)).nanmean(0).tolist(), strict=True)
        figures["iou"] = {name: None if math.isnan(iou) else percent(iou) for name, iou in ious}
    return figures


def paired_gain(first: Tensor, second: Tensor) -> tuple[float, float]:
    """Return how much higher the `second` model's mIoU is, and half that gain's 95% interval.

    Both are `[trials, images, 3, classes]`, from `areas`, of the same images. One of them may have
    a single trial. Each resample of the images is scored for both, so what they share cancels.
    """
    (before, resampled_before, images), (after, resampled, _) = map(_resampled, (first, second))
    return _mean_and_margin(after - before, resampled - resampled_before, images)


def _resampled(counts: Tensor) -> tuple[Tensor, Tensor, int]:
    """Return the mIoU `[trials]`, its mean for each bootstrap resample, and the images' number."""
    counts = counts[:, counts[:, :, 1].sum((0, 2)) > 0]
    if not (images := counts.shape[1]):
        return torch.zeros(len(counts)), torch.zeros(_RESAMPLES), 0
    times = torch.from_numpy(bootstrap_draws(images, _RESAMPLES)).double()
    resampled = [_ious(torch.tensordot(times, trial.double(), 1)).nanmean(1) for trial in counts]
    return _ious(counts.sum(1)).nanmean(1), torch.stack(resampled).nanmean(0), images


def _mean_and_margin(by_trial: Tensor, by_resample: Tensor, images: int) -> tuple[float, float]:
    by_trial = by_trial[~by_trial.isnan()]
    over_images = bootstrap_margin(by_resample.numpy(), images)
    margin = min(1.0, math.hypot(over_images, student_margin(by_trial.numpy())))
    return percent(by_trial.mean()), percent(margin)
