import numpy as np
import pytest
import torch
import torch.nn.functional as F
from sklearn.metrics import roc_auc_score

from tests import references
from tests.references import unit_vectors
from tests.support import DEVICES, on_two_ranks, relative_error
from vissl_uota import robust_view_weights, view_weights
from vissl_uota.arbitration.robust import mean_by_size

SIZES = [32, 32, 16, 16, 16]


@pytest.mark.parametrize("seed", range(12))
def test_matches_a_plain_computation(seed):
    rng = np.random.default_rng(seed)
    views, images, dim = rng.integers(3, 9), rng.integers(8, 30), rng.integers(2, 40)
    z, sizes = unit_vectors(seed, views, images, dim), rng.integers(16, 64, views)
    sharpness = rng.uniform(0.3, 5)
    expected = references.robust_shares(z, sizes) ** sharpness
    weights = robust_view_weights(z.float(), sharpness, sizes)
    assert relative_error(weights, expected / expected.mean()) < 1e-5


@pytest.mark.parametrize("device", DEVICES)
def test_the_clean_image_votes_as_a_large_view_and_gets_no_weight(device):
    z = unit_vectors(0, 3, 20, 8).float().requires_grad_()
    with torch.autocast(device, torch.bfloat16):
        weights = robust_view_weights(z[:2].to(device), 1, [32, 16], clean=z[2].to(device))
    expected = references.robust_shares(z.detach(), [32, 16, 32])[:2]
    assert weights.dtype == torch.float32 and not weights.requires_grad
    assert relative_error(weights.cpu(), expected / expected.mean()) < 1e-5


def test_extremes_stay_finite():
    z = unit_vectors(0, 4, 32, 8)
    assert robust_view_weights(z, 1e9).mean() == pytest.approx(1)
    assert robust_view_weights(torch.ones(4, 32, 8)).eq(1).all()
    assert robust_view_weights(z[:, :1]).eq(1).all()


@pytest.mark.parametrize("sharpness", [1, 3])
def test_sure_views_are_flat_and_a_foreign_one_keeps_its_stated_share(sharpness):
    subjects = unit_vectors(0, 1, 2000, 32).expand(5, -1, -1).clone()
    subjects[4] = subjects[4].roll(1, 0)
    weights = robust_view_weights(subjects + 0.3 * unit_vectors(1, 5, 2000, 32), sharpness)
    sure = weights[:4].mean()
    assert weights[:4].sub(sure).abs().max() < 0.01
    assert weights[4].mean() / sure == pytest.approx(1 / (1 + sharpness), abs=0.02)


def test_finds_foreign_views_that_whitened_residuals_hide():
    """As in a young network, images differ in a few directions, and the others hold only noise."""
    torch.manual_seed(0)
    subjects = F.pad(torch.randn(5, 128, 6), (0, 58))
    foreign = torch.rand(5, 128) < 0.4
    foreign[:2] = False
    z = torch.where(foreign[..., None], subjects, subjects[0]) + 0.4 * torch.randn(5, 128, 64)
    ours, authors = (
        roc_auc_score(foreign[2:].flatten(), -weights[2:].flatten())
        for weights in (robust_view_weights(z, sizes=SIZES), view_weights(z, 175.0, 2))
    )
    assert ours > 0.8 and authors < 0.75


def _weights_of_a_share(rank, z):
    weights = robust_view_weights(z[:, :7] if rank == 0 else z[:, 7:], 2, SIZES)
    return torch.stack([weights, mean_by_size(weights, SIZES)])


@pytest.mark.slow
def test_two_ranks_give_the_weights_of_the_joined_batch():
    z = unit_vectors(0, 5, 19, 12)
    weights, by_size = torch.cat(on_two_ranks(_weights_of_a_share, z), dim=2)
    assert relative_error(weights, robust_view_weights(z, 2, SIZES)) < 1e-10
    assert by_size[:2].sub(weights[:2].mean()).abs().max() < 1e-10
    assert by_size[2:].sub(weights[2:].mean()).abs().max() < 1e-10


@pytest.mark.parametrize(
    ("shape", "settings", "cause"),
    [
        ((8, 4), {}, "views, images, dim"),
        ((1, 8, 4), {}, "as clean"),
        ((2, 8, 4), {"sharpness": 0}, "positive number"),
        ((2, 8, 4), {"sizes": [32]}, "2 positive numbers"),
        ((2, 8, 4), {"clean": torch.ones(4)}, r"\[8, 4\]"),
    ],
)
def test_refuses_bad_input(shape, settings, cause):
    with pytest.raises(ValueError, match=cause):
        robust_view_weights(torch.ones(shape), **settings)
