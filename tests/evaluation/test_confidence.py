"""Calibration, and accuracy as the least sure images are set aside."""

import numpy as np
import pytest
import torch
from sklearn.calibration import calibration_curve

from vissl_uota.evaluation.confidence import accuracy_by_confidence, calibration_error


def test_the_calibration_error_is_that_of_scikit_learns_curve():
    rng = np.random.default_rng(0)
    confidences = np.append(rng.uniform(0.2, 1, 500), [1.0] * 20)
    hits = rng.random(520) < 0.3 + 0.5 * confidences  # too modest below 0.6, too sure above
    accuracy, confidence = calibration_curve(hits, confidences, n_bins=15)
    counts, _ = np.histogram(confidences, 15, (0, 1))
    expected = np.average(abs(accuracy - confidence), weights=counts[counts > 0])
    found = calibration_error(torch.from_numpy(confidences), torch.from_numpy(hits))
    assert found == pytest.approx(expected, abs=1e-4)


def test_equally_sure_images_are_kept_together():
    confidences = torch.tensor([0.25, 0.5, 0.75, 0.75, 1, 1, 1, 1, 1, 1])
    hits = torch.tensor([0, 0, 1, 0, 1, 1, 1, 1, 1, 1]).bool()
    assert [tuple(row.values()) for row in accuracy_by_confidence(confidences, hits)] == [
        (100, 0.25, 70),
        (90, 0.5, 77.78),
        (80, 0.75, 87.5),
        (60, 1, 100),
    ]


def test_one_image_gives_one_row():
    rows = accuracy_by_confidence(torch.tensor([0.5]), torch.tensor([True]))
    assert rows == [{"kept": 100, "confidence": 0.5, "top1": 100}]
