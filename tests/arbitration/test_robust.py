import numpy as np
import pytest
import torch
import torch.nn.functional as F
from sklearn.metrics import roc_auc_score

from tests import references
from tests.references import unit_vectors
from tests.support import DEVICES, on_two_ranks, relative_error
from vissl_uota import robust_view_weights, view_weights
from vissl_uota.arbitration import effective_sample_size
from vissl_uota.arbitration.robust import agreement, mean_by_size

SIZES = [32, 32, 16, 16, 16]


@pytest.mark.parametrize("seed", range(12))
def test_matches_a_plain_computation_and_meets_its_target(seed):
    rng = np.random.default_rng(seed)
    views, images, dim = rng.integers(3, 9), rng.integers(8, 30), rng.integers(2, 40)
    z, sizes = unit_vectors(seed, views, images, dim), rng.integers(16, 64, views).tolist()
    target, scores = rng.uniform(0.3, 0.95), references.agreement(z, sizes)
    weights = robust_view_weights(z.float(), target, sizes)
    assert relative_error(agreement(z, sizes), scores) < 1e-5
    assert relative_error(weights, references.tempered(scores, target)) < 2e-3
    assert effective_sample_size(weights) == pytest.approx(target, abs=1e-3)


@pytest.mark.parametrize("device", DEVICES)
def test_the_clean_image_votes_as_a_large_view_and_gets_no_weight(device):
    z = unit_vectors(0, 3, 20, 8).float().requires_grad_()
    with torch.autocast(device, torch.bfloat16):
        weights = robust_view_weights(z[:2].to(device), 0.7, [32, 16], clean=z[2].to(device))
    expected = references.tempered(references.agreement(z.detach(), [32, 16, 32])[:2], 0.7)
    assert weights.dtype == torch.float32 and not weights.requires_grad
    assert relative_error(weights.cpu(), expected) < 2e-3


def test_extremes_stay_finite():
    z = unit_vectors(0, 4, 32, 8)
    assert robust_view_weights(z, 1.0).eq(1).all()
    assert robust_view_weights(z, 1e-9).mean() == pytest.approx(1)
    assert robust_view_weights(torch.ones(4, 32, 8)).eq(1).all()
    assert robust_view_weights(z[:, :1]).eq(1).all()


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
    assert ours > 0.9 and authors < 0.8


def _weights_of_a_share(rank, z):
    weights = robust_view_weights(z[:, :7] if rank == 0 else z[:, 7:], 0.6, SIZES)
    return torch.stack([weights, mean_by_size(weights, SIZES)])


def test_two_ranks_give_the_weights_of_the_joined_batch():
    z = unit_vectors(0, 5, 19, 12)
    weights, by_size = torch.cat(on_two_ranks(_weights_of_a_share, z), dim=2)
    assert relative_error(weights, robust_view_weights(z, 0.6, SIZES)) < 1e-10
    assert by_size[:2].sub(weights[:2].mean()).abs().max() < 1e-10
    assert by_size[2:].sub(weights[2:].mean()).abs().max() < 1e-10


@pytest.mark.parametrize(
    ("shape", "settings", "cause"),
    [
        ((8, 4), {}, "views, images, dim"),
        ((1, 8, 4), {}, "as clean"),
        ((2, 8, 4), {"target_ess": 0}, "above 0"),
        ((2, 8, 4), {"sizes": [32]}, "2 positive numbers"),
        ((2, 8, 4), {"clean": torch.ones(4)}, r"\[8, 4\]"),
    ],
)
def test_refuses_bad_input(shape, settings, cause):
    with pytest.raises(ValueError, match=cause):
        robust_view_weights(torch.ones(shape), **settings)
