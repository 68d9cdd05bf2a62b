"""Whole runs on GPUs. dev/gpu_check runs these."""

import pytest
import torch

from tests.support import TWO_RANKS, Command, final_state, needs_cuda, relative_error, succeed, tiny
from vissl_uota.runs import epochs

pytestmark = [needs_cuda, pytest.mark.cuda]
ONE_GPU = ["config.MACHINE.DEVICE=gpu", "config.DISTRIBUTED.NUM_PROC_PER_NODE=1"]


def losses(run):
    return [line["loss"] for line in epochs.read(run)]


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_nccl_autocast_and_workers_train_as_the_cpu_does(trained, dtype):
    settings = [f"config.MODEL.AMP_PARAMS.DTYPE={dtype}", "config.DATA.NUM_DATALOADER_WORKERS=2"]
    assert losses(trained("moco", *ONE_GPU, *settings)) == pytest.approx(
        losses(trained("moco")), rel=0.1
    )


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_two_gpus_with_sync_batch_norm_equal_one(trained):
    exact = [*ONE_GPU, "config.MODEL.AMP_PARAMS.USE_AMP=false"]
    one, two = (losses(trained("byol", *exact, *ranks)) for ranks in ((), TWO_RANKS))
    assert two == pytest.approx(one, rel=0.02)


def test_resumes(trained, scenes, tmp_path):
    settings = [
        *ONE_GPU,
        "config.REPRODUCIBILITY.CUDDN_DETERMINISTIC=true",
        "config.OPTIMIZER.num_epochs=30",
    ]
    command = Command(*tiny("byol", scenes, tmp_path, *settings))
    command.wait_until((tmp_path / "model_phase15.torch").exists)
    command.process.kill()
    assert command.wait().code != 0
    assert "resuming" in succeed(*tiny("byol", scenes, tmp_path, *settings)).out
    resumed, whole = final_state(tmp_path), final_state(trained("byol", *settings))
    assert all(relative_error(resumed[key], value) < 1e-3 for key, value in whole.items())
