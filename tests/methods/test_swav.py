import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

from tests import references
from tests.methods.support import Trainer
from tests.references import unit_vectors
from tests.support import on_two_ranks, relative_error, shared_file
from vissl_uota.methods import Progress
from vissl_uota.methods.swav import sinkhorn


class Head(nn.Module):
    nmb_heads = 1

    def __init__(self, prototypes):
        super().__init__()
        self.prototypes0 = nn.Linear(1, 1, bias=False)
        self.prototypes0.weight.data = prototypes.clone()

    def forward(self, z):
        self.scores = self.prototypes0(z)
        return [z, self.scores]


def swav(prototypes, views, arbiter=None, **settings):
    dim = prototypes.shape[1]
    return Trainer("swav_uota_loss", Head(prototypes), views, dim, arbiter, **settings)


def loss_and_gradient(trainer, z):
    """The gradient is that of the scores."""
    loss = trainer(z).loss
    (gradient,) = torch.autograd.grad(loss, trainer.network.heads[0].scores)
    return loss, gradient.unflatten(0, z.shape[:2])


@pytest.mark.parametrize("arm", ["plain", "uota"])
@pytest.mark.parametrize("crops", [4, 8])
def test_matches_the_authors_code(crops, arm):
    known = np.load(shared_file(f"reference/swav_uota_{crops}crop.npz"))
    arbiter = {"tau": float(known["tau"]), "center": 2} if arm == "uota" else None
    trainer = swav(torch.tensor(known["prototypes"]), crops, arbiter)
    value, gradient = loss_and_gradient(trainer, torch.tensor(known["embeddings"]))
    assert relative_error(value, known[f"loss_{arm}"]) < 1e-5
    assert relative_error(gradient, known[f"score_grad_{arm}"]) < 1e-5


@pytest.mark.parametrize("seed", range(6))
def test_matches_the_equations_on_random_shapes(seed):
    views, images, dim, count = np.random.default_rng(seed).integers(3, [7, 12, 16, 30]).tolist()
    assigning = [[0, 1], [1], [0, 1, 2]][seed % 3]
    z, prototypes = unit_vectors(seed, views, images, dim), unit_vectors(9, count, dim)
    trainer = swav(prototypes.float(), views, {"tau": dim}, crops_for_assign=assigning)
    value, gradient = loss_and_gradient(trainer, z.float())

    exact = (z @ prototypes.T).requires_grad_()
    expected = references.swav_loss(exact, references.weights(z, dim), assigning)
    assert relative_error(value, expected) < 1e-5
    assert relative_error(gradient, torch.autograd.grad(expected, exact)[0]) < 1e-5


def _steps_with_a_queue(rank, images):
    torch.manual_seed(0)
    trainer = swav(unit_vectors(9, 10, 8).float(), 3, {"tau": 8.0}, queue={"queue_length": 24})
    for step in range(3):
        z = unit_vectors(step, 3, 12, 8).float()[:, rank * images :][:, :images]
        _, gradient = loss_and_gradient(trainer, z)
    return gradient * images, trainer.method.queue


def test_two_ranks_equal_one_process_and_each_holds_the_whole_queue():
    gradients, queues = zip(*on_two_ranks(_steps_with_a_queue, 6), strict=True)
    gradient, queue = _steps_with_a_queue(0, 12)
    assert relative_error(torch.cat(gradients, dim=1), gradient) < 1e-5
    assert all(torch.equal(each, queue) for each in queues)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
@pytest.mark.parametrize("scale", [1, 15, 3000])
def test_sinkhorn_stays_finite(dtype, scale):
    scores = (scale * unit_vectors(0, 32, 16) @ unit_vectors(1, 300, 16).T).to(dtype)
    codes = sinkhorn(scores, epsilon=0.03, iterations=3)
    torch.testing.assert_close(codes.sum(1), torch.ones(32))
    if scale < 20:  # beyond, float64 overflows too
        assert relative_error(codes, references.swav_codes(scores.double(), 0.03, 3)) < 1e-4


def test_prototypes_are_normalised_after_a_step():
    trainer, moved = swav(torch.rand(5, 4), 2), 3 * torch.rand(5, 4)
    weight = trainer.network.heads[0].prototypes0.weight
    weight.data.copy_(moved)
    trainer.objective.after_step(trainer.network, Progress(1, 0.5))
    torch.testing.assert_close(weight, F.normalize(moved))
