"""The methods in VISSL's registry, and beside VISSL's own losses."""

import pytest
import torch
from torch import nn

from tests.methods.support import Trainer
from tests.methods.test_dino import PROTOTYPES, VIEWS, dino, scores_of
from tests.methods.test_simclr import DIM, IMAGES, simclr
from tests.methods.test_swav import loss_and_gradient, swav
from tests.references import unit_vectors
from tests.support import assert_same_value_and_gradient, relative_error
from vissl_uota.vissl_ext.hooks.switch import UotaSwitchHook
from vissl_uota.vissl_ext.losses import UotaLoss

from classy_vision.generic.distributed_util import set_cpu_device
from classy_vision.hooks import HOOK_REGISTRY
from classy_vision.losses import LOSS_REGISTRY
from vissl.config import AttrDict
from vissl.losses import moco_loss
from vissl.losses.dino_loss import DINOLoss
from vissl.losses.multicrop_simclr_info_nce_loss import MultiCropSimclrInfoNCELoss
from vissl.losses.simclr_info_nce_loss import SimclrInfoNCELoss
from vissl.losses.swav_loss import SwAVLoss


def test_the_losses_and_the_switch_are_registered():
    for name in ("swav", "moco", "byol", "dino", "simclr"):
        assert issubclass(LOSS_REGISTRY[f"{name}_uota_loss"], UotaLoss)
    assert HOOK_REGISTRY["uota_switch"] is UotaSwitchHook


@pytest.mark.parametrize(("queue", "hard"), [(0, 0), (24, 0), (0, 2)])
def test_unweighted_swav_equals_stock_vissl(queue, hard):
    set_cpu_device()
    settings = {"temperature": 0.1, "epsilon": 0.05, "num_iters": 3, "output_dir": "."}
    settings |= {"crops_for_assign": [0, 1], "num_crops": 4, "embedding_dim": 16}
    settings |= {"num_prototypes": [20], "use_double_precision": False}
    settings |= {"queue": {"start_iter": 1, "local_queue_length": queue}}
    stock = SwAVLoss(AttrDict({**settings, "temp_hard_assignment_iters": hard}))
    own = {"queue": {"queue_length": queue, "start_iter": 1}, "temp_hard_assignment_iters": hard}
    ours = swav(torch.ones(20, 16), 4, **own)
    head = ours.network.heads[0]
    if queue:
        ours.method.queue = stock.swav_criterion.local_emb_queue.clone()
    for step in range(6):  # long enough for the queue to turn over
        z = unit_vectors(step, 4, 8, 16).float()
        head.prototypes0.weight.data = unit_vectors(~step, 20, 16).float()
        value, gradient = loss_and_gradient(ours, z)
        if queue:
            stock.swav_criterion.compute_queue_scores(head)
        expected = stock(head(z.flatten(0, 1)), None)
        assert relative_error(value, expected) < 1e-5
        (expected_gradient,) = torch.autograd.grad(expected, head.scores)
        assert relative_error(gradient.flatten(0, 1), expected_gradient) < 1e-5


def test_unweighted_moco_equals_stock_vissl(monkeypatch):
    monkeypatch.setattr(moco_loss, "concat_all_gather", lambda keys: keys)  # one process
    stock = moco_loss.MoCoLoss(moco_loss.MoCoLossConfig(6, 21, 0.999, 0.2))
    ours = Trainer("moco_uota_loss", nn.Identity(), 2, 6, queue_size=21)
    ours.method.queue = stock.queue.T.flip(0)  # ours has the oldest last
    for step in range(5):
        stock.key = unit_vectors(step, 7, 6).float()
        queries = (2 * unit_vectors(~step, 7, 6)).float().requires_grad_()
        value = ours([queries, stock.key]).loss
        assert_same_value_and_gradient(value, stock(queries), queries, tolerance=1e-5)


def test_unweighted_dino_equals_stock_vissl(monkeypatch):
    monkeypatch.setattr(torch.distributed, "all_reduce", lambda _: None)  # one process
    settings = {"output_dim": PROTOTYPES, "student_temp": 0.1, "ema_center": 0.9}
    stock = DINOLoss(AttrDict({**settings, "num_crops": VIEWS, "crops_for_teacher": [0, 1]}))
    ours, head, teacher = dino()
    stock.teacher_temp = 0.04
    for step in range(5):
        views = unit_vectors(step, VIEWS, IMAGES, DIM).float().requires_grad_()
        stock.teacher_output = scores_of(teacher, views[:2]).flatten(0, 1)
        expected = stock([scores_of(head, views).flatten(0, 1)])
        assert_same_value_and_gradient(ours(views).loss, expected, views, tolerance=1e-5)


@pytest.mark.parametrize(
    ("stock", "views", "batch"),
    [(SimclrInfoNCELoss, 2, 2 * IMAGES), (MultiCropSimclrInfoNCELoss, 5, IMAGES)],
)
def test_unweighted_simclr_equals_stock_vissl(stock, views, batch):
    set_cpu_device()
    sizes = {"world_size": 1, "embedding_dim": DIM, "effective_batch_size": batch}
    loss = stock(AttrDict({"temperature": 0.2, "num_crops": views, "buffer_params": sizes}))
    outputs = (2 * unit_vectors(0, views, IMAGES, DIM)).float().requires_grad_()
    expected = loss(outputs.flatten(0, 1), None)
    assert_same_value_and_gradient(simclr(views)(outputs).loss, expected, outputs, tolerance=1e-5)
