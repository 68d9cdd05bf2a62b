import numpy as np
import pytest
from scipy.spatial.distance import cosine

from vissl_uota.export.int8.agreement import _explained, of_classes, of_features, of_masks


def test_classifiers():
    expected = {"scores": np.array([[0.6, 0.4], [0.1, 0.9]]), "novelty": np.array([0.45, 0.1])}
    found = {"scores": np.array([[0.4, 0.6], [0.1, 0.9]]), "novelty": np.array([0.55, 0.2])}
    figures = {"top1": 0.5, "probabilities": 0.9, "unknown": 0.5, "novelty": 0.9}
    assert of_classes(expected, found, 0.5) == pytest.approx(figures)


def test_masks_count_all_images_pixels_together_and_no_class_of_a_few_pixels():
    expected = [np.uint8([0] * 600 + [1] * 200), np.uint8([1] * 199 + [9])]
    found = [np.uint8([0] * 700 + [1] * 100), np.uint8([1] * 200)]
    figures = {"pixels": 0.899, "miou": (600 / 700 + 299 / 400) / 2}
    assert of_masks(expected, found) == pytest.approx(figures)


def test_what_all_features_share_hides_no_damage():
    expected, found = np.random.default_rng(0).normal(size=(2, 20, 8))
    found += expected
    centre = expected.mean(0)
    cosines = [1 - cosine(a - centre, b - centre) for a, b in zip(expected, found, strict=True)]
    assert of_features(expected + 1000, found + 1000)["cosine"] == pytest.approx(np.mean(cosines))


def test_other_outputs_may_differ_in_shape():
    expected = [np.array([1.0, 3.0]), np.array([5.0])]
    assert _explained(expected, [expected[0], np.array([6.0])]) == pytest.approx(1 - 1 / 8)
    expected = [np.array([1.0, 100.0]), np.array([3.0, 100.0])]
    assert _explained(expected, [expected[0], np.array([3.0, 101.0])]) == pytest.approx(1 - 1 / 2)
