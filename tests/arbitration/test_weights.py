import subprocess
import sys

import numpy as np
import pytest
import torch

from tests import references
from tests.references import unit_vectors
from tests.support import DEVICES, ROOT, on_two_ranks, relative_error, shared_file
from vissl_uota import RunningCovariance, robust_view_weights, view_weights
from vissl_uota.arbitration import COVARIANCES, effective_sample_size


@pytest.mark.parametrize("crops", [4, 8])
def test_matches_the_authors_code(crops):
    known = np.load(shared_file(f"reference/swav_uota_{crops}crop.npz"))
    weights = view_weights(torch.tensor(known["embeddings"]), float(known["tau"]), center_views=2)
    assert relative_error(weights, known["weights"]) < 1e-5


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("seed", range(12))
def test_matches_the_equations_on_random_shapes(seed, covariance):
    rng = np.random.default_rng(seed)
    views, images, dim = rng.integers(2, 9), rng.integers(1, 20), rng.integers(2, 40)
    z = unit_vectors(seed, views, images, dim).float()
    settings = [{}, {"center_views": 2}, {"center": unit_vectors(99, images, dim)}][seed % 3]
    settings.update(tau=rng.uniform(0.3, 3) * dim, covariance=covariance, shrinkage=seed % 2 * 0.3)
    assert relative_error(view_weights(z, **settings), references.weights(z, **settings)) < 1e-5


@pytest.mark.parametrize("device", DEVICES)
def test_stays_exact_near_low_rank_under_autocast(device):
    z = unit_vectors(0, 4, 64, 3) @ unit_vectors(1, 3, 32) + 1e-4 * unit_vectors(2, 4, 64, 32)
    z = z.float().requires_grad_()
    with torch.autocast(device, torch.bfloat16):
        weights = view_weights(z.to(device), tau=20.0)
    assert weights.dtype == torch.float32 and not weights.requires_grad
    assert relative_error(weights.cpu(), references.weights(z.detach(), 20.0)) < 1e-5


def test_extremes_stay_finite():
    assert view_weights(unit_vectors(0, 4, 32, 8), tau=1e-6).mean() == pytest.approx(1)
    assert view_weights(unit_vectors(0, 4, 32, 8), tau=float("inf")).eq(1).all()
    assert view_weights(torch.ones(4, 32, 8)).eq(1).all()


def _weights_of_a_share(rank, z):
    share = z[:, :7] if rank == 0 else z[:, 7:]
    return [view_weights(share, 20.0, 2, covariance=covariance) for covariance in COVARIANCES]


@pytest.mark.slow
def test_two_ranks_give_the_weights_of_the_joined_batch():
    z = unit_vectors(0, 4, 19, 40)  # neither share alone has enough residuals
    for covariance, *shares in zip(COVARIANCES, *on_two_ranks(_weights_of_a_share, z), strict=True):
        expected = references.weights(z, 20.0, 2, covariance=covariance)
        assert relative_error(torch.cat(shares, dim=1), expected) < 1e-10


def test_running_covariance_is_the_decayed_mean_and_survives_a_save():
    sigmas = [torch.eye(3, dtype=torch.float64) * value for value in (1, 2, torch.nan, 4)]
    running = RunningCovariance(3, momentum=0.5)
    assert running(sigmas[0])[0, 0] == 1
    running(sigmas[1])
    running(sigmas[2])
    restored = RunningCovariance(3, momentum=0.5)
    restored.load_state_dict(running.state_dict())
    assert restored(sigmas[3])[0, 0].item() == pytest.approx((1 / 4 + 2 / 2 + 4) / 1.75)


def planted(views, images, dim):
    """Noisy views of each image. The last view of every eighth shows something else."""
    z = unit_vectors(0, images, dim) + 0.5 * unit_vectors(1, views, images, dim)
    z[-1, ::8] = unit_vectors(2, images, dim)[::8]
    return torch.nn.functional.normalize(z, dim=-1).float()


@pytest.mark.parametrize(
    "shape",
    [(4, 32, 128), (4, 64, 2048), (4, 42, 128), (3, 64, 128), (2, 32, 512), (8, 2, 16), (4, 1, 64)],
)
def test_the_default_finds_outliers_without_enough_residuals_for_a_covariance(shape):
    z = planted(*shape)
    weights = view_weights(z, tau=350.0)
    squares = np.square(z.numpy() - z.numpy().mean(0)).sum(-1)
    expected = np.exp(-128 / 350 * squares / squares.mean())
    assert relative_error(weights, expected / expected.mean()) < 1e-3
    assert weights[-1, ::8].max() < 0.7 and effective_sample_size(weights) > 0.7


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        ((4, 43, 128), {}),
        ((2, 17, 16), {"center_views": 2}),
        ((2, 9, 16), {"center": unit_vectors(0, 9, 16)}),
    ],
)
def test_the_default_is_the_papers_from_one_residual_more_than_dimensions(shape, settings):
    z = planted(*shape)
    assert (
        relative_error(view_weights(z, **settings), references.weights(z, 350, **settings)) < 1e-6
    )


def test_a_running_covariance_is_not_flat_before_it_has_filled():
    assert view_weights(planted(4, 8, 128), running=RunningCovariance(128))[-1, 0] < 0.5


@pytest.mark.parametrize("estimator", [view_weights, robust_view_weights])
@pytest.mark.parametrize("scale", [1e-7, 30, 1e7])
@pytest.mark.parametrize("images", [4, 40])
def test_the_length_of_the_embeddings_does_not_matter(estimator, scale, images):
    z = planted(4, images, 32).double()
    z -= z.mean(-1, keepdim=True)  # as after a layer norm, which leaves Sigma singular
    assert relative_error(estimator(scale * z), estimator(z)) < 1e-3


def test_running_covariance_cures_flat_weights():
    running = RunningCovariance(64)
    for seed in range(20):
        z = unit_vectors(seed, 3, 8, 64)
        weights = view_weights(z, tau=32.0, running=running)
    assert effective_sample_size(view_weights(z, tau=32.0, shrinkage=0)) > 0.99999
    assert effective_sample_size(weights) < 0.99


def test_effective_sample_size():
    assert effective_sample_size(torch.tensor([3.0, 1, 0, 0])) == pytest.approx(16 / 40)


@pytest.mark.parametrize(
    ("shape", "settings", "cause"),
    [
        ((8, 4), {}, "views, images, dim"),
        ((2, 8, 4), {"tau": 0}, "positive"),
        ((2, 8, 4), {"tau": float("nan")}, "positive"),
        ((2, 8, 4), {"center_views": 3}, "from 1 to 2"),
        ((1, 8, 4), {}, "its own mean"),
        ((2, 8, 4), {"center": torch.ones(4)}, r"\[8, 4\]"),
        ((2, 8, 4), {"covariance": "local"}, "per_image"),
        ((2, 8, 4), {"running": RunningCovariance(5)}, "5 dimensions"),
    ],
)
def test_refuses_bad_input(shape, settings, cause):
    with pytest.raises(ValueError, match=cause):
        view_weights(torch.ones(shape), **settings)


def test_import_loads_and_patches_nothing_else():
    code = "from vissl_uota import view_weights; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"vissl", "classy_vision", "detectron2", "torchvision", "hydra"} & set(loaded)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["train", "train/dots"])  # the second is flat, and under a batch
def test_plain_loop_example(scenes, folder):
    script = ROOT / "examples/plain_loop.py"
    output = subprocess.check_output([sys.executable, script, scenes / folder], text=True)
    warm_up, weighted = (line.split() for line in output.splitlines())
    assert warm_up[-3:] == ["1.00", "to", "1.00"]
    assert float(weighted[-3]) < 1 < float(weighted[-1])
