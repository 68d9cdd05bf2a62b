import copy

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from tests import references
from tests.references import unit_vectors
from tests.support import completed, on_two_ranks, relative_error
from vissl_uota.losses import ByolUotaLoss, MocoUotaLoss
from vissl_uota.losses.arbiter import Arbiter
from vissl_uota.losses.moco import OBJECTIVES

from classy_vision.losses import build_loss
from vissl.config import AttrDict
from vissl.losses import moco_loss
from vissl.models import build_model

IMAGES, DIM = 7, 6


def assert_same_value_and_gradient(value, expected, inputs):
    assert relative_error(value, expected) < 1e-9
    gradients = (torch.autograd.grad(each, inputs)[0] for each in (value, expected))
    assert relative_error(*gradients) < 1e-9


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("weighting", [False, True])
@pytest.mark.parametrize(("queries", "keys"), [([0], [1]), ([0, 1, 2, 3], [0, 1])])
def test_moco_matches_its_formula(objective, weighting, queries, keys):
    loss = MocoUotaLoss(
        Arbiter(DIM, tau=5.0), DIM, queries, keys, 11, objective=objective, debiased_prior=0.1
    )
    loss.weighting, loss.teachers = weighting, unit_vectors(0, len(keys), IMAGES, DIM)
    output = (3 * unit_vectors(1, len(queries), IMAGES, DIM) + loss.teachers[0]).requires_grad_()
    z = F.normalize(output.detach(), dim=-1)
    w = np.ones(z.shape[:2])
    if weighting:  # a view that is only a key counts towards the centre, but carries no weight
        w = references.weights(z if len(z) > 1 else torch.cat([z, loss.teachers]), 5.0)[: len(z)]
    by_query, by_key = dict(enumerate(output)), dict(zip(keys, loss.teachers, strict=True))
    queue = loss.queue.double()
    expected = references.moco_loss(by_query, by_key, queue, w / w.mean(), 0.2, objective)
    assert_same_value_and_gradient(loss(output.flatten(0, 1)), expected, output)


@pytest.mark.parametrize("weighting", [False, True])
def test_byol_matches_its_formula_and_judges_projections(weighting):
    loss = ByolUotaLoss(Arbiter(DIM, tau=5.0, center="clean"))
    loss.weighting, loss.teachers = weighting, unit_vectors(0, 2, IMAGES, DIM)
    clean, projections = unit_vectors(1, IMAGES, DIM), unit_vectors(2, 2, IMAGES, DIM)
    loss.embed_clean(_Identity(), 2 * clean)
    predictions = (3 * unit_vectors(3, 2, IMAGES, DIM)).requires_grad_()
    w = references.weights(projections, 5.0, center=clean) if weighting else np.ones((2, IMAGES))
    value = loss([4 * projections.flatten(0, 1), predictions.flatten(0, 1)])
    expected = references.byol_loss(predictions, loss.teachers, w)
    assert_same_value_and_gradient(value, expected, predictions)


class _Identity(torch.nn.Module):
    def forward(self, views):
        return [views]


def test_unweighted_moco_equals_stock_vissl(monkeypatch):
    monkeypatch.setattr(moco_loss, "concat_all_gather", lambda keys: keys)  # one process
    stock = moco_loss.MoCoLoss(moco_loss.MoCoLossConfig(DIM, 3 * IMAGES, 0.999, 0.2))
    ours = MocoUotaLoss(Arbiter(DIM), DIM, queue_size=3 * IMAGES)
    ours.queue = stock.queue.T.flip(0)  # ours has the oldest last
    for step in range(5):
        stock.key = unit_vectors(step, IMAGES, DIM).float()
        ours.teachers = stock.key[None]
        queries = (2 * unit_vectors(~step, IMAGES, DIM)).float().requires_grad_()
        value, expected = ours(queries), stock(queries)
        assert relative_error(value, expected) < 1e-5
        gradients = (torch.autograd.grad(each, queries)[0] for each in (value, expected))
        assert relative_error(*gradients) < 1e-5


def _fill_queue(rank, length, images):
    loss = MocoUotaLoss(Arbiter(DIM), DIM, queue_size=length)
    for step in range(4):
        loss.teachers = unit_vectors(step, 1, 6, DIM).float()[:, rank * images :][:, :images]
        loss(torch.randn(images, DIM))
    return loss.queue


@pytest.mark.parametrize("length", [4, 6, 17])
def test_queue_holds_the_newest_keys_at_any_length(length):
    newest = torch.cat([unit_vectors(step, 1, 6, DIM)[0] for step in (3, 2, 1, 0)])[:length].float()
    assert torch.equal(_fill_queue(0, length, 6), newest)
    assert all(torch.equal(queue, newest) for queue in on_two_ranks(_fill_queue, length, 3))


def built(method):
    cfg = completed(f"pretrain/{method}_uota_small")
    cfg.MODEL._MODEL_INIT_SEED = 0
    torch.manual_seed(0)
    model = build_model(cfg.MODEL, cfg.OPTIMIZER)
    loss = build_loss(AttrDict({**cfg.LOSS[cfg.LOSS.name], "name": cfg.LOSS.name}))
    loss.attach(model)
    return model, loss, list(torch.randn(cfg.LOSS[cfg.LOSS.name].num_crops, 8, 3, 32, 32))


def test_a_key_does_not_depend_on_the_rest_of_its_batch():
    model, loss, views = built("moco")
    loss.before_loss(model, views, step=0)
    twin = copy.deepcopy(loss)
    others = [torch.cat([view[:1], 5 * torch.rand_like(view[1:])]) for view in views]
    loss.before_loss(model, views, step=1)
    twin.before_loss(model, others, step=1)
    torch.testing.assert_close(loss.teachers[:, 0], twin.teachers[:, 0], rtol=0, atol=1e-6)

    # The statistics do follow the data, a step late.
    twin.before_loss(model, views, step=2)
    assert relative_error(twin.teachers, loss.teachers) > 0.01


@pytest.mark.parametrize("method", ["moco", "moco_multicrop", "byol"])
def test_no_gradient_reaches_weights_keys_or_targets(method):
    model, loss, views = built(method)
    loss.weighting = True
    loss.before_loss(model, views, step=0)
    loss.embed_clean(model, views[0].flip(3))
    loss(model(views)[0]).backward()
    assert not (loss.weights.requires_grad or loss.teachers.requires_grad)
    assert all(parameter.grad is None for parameter in loss.parameters())
    assert all(parameter.grad is not None for parameter in model.parameters())


def test_clean_pass_leaves_batch_norm_alone():
    model, loss, views = built("byol")
    before = copy.deepcopy(model.state_dict())
    loss.embed_clean(model, views[0])
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)
    model(views)
    assert model.trunk._feature_blocks.layers[1].num_batches_tracked == 1


@pytest.mark.parametrize(
    ("method", "progress", "momentum"),
    [("moco", 0.5, 0.99), ("byol", 0.0, 0.99), ("byol", 0.5, 0.995), ("byol", 1.0, 1.0)],
)
def test_momentum_encoder_follows_its_schedule(method, progress, momentum):
    model, loss, _ = built(method)
    before = [parameter.clone() for parameter in loss.encoder.parameters()]
    for parameter in model.parameters():
        parameter.data += 1
    loss.after_update(model, progress)
    torch.testing.assert_close(list(loss.encoder.parameters()), [p + 1 - momentum for p in before])
