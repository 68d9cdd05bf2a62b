import copy

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

from tests import references
from tests.methods.support import Trainer
from tests.references import unit_vectors
from tests.support import assert_same_value_and_gradient
from vissl_uota.methods import Progress
from vissl_uota.methods.byol import ByolHead
from vissl_uota.models.timm_models import create_timm_model

IMAGES, DIM = 7, 6
CLEAN = {"tau": 5.0, "center": "clean"}


def byol(arbiter=None, backbone=None, width=DIM, **settings):
    head = ByolHead(lambda dims: nn.Linear(dims[0], dims[-1]), [width, DIM], 9)
    return Trainer("byol_uota_loss", head, 2, DIM, arbiter, backbone, **settings), head


@pytest.mark.parametrize("arbiter", [None, CLEAN])
def test_matches_its_formula_and_judges_projections(arbiter):
    torch.manual_seed(0)
    trainer, head = byol(arbiter)
    nn.ModuleList([trainer.objective, head]).double()
    views, clean = unit_vectors(0, 2, IMAGES, DIM).requires_grad_(), unit_vectors(1, IMAGES, DIM)
    targets = F.normalize(head.projector(views), dim=-1).detach()
    head.projector.weight.data += 0.2 * torch.randn(DIM, DIM)  # the student has moved on
    z, center = (F.normalize(head.projector(x), dim=-1).detach() for x in (views, clean))
    w = references.weights(z, 5.0, center=center) if arbiter else np.ones((2, IMAGES))
    expected = references.byol_loss(head(views)[1], targets, w)
    assert_same_value_and_gradient(trainer(views, clean).loss, expected, views)


@pytest.mark.parametrize(("done", "momentum"), [(0.0, 0.99), (0.5, 0.995), (1.0, 1.0)])
def test_the_teachers_momentum_rises(done, momentum):
    trainer, head = byol(momentum=0.99)
    before = head.projector.weight.clone()
    head.projector.weight.data += 1
    trainer.objective.after_step(trainer.network, Progress(5, done))
    after = trainer.method.teacher.network.heads[0].weight
    torch.testing.assert_close(after, before + 1 - momentum)


def _with_timm(name, arguments):
    backbone = create_timm_model(name, arguments).train()
    torch.manual_seed(0)
    for parameter in backbone.parameters():  # some branches start at zero, and would hide noise
        parameter.data.normal_(0, 0.1)
    return byol(CLEAN, backbone, backbone.num_features)[0]


@pytest.mark.parametrize(
    ("name", "noise"),
    [
        ("test_vit", {"drop_path_rate": 0.5, "proj_drop_rate": 0.2, "attn_drop_rate": 0.2}),
        ("test_resnet", {"drop_path_rate": 0.5, "drop_rate": 0.2}),
        ("test_efficientnet", {"norm_layer": "evonormb0", "drop_rate": 0.5}),
    ],
)
def test_teacher_and_clean_pass_have_no_noise_and_leave_no_trace(name, noise):
    rest = {key: value for key, value in noise.items() if "drop" not in key}
    trainer, quiet = _with_timm(name, noise), _with_timm(name, rest)
    views, centres = torch.randn(2, 8, 3, 32, 32), []
    trainer.objective.arbiter.register_forward_pre_hook(lambda _, given: centres.append(given[1]))
    without_clean = copy.deepcopy(trainer)
    without_clean.weighted = False
    for each in (without_clean, trainer):
        torch.manual_seed(1)
        parts = each(views, views[0]).parts

    expected = quiet.method.embed(quiet.network(list(views)))  # with the batch's own statistics
    torch.testing.assert_close(parts.targets, expected)
    torch.testing.assert_close(centres[0], quiet.method.embed(quiet.network([views[0]]))[0])
    assert not torch.allclose(parts.embeddings, expected, atol=1e-3)
    states = (each.network.state_dict() for each in (trainer, without_clean))
    torch.testing.assert_close(*states, rtol=0, atol=0)
    assert all(layer.training for layer in trainer.network.modules())


def test_a_smaller_predictor_begins_with_the_same_predictions_of_standardised_projections():
    def mlp(dims):
        return nn.Sequential(
            nn.Linear(*dims[:2]), nn.BatchNorm1d(dims[1], 1e-12), nn.Linear(*dims[1:])
        )

    features, heads = torch.randn(64, DIM), []
    for scale in (1.0, 0.05):
        torch.manual_seed(0)
        heads.append(ByolHead(mlp, [DIM, 9, DIM], 9, standardize=True, predictor_scale=scale))
    (projection, usual), (_, small) = (head(features) for head in heads)
    torch.testing.assert_close(small, 0.05 * usual)
    torch.testing.assert_close(heads[1].predictor[0].weight, 0.05 * heads[0].predictor[0].weight)
    spread, mean = torch.std_mean(projection, 0, correction=0)
    assert mean.abs().max() < 1e-5 and (spread - 1).abs().max() < 1e-3
