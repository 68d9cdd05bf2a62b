import pytest
import torch
import torch.nn.functional as F
from torch import nn

from tests.support import assert_same_value_and_gradient
from vissl_uota.arbitration import robust_view_weights
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.methods import METHODS, Batch, Network, Progress, Setup
from vissl_uota.methods.objective import Objective

Distil = METHODS["distil_uota_loss"]


def objective_of(views, dim):
    head = Distil.own_heads["distil_head"](None, [12, dim])
    network = Network(nn.Flatten(), [head]).double()
    setup = Setup(sizes=[2] * views, heads=[{"name": "distil_head", "dims": [12, dim]}])
    arbiter = Arbiter(dim, estimator="robust", center="clean")
    return network, Objective(Distil(Distil.Settings(), setup, network), arbiter)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_loss_is_its_definition(weighted):
    torch.manual_seed(0)
    network, objective = objective_of(2, 5)
    x, teacher = torch.randn(2, 7, 12).double().requires_grad_(), torch.randn(7, 5).double()
    found = objective(
        network, Batch(list(x), teacher_features=teacher), Progress(0, 0), weighted
    ).loss

    standard = (x - x.mean((0, 1))) / (x.var((0, 1), correction=0) + 1e-5).sqrt()
    z = F.normalize(standard @ network.heads[0].turn.weight.T, dim=-1)
    weights = robust_view_weights(z, clean=F.normalize(teacher)) if weighted else torch.ones(2, 7)
    expected = 0
    for v in range(2):
        for i in range(7):
            loss = (z[v, i] - teacher[i] / teacher[i].norm()).square().sum()
            for j in {*range(7)} - {i}:
                ours = F.cosine_similarity(x[v, i] - x[v].mean(0), x[0, j] - x[0].mean(0), 0)
                loss = loss + 10 / 7 * (ours - F.cosine_similarity(teacher[i], teacher[j], 0)) ** 2
            expected = expected + weights[v, i] * loss / 14
    assert_same_value_and_gradient(found, expected, x)


def test_a_single_view_of_another_image_is_weighted_down():
    torch.manual_seed(0)
    network, objective = objective_of(1, 12)
    teacher = torch.randn(64, 12).double()
    views = teacher + 0.3 * torch.randn_like(teacher)
    views[:8] = views[:8].roll(1, 0)
    (weights,) = objective(
        network, Batch([views], teacher_features=teacher), Progress(0, 0), True
    ).weights
    assert weights[:8].mean() < 0.7 * weights[8:].mean() and weights[8:].std() < 0.01
