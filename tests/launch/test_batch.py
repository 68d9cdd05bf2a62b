"""A global batch by number, reached by adding up the gradients of several passes."""

import pytest
import torch

import vissl_uota.vissl_ext  # noqa: F401
from tests.support import (
    BATCH,
    TWO_RANKS,
    assert_same_run,
    final_state,
    planned,
    refusal,
    succeed,
    tiny,
)
from vissl_uota.data.loader import BatchOrder
from vissl_uota.errors import UsageError
from vissl_uota.runs import epochs

from classy_vision.optim import build_optimizer_schedulers
from vissl.config import AttrDict

TRAIN = "config.DATA.TRAIN"
TWO_PASSES = (f"{TRAIN}.GLOBAL_BATCH={BATCH}", f"{TRAIN}.BATCHSIZE_PER_REPLICA={BATCH // 2}")
# Unweighted BYOL ties images together only by batch norm, which the CPU keeps to each rank.
SEPARABLE = ("config.UOTA.ENABLED=false", "config.OPTIMIZER.name=sgd")


@pytest.fixture
def plan(many, tmp_path):
    arguments = ["config=pretrain/swav_uota_8crop", f"data={many}", f"output={tmp_path}"]
    arguments.append("config.MODEL.TRUNK.TIMM.NAME=uota_convnet")
    return lambda *settings: AttrDict(planned(*arguments, *settings).recipe.tree)


@pytest.mark.parametrize(
    ("found", "expected"),
    [(0, (1, 32, 8)), (1, (1, 64, 4)), (3, (2, 64, 2)), (4, (4, 64, 1)), (16, (16, 16, 1))],
)
def test_the_papers_batch_and_rate_on_any_number_of_gpus(plan, gpus, found, expected):
    gpus(found)
    cfg = plan(f"{TRAIN}.GLOBAL_BATCH=256")
    ranks, train = cfg.DISTRIBUTED.NUM_PROC_PER_NODE, cfg.DATA.TRAIN
    assert (ranks, train.BATCHSIZE_PER_REPLICA, train.ACCUMULATION_STEPS) == expected
    for schedule in map(build_optimizer_schedulers(cfg.OPTIMIZER).get, ("lr", "lr_head")):
        assert [schedule(0), schedule(1)] == pytest.approx([0.6, 0.0006])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("config.DISTRIBUTED.NUM_PROC_PER_NODE=3", "3 ranks cannot share.* 1, 2, 4, 8"),
        (f"{TRAIN}.ACCUMULATION_STEPS=3", "ACCUMULATION_STEPS is 3"),
        (f"{TRAIN}.ACCUMULATION_STEPS=2 {TRAIN}.BATCHSIZE_PER_REPLICA=8", "Leave it unset"),
        (f"{TRAIN}.GLOBAL_BATCH=257", "passes of one"),
        (f"{TRAIN}.GLOBAL_BATCH=1024", "600 image.*lower config.DATA.TRAIN.GLOBAL_BATCH"),
        (f"{TRAIN}.GLOBAL_BATCH=0", "at least 1"),
    ],
)
def test_refuses(plan, gpus, settings, cause):
    gpus(0)
    with pytest.raises(UsageError, match=cause):
        plan(f"{TRAIN}.GLOBAL_BATCH=256", *settings.split())


def test_passes_divide_the_same_batches_and_count_by_their_images():
    whole, parts = (BatchOrder(17, 12 // n, 0, True, False, passes=n) for n in (1, 3))
    joined = [[n for _, part in order for n in part] for order in (whole, parts)]
    assert joined[0] == joined[1] and [len(part) for _, part in parts] == [4, 4, 4, 4, 1]
    assert len(parts) == 2 and parts.shares(1) == [0.8, 0.2]


def weights(run):
    return {k: v for k, v in final_state(run).items() if k.endswith(("weight", "bias"))}


def test_two_passes_learn_what_two_ranks_learn(trained):
    passes, ranks = (trained("byol", *SEPARABLE, *way) for way in (TWO_PASSES, TWO_RANKS))
    torch.testing.assert_close(weights(passes), weights(ranks), rtol=1e-4, atol=1e-5)
    for key in ("lr", "loss"):
        ours, theirs = ([line[key] for line in epochs.read(run)] for run in (passes, ranks))
        assert ours == pytest.approx(theirs, rel=1e-5)


def test_two_ranks_of_two_passes_learn_what_four_passes_learn(trained):
    settings = (*SEPARABLE, TWO_PASSES[0], f"{TRAIN}.BATCHSIZE_PER_REPLICA=3")
    # The sums round differently, and in a longer run that would sooner or later flip a ReLU.
    settings += ("config.OPTIMIZER.num_epochs=1",)
    one, two = trained("byol", *settings), trained("byol", *settings, TWO_RANKS[0])
    torch.testing.assert_close(weights(one), weights(two), rtol=1e-4, atol=1e-5)


@pytest.mark.slow
def test_a_resumed_run_keeps_its_passes_and_its_batch(trained, scenes, tmp_path):
    arguments = tiny("moco_multicrop", scenes, tmp_path)
    started = succeed(*arguments, *TWO_PASSES, "config.CHECKPOINT.STOP_AFTER_EPOCHS=3")
    assert "global batch 12 in 2 passes of 6" in started.out
    assert "GLOBAL_BATCH=12" in refusal(*arguments, f"{TRAIN}.GLOBAL_BATCH=24")
    assert planned(*arguments[1:]).recipe["DATA.TRAIN.ACCUMULATION_STEPS"] == 1
    succeed(*(each for each in arguments if "BATCHSIZE" not in each))
    assert_same_run(tmp_path, trained("moco_multicrop", *TWO_PASSES))
