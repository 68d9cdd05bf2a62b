import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.parametrizations import weight_norm

from tests import references
from tests.methods.support import Trainer
from tests.references import unit_vectors
from tests.support import assert_same_value_and_gradient, on_two_ranks, relative_error
from vissl_uota.methods.dino import DinoHead, DinoSettings

VIEWS, IMAGES, DIM, PROTOTYPES = 4, 8, 6, 11


def dino(arbiter=None, **settings):
    """Its student has moved on from its teacher. Also returns both their heads."""
    torch.manual_seed(0)
    head = DinoHead(None, [DIM, 9, DIM], PROTOTYPES)
    trainer = Trainer("dino_uota_loss", head, VIEWS, DIM, arbiter, **settings)
    for parameter in head.parameters():
        parameter.data += 0.01 * torch.randn_like(parameter)
    return trainer, head, trainer.method.teacher.network.heads[0]


def scores_of(head, views):
    return head(views.flatten(0, 1))[1].unflatten(0, views.shape[:2])


@pytest.mark.parametrize("teaching", [2, 3])
def test_matches_its_formula_and_judges_the_bottleneck(teaching):
    settings = {"crops_for_teacher": list(range(teaching)), "center_momentum": 0.8}
    trainer, head, teacher = dino({"tau": 5.0, "center": 2}, **settings)
    nn.ModuleList([trainer.objective, head]).double()
    center = torch.zeros(PROTOTYPES)
    for step in range(3):
        views = unit_vectors(step, VIEWS, IMAGES, DIM).requires_grad_()
        taught = scores_of(teacher, views[:teaching]).detach()
        w = references.weights(F.normalize(head.projector(views), dim=-1).detach(), 5.0, 2)
        expected = references.dino_loss(scores_of(head, views), taught, center, w, 0.04)
        assert_same_value_and_gradient(trainer(views).loss, expected, views, tolerance=1e-7)
        center = 0.8 * center + 0.2 * taught.mean((0, 1))


def test_the_last_layer_is_weight_normalised_with_a_gain_of_one():
    head, layer = dino()[1], nn.Linear(DIM, PROTOTYPES, bias=False)
    layer.weight.data.copy_(head.prototypes.weight)
    parts = weight_norm(layer).parametrizations.weight
    parts.original0.data.fill_(1)
    z, scores = head(torch.randn(IMAGES, DIM))
    expected = layer(z)
    torch.testing.assert_close(scores, expected)
    torch.testing.assert_close(
        torch.autograd.grad(scores.exp().sum(), head.prototypes.weight),
        torch.autograd.grad(expected.exp().sum(), parts.original1),
    )


@pytest.mark.parametrize(
    ("share", "done", "expected"),
    [(0.2, 0.0, 0.04), (0.2, 0.1, 0.055), (0.2, 0.2, 0.07), (0.2, 0.9, 0.07), (0.0, 0.0, 0.07)],
)
def test_the_teachers_temperature_warms_up(share, done, expected):
    assert DinoSettings(warmup_share=share).teacher_temperature_at(done) == pytest.approx(expected)


def _steps(rank, images):
    trainer = dino({"tau": 5.0, "center": 2})[0]
    for step in range(3):
        views = unit_vectors(step, VIEWS, IMAGES, DIM).float()[:, rank * images :][:, :images]
        loss = trainer(views.requires_grad_()).loss
    return loss.detach(), torch.autograd.grad(loss, views)[0] * images, trainer.method.center


def test_two_ranks_equal_one_process_and_share_the_centre():
    losses, gradients, centers = zip(*on_two_ranks(_steps, IMAGES // 2), strict=True)
    loss, gradient, center = _steps(0, IMAGES)
    assert relative_error(sum(losses) / 2, loss) < 1e-5
    assert relative_error(torch.cat(gradients, dim=1), gradient) < 1e-5
    assert torch.equal(*centers) and relative_error(centers[0], center) < 1e-5
