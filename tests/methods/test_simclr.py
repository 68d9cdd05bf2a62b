import pytest
import torch
import torch.nn.functional as F
from torch import nn

from tests import references
from tests.methods.support import Trainer
from tests.references import unit_vectors
from tests.support import assert_same_value_and_gradient, on_two_ranks, relative_error

IMAGES, DIM = 8, 6


def simclr(views, arbiter=None, temperature=0.2):
    return Trainer("simclr_uota_loss", nn.Identity(), views, DIM, arbiter, temperature=temperature)


@pytest.mark.parametrize(("views", "center"), [(2, "clean"), (5, 2)])
def test_matches_its_formula(views, center):
    trainer = simclr(views, {"tau": 5.0, "center": center})
    trainer.objective.double()
    outputs = (2 * unit_vectors(0, views, IMAGES, DIM)).requires_grad_()
    z, clean = F.normalize(outputs, dim=-1).detach(), unit_vectors(1, IMAGES, DIM)
    w = references.weights(z, 5.0, 2, center=clean if center == "clean" else None)
    expected = references.simclr_loss(outputs, w, 0.2)
    assert_same_value_and_gradient(trainer(outputs, clean).loss, expected, outputs)


@pytest.mark.parametrize(("images", "temperature"), [(1, 0.2), (IMAGES, 0.001)])
def test_stays_finite_without_negatives_and_where_exponentials_overflow(images, temperature):
    outputs = unit_vectors(0, 2, images, DIM).float().requires_grad_()
    loss = simclr(2, temperature=temperature)(outputs).loss
    assert loss.isfinite() and torch.autograd.grad(loss, outputs)[0].isfinite().all()


def _step(rank, views, images):
    outputs = unit_vectors(0, views, IMAGES, DIM).float()[:, rank * images :][:, :images]
    loss = simclr(views, {"tau": 5.0, "center": 1})(outputs.requires_grad_()).loss
    return loss.detach(), torch.autograd.grad(loss, outputs)[0] * images


@pytest.mark.parametrize("views", [2, 4])
def test_two_ranks_equal_one_process_with_the_negatives_gradients(views):
    losses, gradients = zip(*on_two_ranks(_step, views, IMAGES // 2), strict=True)
    loss, gradient = _step(0, views, IMAGES)
    assert relative_error(sum(losses) / 2, loss) < 1e-5
    assert relative_error(torch.cat(gradients, dim=1), gradient) < 1e-5
