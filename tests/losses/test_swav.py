from types import SimpleNamespace

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from tests import references
from tests.references import unit_vectors
from tests.support import on_two_ranks, relative_error, shared_file
from vissl_uota.losses import SwavUotaLoss
from vissl_uota.losses.arbiter import Arbiter
from vissl_uota.losses.sinkhorn import sinkhorn

from classy_vision.generic.distributed_util import set_cpu_device
from vissl.config import AttrDict
from vissl.losses.swav_loss import SwAVLoss


def loss_and_gradient(loss, z, scores):
    scores = scores.clone().requires_grad_()
    value = loss([z.flatten(0, 1), scores.flatten(0, 1)], None)
    return value, torch.autograd.grad(value, scores)[0]


def model_with(prototypes):
    layer = torch.nn.Linear(1, 1, bias=False)
    layer.weight.data = prototypes
    return SimpleNamespace(heads=[SimpleNamespace(nmb_heads=1, prototypes0=layer)])


@pytest.mark.parametrize("arm", ["plain", "uota"])
@pytest.mark.parametrize("crops", [4, 8])
def test_matches_the_authors_code(crops, arm):
    known = np.load(shared_file(f"reference/swav_uota_{crops}crop.npz"))
    z, dim = torch.tensor(known["embeddings"]), known["embeddings"].shape[-1]
    loss = SwavUotaLoss(Arbiter(dim, float(known["tau"]), center=2), crops, dim)
    loss.weighting = arm == "uota"
    value, gradient = loss_and_gradient(loss, z, z @ torch.tensor(known["prototypes"]).T)
    assert relative_error(value, known[f"loss_{arm}"]) < 1e-5
    assert relative_error(gradient, known[f"score_grad_{arm}"]) < 1e-5


@pytest.mark.parametrize("seed", range(6))
def test_matches_the_equations_on_random_shapes(seed):
    views, images, dim, prototypes = (
        np.random.default_rng(seed).integers(3, [7, 12, 16, 30]).tolist()
    )
    assigning = [[0, 1], [1], [0, 1, 2]][seed % 3]
    z = unit_vectors(seed, views, images, dim).float()
    scores = z @ unit_vectors(9, prototypes, dim).float().T
    loss = SwavUotaLoss(Arbiter(dim, tau=dim), views, dim, assigning)
    loss.weighting = True
    value, gradient = loss_and_gradient(loss, z, scores)

    exact = scores.double().requires_grad_()
    expected = references.swav_loss(exact, references.weights(z, dim), assigning)
    assert relative_error(value, expected) < 1e-5
    assert relative_error(gradient, torch.autograd.grad(expected, exact)[0]) < 1e-5


@pytest.mark.parametrize(("queue", "hard"), [(0, 0), (24, 0), (0, 2)])
def test_unweighted_equals_stock_vissl(queue, hard):
    set_cpu_device()
    stock = SwAVLoss(
        AttrDict(
            {
                **{"temperature": 0.1, "epsilon": 0.05, "num_iters": 3, "output_dir": "."},
                **{"crops_for_assign": [0, 1], "num_crops": 4, "embedding_dim": 16},
                **{"num_prototypes": [20], "use_double_precision": False},
                "temp_hard_assignment_iters": hard,
                "queue": {"start_iter": 1, "local_queue_length": queue},
            }
        )
    )
    ours = SwavUotaLoss(
        Arbiter(16), 4, 16, queue_length=queue, queue_start=1, hard_assignment_steps=hard
    )
    if queue:
        ours.queue = stock.swav_criterion.local_emb_queue.clone()
    for step in range(6):  # long enough for the queue to turn over
        z, prototypes = unit_vectors(step, 4, 8, 16).float(), unit_vectors(~step, 20, 16).float()
        model = model_with(prototypes)
        ours.before_loss(model, [], step)
        if queue:
            stock.swav_criterion.compute_queue_scores(model.heads[0])
        results = (loss_and_gradient(loss, z, z @ prototypes.T) for loss in (ours, stock))
        for value, expected in zip(*results, strict=True):
            assert relative_error(value, expected) < 1e-5


def _steps_with_a_queue(rank, images):
    torch.manual_seed(0)
    loss = SwavUotaLoss(Arbiter(8, tau=8.0), 3, 8, queue_length=24)
    loss.weighting = True
    prototypes = unit_vectors(9, 10, 8).float()
    for step in range(3):
        z = unit_vectors(step, 3, 12, 8).float()[:, rank * images :][:, :images]
        loss.before_loss(model_with(prototypes), [], step)
        _, gradient = loss_and_gradient(loss, z, z @ prototypes.T)
    return gradient * images, loss.queue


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


def test_prototypes_are_normalised_after_an_update():
    prototypes = 3 * torch.rand(5, 4)
    model = model_with(prototypes.clone())
    SwavUotaLoss(Arbiter(4), 2, 4).after_update(model, 0.5)
    torch.testing.assert_close(model.heads[0].prototypes0.weight, F.normalize(prototypes))
