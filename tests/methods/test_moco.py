import copy

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

from tests import references
from tests.methods.support import Trainer
from tests.references import unit_vectors
from tests.support import assert_same_value_and_gradient, on_two_ranks, relative_error
from vissl_uota.methods import Progress

IMAGES, DIM = 7, 6


@pytest.mark.parametrize("objective", ["info_nce", "focal", "gce", "mil_nce", "debiased"])
@pytest.mark.parametrize("arbiter", [None, {"tau": 5.0}])
@pytest.mark.parametrize(("queries", "keys"), [([0], [1]), ([0, 1, 2, 3], [0, 1])])
def test_matches_its_formula(objective, arbiter, queries, keys):
    torch.manual_seed(0)
    head, count = nn.Linear(DIM, DIM).double(), len({*queries, *keys})
    settings = {"crops_for_query": queries, "crops_for_key": keys, "queue_size": 11}
    settings |= {"objective": objective, "debiased_prior": 0.1}
    trainer = Trainer("moco_uota_loss", head, count, DIM, arbiter, **settings)
    views = (3 * unit_vectors(1, count, IMAGES, DIM)).requires_grad_()
    by_key = {view: F.normalize(head(views[view])).detach() for view in keys}
    head.weight.data += 0.2 * torch.randn(DIM, DIM)  # the student has moved on
    by_query = {view: head(views[view]) for view in queries}

    w = np.ones((len(queries), IMAGES))
    if arbiter:  # a view that is only a key counts towards the centre, but carries no weight
        z = by_key | {view: F.normalize(rows.detach()) for view, rows in by_query.items()}
        w = references.weights(torch.stack([z[view] for view in sorted(z)]), 5.0)[: len(w)]
    queue = trainer.method.queue.double()
    expected = references.moco_loss(by_query, by_key, queue, w / w.mean(), 0.2, objective)
    assert_same_value_and_gradient(trainer(views).loss, expected, views)


def _fill_queue(rank, length, images):
    trainer = Trainer("moco_uota_loss", nn.Identity(), 2, DIM, queue_size=length)
    for step in range(4):
        keys = unit_vectors(step, 6, DIM).float()[rank * images :][:images]
        trainer([torch.randn(images, DIM), keys])
    return trainer.method.queue


@pytest.mark.parametrize("length", [4, 6, 17])
def test_queue_holds_the_newest_keys_at_any_length(length):
    newest = torch.cat([unit_vectors(step, 6, DIM) for step in (3, 2, 1, 0)])[:length].float()
    for queue in [_fill_queue(0, length, 6), *on_two_ranks(_fill_queue, length, 3)]:
        torch.testing.assert_close(queue, newest)


def test_a_key_does_not_depend_on_the_rest_of_its_batch():
    trainer = Trainer("moco_uota_loss", nn.BatchNorm1d(DIM), 2, DIM, queue_size=4)
    views = unit_vectors(0, 2, IMAGES, DIM).float()
    trainer(views)
    twin, others = copy.deepcopy(trainer), torch.cat([views[:, :1], 5 + views[:, 1:]], dim=1)
    keys = trainer(views).parts.targets
    torch.testing.assert_close(twin(others).parts.targets[:, 0], keys[:, 0], rtol=0, atol=1e-6)
    assert relative_error(twin(views).parts.targets, keys) > 0.01  # the statistics follow, late


def test_the_teacher_keeps_its_momentum():
    head = nn.Linear(DIM, DIM)
    trainer = Trainer("moco_uota_loss", head, 2, DIM, queue_size=4, momentum=0.99)
    before = head.weight.clone()
    head.weight.data += 1
    trainer.objective.after_step(trainer.network, Progress(5, 0.5))
    torch.testing.assert_close(trainer.method.teacher.network.heads[0].weight, before + 0.01)
