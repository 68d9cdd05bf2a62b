"""IoU, against scikit-learn, and whether its intervals cover the truth."""

import numpy as np
import pytest
import torch
from sklearn.metrics import accuracy_score, jaccard_score

from vissl_uota.evaluation.mask_scores import (
    IGNORE,
    areas,
    confusion,
    mask_figures,
    paired_gain,
)


def noisy_masks(rng, images, classes=4):
    """True masks, and predictions of which each image has its own share wrong."""
    true = rng.integers(classes, size=(images, 8, 8), dtype=np.uint8)
    wrong = rng.random(true.shape) < rng.uniform(0, 0.8, (images, 1, 1))
    return np.where(wrong, rng.integers(classes, size=true.shape, dtype=np.uint8), true), true


def confusions_of(predicted, true, classes=4):
    return torch.stack([confusion(*pair, classes) for pair in zip(predicted, true, strict=True)])


def mean_iou(confusion):
    right = confusion.diagonal().double()
    return float((right / (confusion.sum(0) + confusion.sum(1) - right)).mean())


def test_the_figures_are_scikit_learns_over_the_classes_that_the_true_masks_hold():
    predicted, true = noisy_masks(np.random.default_rng(0), 6, classes=20)
    true[true == 3] = IGNORE  # the class is still predicted
    kept, held = true != IGNORE, [number for number in range(20) if number != 3]
    expected = jaccard_score(true[kept], predicted[kept], labels=held, average=None)
    confusions = confusions_of(predicted, true, 20)
    figures = mask_figures(confusions, list("abcdefghijklmnopqrst"), per_class=True)
    assert figures["miou"] == round(100 * expected.mean(), 2)
    assert figures["pixel_accuracy"] == round(100 * accuracy_score(true[kept], predicted[kept]), 2)
    assert figures["iou"].pop("d") is None
    assert list(figures["iou"].values()) == [round(100 * iou, 2) for iou in expected]


@pytest.mark.parametrize("images", [4, 30])
def test_the_interval_covers_the_score_of_many_images(images):
    confusions = confusions_of(*noisy_masks(np.random.default_rng(1), 100 * images))
    truth = 100 * mean_iou(confusions.sum(0))
    samples = [mask_figures(each, "abcd") for each in confusions.split(images)]
    assert 88 <= sum(abs(each["miou"] - truth) <= each["miou_interval"] for each in samples) <= 99


def test_one_image_says_nothing_of_others():
    confusions = confusions_of(*noisy_masks(np.random.default_rng(2), 1))
    assert mask_figures(confusions, "abcd")["miou_interval"] == 100


def test_a_paired_gain_shows_what_the_two_intervals_hide():
    predicted, true = noisy_masks(np.random.default_rng(3), 20)
    mended = np.concatenate([true[:, :1], predicted[:, 1:]], 1)
    first, second = confusions_of(predicted, true), confusions_of(mended, true)
    gain, margin = paired_gain(areas(first)[None], areas(second)[None])
    assert gain == round(100 * (mean_iou(second.sum(0)) - mean_iou(first.sum(0))), 2)
    assert 0 < margin < gain < mask_figures(first, "abcd")["miou_interval"]
