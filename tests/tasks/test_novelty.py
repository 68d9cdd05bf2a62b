"""The distance to the nearest class, and the threshold beyond which an image is unknown."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from sklearn.covariance import shrunk_covariance

from vissl_uota.tasks import novelty
from vissl_uota.tasks.novelty import Novelty


class World:
    """Classes that vary in eight directions, and a little in all. Foreign images have others."""

    def __init__(self, width=64, seed=0):
        self.rng = rng = np.random.default_rng(seed)
        self.centres, self.directions = 3 + rng.normal(size=(4, width)), rng.normal(size=(8, width))

    def draw(self, counts):
        classes = np.repeat(np.arange(len(counts)), counts)
        features = (
            self.centres[classes] + self.rng.normal(0, 0.2, (len(classes), 8)) @ self.directions
        )
        return torch.tensor(self.rng.normal(features, 0.1)).float(), torch.tensor(classes)

    def foreign(self, count):
        return torch.tensor(self.rng.normal(3, 1, (count, self.centres.shape[1]))).float()


def fitted(features, classes, early=0):
    model = Novelty(4, features.shape[1] - early, early)
    model.fit(features, classes)
    return model


def flagged(model, features):
    return (model(features) > 0.5).double().mean().item()


def centres_and_scatter(z, classes):
    centres = np.stack([z[classes == each].mean(0) for each in np.unique(classes)])
    residuals = z - centres[np.unique(classes, return_inverse=True)[1]]
    return centres, residuals.T @ residuals


def nearest(z, centres, classes, sigma):
    counts = np.unique(classes, return_counts=True)[1]
    distances = cdist(z, centres, "mahalanobis", VI=np.linalg.inv(sigma)) ** 2
    return (distances * counts / (counts + 1)).min(1)


@pytest.mark.parametrize("counts", [(30, 0, 9, 1), (2, 3)])
def test_its_distances_are_scipys_also_with_each_image_left_out(counts, monkeypatch):
    seen, world = [], World(width=16)
    monkeypatch.setattr(
        novelty, "_threshold", lambda *given: seen.extend(given) or torch.tensor(50)
    )
    features, classes = world.draw(counts)
    model, new = fitted(features, classes), torch.cat([world.draw([5] * 4)[0], world.foreign(5)])
    z, z_new = (model._embedded(x).double().numpy() for x in (features, new))
    classes, freedom = classes.numpy(), len(z) - np.count_nonzero(counts)
    centres, scatter = centres_and_scatter(z, classes)
    sigma = shrunk_covariance(scatter / freedom, novelty._SHRINKAGE)
    expected = nearest(z_new, centres, classes, sigma)
    np.testing.assert_allclose(model(new), expected / (expected + 50), atol=1e-4)
    for row, found in enumerate(seen[0]):
        others, their_classes = np.delete(z, row, 0), np.delete(classes, row)
        centres, less = centres_and_scatter(others, their_classes)
        without = sigma - (1 - novelty._SHRINKAGE) * (scatter - less) / freedom
        assert found == pytest.approx(nearest(z[[row]], centres, their_classes, without)[0], 2e-3)


@pytest.mark.parametrize("counts", [(500, 500, 500, 500), (6000, 2000, 40, 3)])
def test_with_many_images_a_few_in_a_hundred_are_false_alarms(counts):
    world = World()
    model = fitted(*world.draw(counts))
    assert 0.015 < flagged(model, world.draw(np.array(counts) * 4000 // sum(counts))[0]) < 0.05
    assert flagged(model, world.draw([0, 0, 0, 200])[0]) < 0.2
    assert flagged(model, world.foreign(200)) == 1


@pytest.mark.parametrize("counts", [(1, 1), (1, 2), (1, 1, 1, 1), (3, 3, 3), (1, 59), (15,) * 4])
def test_with_few_images_false_alarms_stay_rare(counts):
    rates = []
    for world in (World(256, seed) for seed in range(8)):
        model = fitted(*world.draw(counts))
        rates.append(flagged(model, world.draw([100] * len(counts))[0]))
        assert sum(counts) < 60 or flagged(model, world.foreign(20)) == 1
    assert np.mean(rates) < 0.06


@pytest.mark.slow
def test_the_features_may_far_outnumber_the_images():
    world = World(width=2048)
    model = fitted(*world.draw([10, 10, 10]))
    assert flagged(model, world.draw([100] * 3)[0]) < 0.1
    assert flagged(model, world.foreign(20)) == 1


def test_foreign_images_in_the_pool_do_not_raise_the_threshold_to_their_own_distance():
    world = World()
    features, classes = world.draw([225] * 4)
    model = fitted(torch.cat([features, world.foreign(100)]), torch.cat([classes, classes[::9]]))
    assert flagged(model, world.foreign(200)) == 1
    assert flagged(model, world.draw([500] * 4)[0]) < 0.05


def test_a_small_class_that_varies_more_is_not_taken_for_foreign():
    world = World()
    train, new = (
        torch.cat(
            [world.draw([300] * 3)[0], world.draw([0, 0, 0, 100])[0] + world.foreign(100) / 3]
        )
        for _ in range(2)
    )
    assert flagged(fitted(train, torch.arange(1000) // 300), new) < 0.06


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_early_means_of_any_scale_tell_what_the_pooled_features_do_not(scale):
    world, early = World(), World(width=16, seed=1)
    features, classes = world.draw([100] * 4)
    model = fitted(torch.cat([features, scale * early.draw([400])[0]], 1), classes, early=16)
    pooled, usual = world.draw([100] * 4)[0], scale * early.draw([400])[0]
    assert flagged(model, torch.cat([pooled, usual], 1)) < 0.05
    assert flagged(model, torch.cat([pooled, scale * early.foreign(400)], 1)) == 1
    assert flagged(model, torch.cat([world.foreign(400), usual], 1)) == 1


def test_far_images_keep_their_order_and_fitting_is_repeatable():
    world = World()
    features, classes = world.draw([2000] * 4)
    far = 3 + (world.foreign(1) - 3) * torch.tensor([[1], [10], [100], [1000]])
    first, second = (fitted(features, classes)(far) for _ in range(2))
    assert first.equal(second) and (first.round(decimals=4).diff() > 0).all() and first.max() < 1


def test_identical_features_give_numbers():
    model = fitted(torch.ones(6, 8), torch.arange(6) % 2)
    assert model(torch.stack([torch.ones(8), torch.zeros(8)])).round().tolist() == [0, 1]
